/** The SQLite file: opening, migrating, transactions, and what to do when it is damaged. */

import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { messageOf, Refusal } from '../core/refusal.ts';
import { MIGRATIONS } from './migrations.ts';

export const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
const BUSY_TIMEOUT_MS = 5_000;
const OPEN_TIMEOUT_MS = 30_000;

/** The file itself and SQLite's side files, as far as they exist. */
const filesOf = (path: string): string[] =>
  ['', '-wal', '-shm'].map((suffix) => path + suffix).filter(existsSync);

export function sqliteCode(error: unknown): number | undefined {
  const code = error instanceof Error && 'errcode' in error ? error.errcode : undefined;
  return typeof code === 'number' ? code & 0xff : undefined;
}

const isDamage = (error: unknown): boolean =>
  sqliteCode(error) === SQLITE_CORRUPT || sqliteCode(error) === SQLITE_NOTADB;

/** Left by a run that met damage, since checking the whole file at each start would be slow. */
const damageFlag = (path: string): string => `${path}.needs-check`;

export function privateDirectory(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  chmodSync(path, 0o700);
  return path;
}

/** SQLite gives its side files the mode of the main file. */
export function privateFile(path: string): string {
  // Closing a file drops every lock that this process has on it, so one that exists is not opened.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  chmodSync(path, 0o600);
  return path;
}

/** Locks a file until the result is closed or the process ends, however it ends. */
export function lockFile(path: string, timeout: number): DatabaseSync {
  const lock = new DatabaseSync(privateFile(path), { timeout });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    throw error;
  }
}

function requireKnownFormat(path: string, format: number): void {
  if (format <= MIGRATIONS.length) return;
  throw new Refusal(
    'ledger_failed',
    `The ledger ${path} has format ${format}, and this version reads up to ` +
      `${MIGRATIONS.length}. It was left untouched. Update dsh-sisyphus.`,
  );
}

const formatOf = (sqlite: DatabaseSync): number =>
  Number(sqlite.prepare('PRAGMA user_version').get()?.user_version);

/** Reads without writing, so that a refused ledger stays as it was. Returns any damage found. */
function inspect(path: string): string | undefined {
  const probe = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    requireKnownFormat(path, formatOf(probe));
    probe.prepare('SELECT count(*) FROM sqlite_schema').get();
    if (!existsSync(damageFlag(path))) return undefined;
    const verdict = probe.prepare('PRAGMA quick_check(1)').get()?.quick_check;
    return verdict === 'ok' ? undefined : String(verdict);
  } catch (error) {
    if (isDamage(error)) return messageOf(error);
    throw error;
  } finally {
    probe.close();
  }
}

function setAside(path: string): string {
  const aside = `${path}.damaged-${Date.now()}`;
  for (const file of filesOf(path)) renameSync(file, aside + file.slice(path.length));
  return aside;
}

function open(path: string, warn: (message: string) => void): DatabaseSync {
  // A copy from a backup may have any mode.
  if (existsSync(path) && statSync(path).mode & 0o077) filesOf(path).forEach(privateFile);
  const damage = existsSync(path) && inspect(path);
  if (damage) {
    warn(
      `The ledger was damaged (${damage}). It is kept as ${setAside(path)}, and a new one was ` +
        'started. Its tasks are not resumed; `sqlite3 <file> .recover` may salvage them.',
    );
  }
  rmSync(damageFlag(path), { force: true });
  const sqlite = new DatabaseSync(privateFile(path), { timeout: BUSY_TIMEOUT_MS });
  try {
    // NORMAL survives any crash of the process, and spares each commit a disk flush.
    sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    const steps = MIGRATIONS.slice(formatOf(sqlite));
    if (steps.length > 0) {
      const version = `PRAGMA user_version = ${MIGRATIONS.length}`;
      sqlite.exec(['BEGIN IMMEDIATE', ...steps, version, 'COMMIT'].join(';'));
    }
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function nextStepAfter(error: unknown): string {
  if (isDamage(error)) return 'Restart the host: the damaged file will be kept aside.';
  return sqliteCode(error) === SQLITE_BUSY
    ? 'Close the program that has it locked, then try again.'
    : 'Free some disk space or mend the permissions, then try again.';
}

export class Database {
  readonly path: string;
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string, warn: (message: string) => void) {
    this.path = path;
    privateDirectory(dirname(path));
    let turn: DatabaseSync | undefined;
    try {
      // Hosts that start together take turns, or one could set aside what the other has just made.
      turn = lockFile(`${path}.lock`, OPEN_TIMEOUT_MS);
      this.#sqlite = open(path, warn);
    } catch (error) {
      throw this.#failure(error);
    } finally {
      turn?.close();
    }
  }

  #failure(error: unknown): unknown {
    if (sqliteCode(error) === undefined) return error;
    if (isDamage(error)) privateFile(damageFlag(this.path));
    const message = `The ledger ${this.path} failed: ${messageOf(error)}. Nothing was changed.`;
    return new Refusal('ledger_failed', `${message} ${nextStepAfter(error)}`, { cause: error });
  }

  #use<Result>(sql: string, use: (statement: StatementSync) => Result): Result {
    try {
      const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
      this.#statements.set(sql, statement);
      return use(statement);
    } catch (error) {
      throw this.#failure(error);
    }
  }

  /** Rows have the shape that the schema's STRICT tables give them. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#use(sql, (statement) => statement.all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#use(sql, (statement) => statement.get(...values) as Row | undefined);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return this.#use(sql, (statement) => Number(statement.run(...values).changes));
  }

  transaction<Result>(work: () => Result): Result {
    this.run('BEGIN IMMEDIATE');
    try {
      // A newer host that shares the home may have migrated the file since it was opened.
      const format = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version;
      requireKnownFormat(this.path, format ?? 0);
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      // On a full disk SQLite has rolled back by itself.
      if (this.#sqlite.isTransaction) this.run('ROLLBACK');
      throw this.#failure(error);
    }
  }

  /** Raises the counter by which readers tell that something has changed. */
  touch(): void {
    this.run(`UPDATE counters SET value = value + 1 WHERE name = 'seq'`);
  }

  close(): void {
    this.#sqlite.close();
  }
}
