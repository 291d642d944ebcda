/** Damage to the ledger's file as a whole: finding it at the start, and keeping the file aside. */

import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf } from '../../core/refusal.ts';
import type { Warnings } from '../../core/warnings.ts';
import { BUSY_TIMEOUT_MS, filesOf, privateFile, sqliteCode } from '../files.ts';
import { FORMAT, requireKnownFormat } from '../format.ts';

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
const HEADER_BYTES = 100;

export const isDamage = (error: unknown): boolean =>
  sqliteCode(error) === SQLITE_CORRUPT || sqliteCode(error) === SQLITE_NOTADB;

const flagOf = (path: string): string => `${path}.needs-check`;

/** Asks the next start to check the whole file, which is too slow to do at every start. */
export const flagForCheck = (path: string): void => void privateFile(flagOf(path));

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

function damageIn(sqlite: DatabaseSync, path: string): string | undefined {
  try {
    const format = Number(sqlite.prepare('PRAGMA user_version').get()?.user_version);
    requireKnownFormat(path, format);
    sqlite.prepare('SELECT count(*) FROM sqlite_schema').get();
    // A migration reads all of the file anyway, and must not meet damage half way.
    if (format === FORMAT && !existsSync(flagOf(path))) return undefined;
    const verdict = sqlite.prepare('PRAGMA quick_check(1)').get()?.quick_check;
    return verdict === 'ok' ? undefined : String(verdict);
  } catch (error) {
    if (isDamage(error)) return messageOf(error);
    throw error;
  }
}

const connect = (path: string, readOnly = false): DatabaseSync =>
  new DatabaseSync(privateFile(path), { readOnly, timeout: BUSY_TIMEOUT_MS });

/** A host makes this folder once it has opened the ledger, so a first start does not find it. */
const wasInUse = (path: string): boolean => existsSync(join(dirname(path), 'hosts'));

/** The open ledger, or what is wrong with it. A ledger that is damaged or refused stays as it was. */
function tryToOpen(path: string): DatabaseSync | string {
  const hasLog = sizeOf(`${path}-wal`) > 0;
  // SQLite would take such a file for a new one, and delete the log. It writes a new file's header
  // before it begins a log, so a crash during the first start does not look like this.
  if (hasLog && sizeOf(path) < HEADER_BYTES)
    return `it is ${existsSync(path) ? 'empty' : 'missing'}, though its write-ahead log is not`;
  if (existsSync(path) && sizeOf(path) < HEADER_BYTES && wasInUse(path))
    return 'it is empty, though hosts have used it';
  // Closing a connection that may write moves the log into the file, so then a reader looks first.
  const first = connect(path, hasLog);
  let isKept = false;
  try {
    const damage = damageIn(first, path);
    isKept = !damage && !hasLog;
    if (isKept) return first;
    if (damage) return damage;
  } finally {
    if (!isKept) first.close();
  }
  return connect(path);
}

const ASIDE = '.damaged-';

function warnOfKept(aside: string, what: string, warnings: Warnings): void {
  warnings.raise(
    aside,
    `${what}. It is kept as ${aside}, with any -wal and -shm beside it, and a new one was started. ` +
      'Its tasks are not resumed; `sqlite3 <file> .recover` may salvage them. Moving those files ' +
      'away clears this warning.',
    () => filesOf(aside).length > 0,
  );
}

function keepAside(path: string, damage: string, warnings: Warnings): void {
  const aside = `${path}${ASIDE}${Date.now()}`;
  // The main file goes first: after a kill in between, its log is found alone and kept too.
  for (const file of filesOf(path)) renameSync(file, aside + file.slice(path.length));
  warnOfKept(aside, `The ledger was damaged (${damage})`, warnings);
}

/** The start that found the damage may have been a headless run that nobody watched. */
function recallDamage(path: string, warnings: Warnings): void {
  const kept = readdirSync(dirname(path)).filter((name) => name.startsWith(basename(path) + ASIDE));
  for (const name of new Set(kept.map((each) => each.replace(/-(wal|shm|journal)$/, ''))))
    warnOfKept(join(dirname(path), name), 'An earlier ledger was damaged', warnings);
}

/** Opens the ledger at `path`, or a new one in its place if it is damaged. */
export function openSound(path: string, warnings: Warnings): DatabaseSync {
  recallDamage(path, warnings);
  if (wasInUse(path) && filesOf(path).length === 0) {
    warnings.raise(
      path,
      `The ledger ${path} was missing, so a new one was started. If you did not delete it, stop the host and restore a backup.`,
    );
  }
  const opened = tryToOpen(path);
  if (typeof opened === 'string') keepAside(path, opened, warnings);
  rmSync(flagOf(path), { force: true });
  return typeof opened === 'string' ? connect(path) : opened;
}
