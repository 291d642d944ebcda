/** The tables of format 1, as released. Later formats change them, in migrations.ts. */
export const FORMAT_1_TABLES = `
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;
INSERT INTO counters VALUES ('seq', 0);

CREATE TABLE events (
  parent_id TEXT NOT NULL,
  revision INTEGER NOT NULL,
  at INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (parent_id, revision)
) STRICT;

CREATE TABLE parents (
  id TEXT PRIMARY KEY,
  revision INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  open INTEGER NOT NULL,
  owner TEXT,
  head TEXT NOT NULL
) STRICT;
CREATE INDEX parents_by_activity ON parents (updated_at);
CREATE INDEX parents_open ON parents (updated_at) WHERE open > 0;
CREATE INDEX parents_owned ON parents (owner) WHERE owner IS NOT NULL;

CREATE TABLE tasks (
  parent_id TEXT NOT NULL,
  key TEXT NOT NULL,
  child_key TEXT,
  ended INTEGER,
  preview TEXT,
  body TEXT NOT NULL,
  PRIMARY KEY (parent_id, key)
) STRICT;
CREATE INDEX tasks_by_end ON tasks (parent_id, ended);
CREATE INDEX tasks_by_child ON tasks (parent_id, child_key) WHERE child_key IS NOT NULL;

CREATE TABLE notices (
  parent_id TEXT NOT NULL,
  id TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (parent_id, id)
) STRICT;

CREATE TABLE archives (parent_id TEXT PRIMARY KEY, file TEXT NOT NULL) STRICT;

CREATE TABLE lessons (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  layer TEXT NOT NULL,
  text TEXT NOT NULL,
  times INTEGER NOT NULL,
  at INTEGER NOT NULL,
  UNIQUE (workspace, fingerprint)
) STRICT;
CREATE VIRTUAL TABLE lesson_terms USING fts5 (terms, tokenize = 'porter unicode61');
CREATE TRIGGER lessons_deleted AFTER DELETE ON lessons BEGIN
  DELETE FROM lesson_terms WHERE rowid = old.id;
END;

CREATE TABLE reports (key TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
`;
