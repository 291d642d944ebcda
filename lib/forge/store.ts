/** A forge's events and their outboxes, in a file of their own that exists only once `forge` is on. */

import { DatabaseSync } from 'node:sqlite';
import { privateFile } from '../store/files.ts';
import { readerOf, Unreadable } from '../store/rows.ts';
import { type ForgeJob, forgeJobSchema } from './records.ts';

// FULL, because the forge is told that an event is stored, and does not send it again.
const TABLES = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS seen (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, thread TEXT NOT NULL, is_open INTEGER NOT NULL,
    at INTEGER NOT NULL, body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS jobs_by_thread ON jobs (thread);
  CREATE INDEX IF NOT EXISTS jobs_open ON jobs (is_open, at);`;

const readJob = readerOf(forgeJobSchema);

export const threadOf = ({ event }: Pick<ForgeJob, 'event'>): string =>
  `${event.repository}#${event.number}`;

export const isOpenJob = ({ state, outbox }: Pick<ForgeJob, 'state' | 'outbox'>): boolean =>
  state !== 'over' || outbox.length > 0;

export class ForgeStore {
  readonly #db: DatabaseSync;
  readonly #now: () => number;
  readonly #warn: (message: string) => void;

  constructor(path: string, now: () => number, warn: (message: string) => void) {
    this.#db = new DatabaseSync(privateFile(path));
    this.#now = now;
    this.#warn = warn;
    this.#db.exec(TABLES);
  }

  transaction<Result>(work: () => Result): Result {
    this.#db.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.#db.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.#db.isTransaction) this.#db.exec('ROLLBACK');
      throw error;
    }
  }

  /** Records the keys, and says whether all of them are new. */
  claim(keys: readonly string[]): boolean {
    const insert = this.#db.prepare('INSERT OR IGNORE INTO seen VALUES (?)');
    return keys.map((key) => insert.run(key).changes).every(Boolean);
  }

  /** A job without an id is added. */
  save({ id, ...job }: Omit<ForgeJob, 'id'> & { id?: number }): void {
    this.#db
      .prepare('INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)')
      .run(id ?? null, threadOf(job), Number(isOpenJob(job)), this.#now(), JSON.stringify(job));
  }

  #where(condition: string, ...values: (string | number)[]): ForgeJob[] {
    const query = this.#db.prepare(`SELECT id, body FROM jobs WHERE ${condition} ORDER BY id`);
    return query.all(...values).flatMap(({ id, body }) => {
      const job = readJob(String(body));
      if (!(job instanceof Unreadable)) return { ...job, id: Number(id) };
      this.#warn(`The forge's event ${id} is damaged, and was passed over: ${job.problem}`);
      return [];
    });
  }

  job(id: number): ForgeJob | undefined {
    return this.#where('id = ?', id)[0];
  }

  open(): ForgeJob[] {
    return this.#where('is_open = 1');
  }

  inThread(thread: string): ForgeJob[] {
    return this.#where('thread = ?', thread);
  }

  since(time: number): ForgeJob[] {
    return this.#where('is_open = 1 OR at >= ?', time);
  }

  /**
   * Deletes finished jobs. Their keys stay in `seen`, so a repeated delivery is recognised however
   * late it comes.
   */
  forgetBefore(time: number): void {
    this.#db.prepare('DELETE FROM jobs WHERE is_open = 0 AND at < ?').run(time);
  }

  close(): void {
    this.#db.close();
  }
}
