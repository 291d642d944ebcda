/** The lock under which a repository's files are looked at or changed, and the landings that it guards. */

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Repository, TreeLock } from '../git/repository.ts';
import { gitText } from '../git/run.ts';
import { namesOrNone } from '../git/snapshots/prune.ts';
import type { Shadow } from '../git/snapshots/shadow.ts';
import { removeAll } from '../system/entries.ts';
import { Turns } from '../system/turns.ts';
import { readIntent } from './journal/journal.ts';
import { type Landing, land } from './journal/land.ts';
import { lockIn } from './journal/markers.ts';
import { type Receipts, type Settling, settle, settleOthers } from './journal/settle.ts';

declare module '../engine/job.ts' {
  interface Services {
    readonly treeLocks: TreeLocks;
  }
}

const LOCK_RETRY_MS = 25;

export interface LockOptions extends Receipts {
  readonly dataDirectory: string;
  /** Locks a file against other processes until it is closed or this one ends. Undefined if taken. */
  readonly tryLock: (path: string) => { close(): void } | undefined;
  readonly warn?: Settling['warn'];
}

type Watcher = (repositoryKey: string, trees: Landing['trees']) => void;
type Work<Result> = () => Promise<Result>;

/** A tree that has lost its repository still has its files, so its landing is settled all the same. */
async function gitDirectoryOf(root: string): Promise<string> {
  const usual = join(root, '.git');
  return existsSync(usual) ? gitText(['rev-parse', '--absolute-git-dir'], { cwd: root }) : usual;
}

export class TreeLocks {
  readonly #options: LockOptions;
  readonly #turns = new Map<string, Turns>();
  readonly #watchers = new Set<Watcher>();

  constructor(options: LockOptions) {
    this.#options = options;
  }

  #folder(name: 'landings' | 'locks'): string {
    return join(this.#options.dataDirectory, name);
  }

  #settling(key: string): Settling {
    return { ...this.#options, folder: join(this.#folder('landings'), key) };
  }

  /** Tells of each landing or undoing as it begins. Returns the function that ends that. */
  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Call within the repository's `exclusively`. Resolves to whether the change counts. */
  land(repository: Repository, landing: Landing): Promise<boolean> {
    for (const watcher of this.#watchers) watcher(repository.key, landing.trees);
    return land(repository, this.#settling(repository.key), landing);
  }

  /** `prepare` names the lock's file before each try, or nothing if there can be none. */
  async #holding<Result>(prepare: Work<string | undefined>, work: Work<Result>): Promise<Result> {
    for (let path = await prepare(); path; path = await prepare()) {
      const lock = this.#options.tryLock(path);
      if (lock) return work().finally(() => lock.close());
      await delay(LOCK_RETRY_MS);
    }
    return work();
  }

  /** This home's journal has a lock of its own, since it may not name a repository yet. */
  #withJournal<Result>(key: string, work: Work<Result>): Promise<Result> {
    const turns = this.#turns.get(key) ?? new Turns();
    this.#turns.set(key, turns);
    const prepare = async (): Promise<string> => {
      await mkdir(this.#folder('locks'), { recursive: true, mode: 0o700 });
      return join(this.#folder('locks'), key);
    };
    return turns.take(() => this.#holding(prepare, work));
  }

  /** Whoever takes the lock first deals with the landings that a crash cut off, the latest first. */
  #withTree<Result>(
    key: string,
    tree: Pick<Shadow, 'root' | 'gitDirectory'>,
    work: Work<Result>,
  ): Promise<Result> {
    return this.#holding(
      () => lockIn(tree.gitDirectory),
      async () => {
        await settleOthers(this.#settling(key), tree);
        await settle(this.#settling(key), tree.gitDirectory);
        return work();
      },
    );
  }

  readonly lock: TreeLock = (shadow, work) => {
    const key = basename(shadow.directory);
    return this.#withJournal(key, () => this.#withTree(key, shadow, work));
  };

  /** Finishes or takes back every landing that was cut off, whether or not its session is open. */
  async settleAll(): Promise<void> {
    const failures: unknown[] = [];
    for (const key of await namesOrNone(this.#folder('landings'))) {
      await this.#withJournal(key, async () => {
        const { folder } = this.#settling(key);
        const root = readIntent(folder)?.root;
        if (root === undefined) return removeAll(folder);
        await this.#withTree(
          key,
          { root, gitDirectory: await gitDirectoryOf(root) },
          async () => {},
        );
      }).catch((error: unknown) => failures.push(error));
    }
    // One repository's trouble must not leave half a change in another.
    if (failures.length > 0) throw failures[0];
  }
}
