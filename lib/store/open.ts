/** Opens the ledger's file, and brings it to the current format. */

import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import type { Warnings } from '../core/warnings.ts';
import { openSound } from './damage/file.ts';
import { asRefusal, Database } from './database.ts';
import { filesOf, lockFile, privateDirectory, privateFile } from './files.ts';
import { FORMAT } from './format.ts';
import { MIGRATIONS, upgradeParent } from './migrations.ts';
import { discardOldCopy, nameOldCopy, writeOldCopy } from './old-copy.ts';

/** Long enough for another host to migrate a large ledger. */
const OPEN_TIMEOUT_MS = 120_000;

/** One transaction, so that a kill leaves either the old format or the new one, whole. */
function migrate(db: Database, sqlite: DatabaseSync): void {
  const from = db.format;
  try {
    db.transaction(() => {
      if (from > 0) writeOldCopy(db.path, from);
      for (const { tables } of MIGRATIONS.slice(from)) sqlite.exec(tables);
      for (const { id } of db.all<{ id: string }>('SELECT id FROM parents'))
        upgradeParent(db, id, from);
      sqlite.exec(`PRAGMA user_version = ${FORMAT}`);
    });
  } catch (error) {
    // On a full disk, the copy would take the room that is left.
    discardOldCopy(db.path, from);
    throw error;
  }
  // The log has grown to the size of all tasks together, and would stay so.
  if (from > 0) sqlite.exec('PRAGMA journal_size_limit = 4194304');
}

export function openDatabase(path: string, warnings: Warnings): Database {
  privateDirectory(dirname(path));
  let turn: DatabaseSync | undefined;
  let sqlite: DatabaseSync | undefined;
  try {
    // Hosts that start together take turns, or one could set aside what the other has just made.
    turn = lockFile(`${path}.lock`, OPEN_TIMEOUT_MS);
    // A copy from a backup may have any mode.
    if (existsSync(path) && statSync(path).mode & 0o077) filesOf(path).forEach(privateFile);
    sqlite = openSound(path, warnings);
    // NORMAL survives any crash of the process, and spares each commit a disk flush.
    sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    const db = new Database(path, warnings, sqlite);
    if (db.format < FORMAT) migrate(db, sqlite);
    for (let older = 1; older < FORMAT; older += 1) nameOldCopy(path, older);
    return db;
  } catch (error) {
    sqlite?.close();
    throw asRefusal(path, error);
  } finally {
    turn?.close();
  }
}
