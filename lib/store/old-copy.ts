/** The copy of a ledger from before its migration, with which the user can go back. */

import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { BUSY_TIMEOUT_MS, filesOf, privateFile } from './files.ts';

const nameOf = (path: string, format: number): string => `${path}.format-${format}`;

/** The copy's name until the migration is committed, so that a retry may replace it. */
const draftOf = (path: string, format: number): string => `${nameOf(path, format)}.pending`;

export function discardOldCopy(path: string, format: number): void {
  for (const file of filesOf(draftOf(path, format))) rmSync(file);
}

/** Call with the ledger's write lock held, so that no other host can add what the copy lacks. */
export function writeOldCopy(path: string, format: number): void {
  discardOldCopy(path, format);
  const draft = privateFile(draftOf(path, format));
  // Unlike a copy of the file's bytes, this takes in what is only in the write-ahead log so far.
  const reader = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    reader.prepare('VACUUM INTO ?').run(draft);
  } finally {
    reader.close();
  }
  const file = openSync(draft, 'r+');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Call at every start once the ledger is migrated: a kill may have come just after the commit. */
export function nameOldCopy(path: string, format: number): void {
  if (!existsSync(draftOf(path, format))) return;
  const name = nameOf(path, format);
  renameSync(draftOf(path, format), existsSync(name) ? `${name}-${Date.now()}` : name);
}
