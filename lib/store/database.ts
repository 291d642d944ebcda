/** The SQLite file: queries and transactions. */

import { open } from 'node:fs/promises';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { messageOf, Refusal } from '../core/refusal.ts';
import type { Warnings } from '../core/warnings.ts';
import { flagForCheck, isDamage } from './damage/file.ts';
import { SQLITE_BUSY, sqliteCode } from './files.ts';
import { requireKnownFormat } from './format.ts';

function nextStepAfter(error: unknown): string {
  if (isDamage(error)) return 'Restart the host: the damaged file will be kept aside.';
  return sqliteCode(error) === SQLITE_BUSY
    ? 'Close the program that has it locked, then try again.'
    : 'Free some disk space or mend the permissions, then try again.';
}

/** SQLite's own errors become refusals that name the next step. */
export function asRefusal(path: string, error: unknown): unknown {
  if (sqliteCode(error) === undefined) return error;
  if (isDamage(error)) flagForCheck(path);
  const message = `The ledger ${path} failed: ${messageOf(error)}. Nothing was changed.`;
  return new Refusal('ledger_failed', `${message} ${nextStepAfter(error)}`, { cause: error });
}

export class Database {
  readonly path: string;
  readonly warnings: Warnings;
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string, warnings: Warnings, sqlite: DatabaseSync) {
    this.path = path;
    this.warnings = warnings;
    this.#sqlite = sqlite;
  }

  get format(): number {
    return this.number('PRAGMA user_version');
  }

  #use<Result>(sql: string, use: (statement: StatementSync) => Result): Result {
    try {
      let statement = this.#statements.get(sql);
      if (!statement) {
        statement = this.#sqlite.prepare(sql);
        this.#statements.set(sql, statement);
      }
      return use(statement);
    } catch (error) {
      throw asRefusal(this.path, error);
    }
  }

  /** STRICT tables vouch for each column's type. The JSON within a column is for rows.ts to parse. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#use(sql, (statement) => statement.all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#use(sql, (statement) => statement.get(...values) as Row | undefined);
  }

  /** Each row's columns in order, which is much quicker to build than an object for each. */
  tuples<Row extends unknown[]>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#use(sql, (statement) => {
      statement.setReturnArrays(true);
      return statement.all(...values) as unknown as Row[];
    });
  }

  /** The one number that a query gives, or 0 if it gives no row. */
  number(sql: string): number {
    return this.#use(sql, (statement) => {
      statement.setReturnArrays(true);
      return Number(statement.get()?.[0] ?? 0);
    });
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return this.#use(sql, (statement) => Number(statement.run(...values).changes));
  }

  /** Within another transaction, the work becomes part of that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.#sqlite.isTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    try {
      // A newer host that shares the home may have migrated the file since it was opened.
      requireKnownFormat(this.path, this.format);
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      // On a full disk SQLite has rolled back by itself.
      if (this.#sqlite.isTransaction) this.run('ROLLBACK');
      throw asRefusal(this.path, error);
    }
  }

  /** Sees the ledger as of one moment, whatever other hosts commit between two of its queries. */
  consistently<Result>(read: () => Result): Result {
    if (this.#sqlite.isTransaction) return read();
    this.run('BEGIN');
    try {
      return read();
    } finally {
      if (this.#sqlite.isTransaction) this.run('ROLLBACK');
    }
  }

  /** Raises the counter by which readers tell that something has changed. */
  touch(): void {
    this.run(`UPDATE counters SET value = value + 1 WHERE name = 'seq'`);
  }

  /**
   * Makes the commits so far survive a power cut. SQLite flushes by itself whatever it moves out of
   * the log, and holds no lock on the log that closing it here could drop.
   */
  async flush(): Promise<void> {
    const log = await open(`${this.path}-wal`, 'r+');
    await log.sync().finally(() => log.close());
  }

  close(): void {
    this.#sqlite.close();
  }
}
