import { asParentId, type ParentId } from '../contract/vocabulary.ts';
import type { Database } from './database.ts';
import { FORMAT_1_TABLES } from './format-1/tables.ts';
import { upgradeFromFormat1 } from './format-1/upgrade.ts';
import { upgradeFromFormat2 } from './format-2.ts';

interface Migration {
  /** SQL that changes the tables. */
  readonly tables: string;
  /** The new name of each table that it renames, for the rows of an older archive. */
  readonly renames?: Readonly<Record<string, string>>;
  /** Rewrites one parent's rows, once the tables have their latest shape. */
  readonly rows?: (db: Database, parentId: ParentId) => void;
}

/** Entry n takes a ledger from format n to n + 1. A released entry never changes. */
export const MIGRATIONS: readonly Migration[] = [
  { tables: FORMAT_1_TABLES },
  {
    // WITHOUT ROWID spares a table of small rows its index. For large rows it is slower.
    tables: `
      ALTER TABLE events RENAME TO format_1_events;
      CREATE TABLE events (
        parent_id TEXT NOT NULL,
        revision INTEGER NOT NULL,
        at INTEGER NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (parent_id, revision)
      ) STRICT;

      DROP INDEX parents_open;
      CREATE INDEX parents_open ON parents (id) WHERE open > 0;

      CREATE INDEX parents_halted ON parents (id)
        WHERE instr(head, '"paused":') OR instr(head, '"awaitsBudget":');
      CREATE INDEX tasks_failed ON tasks (parent_id, ended)
        WHERE instr(preview, '"status":"failed"') AND NOT instr(preview, '"dismissed":true');
      CREATE INDEX tasks_landed ON tasks (parent_id, ended) WHERE instr(preview, '"landed":true');
      CREATE INDEX tasks_by_plan ON tasks (parent_id, iif(json_valid(preview), preview ->> 'plan', NULL))
        WHERE NOT instr(preview, '"owner":') AND NOT instr(preview, '"group":');

      CREATE TABLE plans (
        parent_id TEXT NOT NULL,
        id TEXT NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (parent_id, id)
      ) STRICT, WITHOUT ROWID;

      CREATE TABLE set_aside (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at INTEGER NOT NULL,
        parent_id TEXT,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        problem TEXT NOT NULL,
        row TEXT NOT NULL,
        is_settled INTEGER NOT NULL DEFAULT 0
      ) STRICT;`,
    renames: { events: 'format_1_events' },
    rows: upgradeFromFormat1,
  },
  { tables: '', rows: upgradeFromFormat2 },
];

/** What a table of that format is called now. */
export const currentName = (table: string, format: number): string =>
  MIGRATIONS.slice(format).reduce((name, { renames }) => renames?.[name] ?? name, table);

/** Call within a transaction, for a parent whose rows are still in an older format. */
export function upgradeParent(db: Database, parentId: string, format: number): void {
  for (const { rows } of MIGRATIONS.slice(format)) rows?.(db, asParentId(parentId));
}
