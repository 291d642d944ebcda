/** The lock under which a repository's files are looked at or changed, and the landings that it guards. */

import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Intent, Settling } from './landing.ts';
import { settle } from './landing.ts';
import { namesOrNone } from './prune.ts';
import type { Shadow } from './shadow.ts';
import { Turns } from './turns.ts';

const LOCK_RETRY_MS = 25;

export interface LockOptions {
  readonly dataDirectory: string;
  /** Locks a file against other processes until it is closed or this one ends. Undefined if taken. */
  readonly tryLock: (path: string) => { close(): void } | undefined;
  /** Whether the ledger holds a landing's receipt. */
  readonly isRecorded: (intent: Intent) => boolean;
  readonly warn?: Settling['warn'];
}

export class TreeLocks {
  readonly #options: LockOptions;
  readonly #turns = new Map<string, Turns>();

  constructor(options: LockOptions) {
    this.#options = options;
  }

  #folder(name: 'landings' | 'locks' | 'replaced'): string {
    return join(this.#options.dataDirectory, name);
  }

  #settling(key: string): Settling {
    const journal = join(this.#folder('landings'), key);
    const { isRecorded, warn } = this.#options;
    return { journal, isRecorded, warn, keepIn: this.#folder('replaced') };
  }

  settlingOf({ directory }: Shadow): Settling {
    return this.#settling(basename(directory));
  }

  /** Whoever takes the lock first deals with a landing that a crash cut off. */
  #locked<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turns = this.#turns.get(key) ?? new Turns();
    this.#turns.set(key, turns);
    return turns.take(async () => {
      await mkdir(this.#folder('locks'), { recursive: true, mode: 0o700 });
      const tryLock = (): ReturnType<LockOptions['tryLock']> =>
        this.#options.tryLock(join(this.#folder('locks'), key));
      let lock = tryLock();
      for (; !lock; lock = tryLock()) await delay(LOCK_RETRY_MS);
      try {
        await settle(this.#settling(key));
        return await work();
      } finally {
        lock.close();
      }
    });
  }

  locked<Result>({ directory }: Shadow, work: () => Promise<Result>): Promise<Result> {
    return this.#locked(basename(directory), work);
  }

  /** Finishes or takes back every landing that was cut off, whether or not its session is open. */
  async settleAll(): Promise<void> {
    for (const key of await namesOrNone(this.#folder('landings')))
      await this.#locked(key, async () => {});
  }
}
