/** The plugin's repositories and checkouts over a scratch data folder, with no engine and no host. */

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { environmentOf } from '../../lib/checkout/environment.ts';
import type { Lease } from '../../lib/checkout/pool.ts';
import { Checkouts } from '../../lib/checkout/pool.ts';
import { makeCheckoutsFolder } from '../../lib/checkout/pool-folder.ts';
import { treeOf } from '../../lib/git/marks.ts';
import type { Repository as Opened } from '../../lib/git/repository.ts';
import { Repositories } from '../../lib/git/repository.ts';
import { TreeLocks } from '../../lib/landing/tree-locks.ts';
import { tryLockFile } from '../../lib/store/files.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';

// The plugin runs git under the user's own settings, and the developer's must not decide a test.
Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' });

/** The options of a test that needs a program which not every machine has. */
export const needs = (program: string, ...args: string[]): { skip: string | false } => ({
  skip:
    spawnSync(program, args).status !== 0 &&
    `\`${[program, ...args].join(' ')}\` does not run here`,
});

/** The reason to skip a slow case that differs little from its neighbours. */
export const unlessAll = !process.env.SISYPHUS_ALL && 'runs with --all';

export const shell = (cwd: string, command: string, env: object = {}): string =>
  execFileSync('sh', ['-ec', command], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

export function withSubmodule(outer: Record<string, string>, inner: Record<string, string>) {
  const [repo, source] = [Repository.create(outer), Repository.create(inner)];
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', source.root, 'sub');
  repo.commit();
  return { repo, sub: new Repository(repo.path('sub')) };
}

/** A task's checkout, as its child sees it. */
export class Copy extends Repository {
  readonly lease: Lease;
  readonly base: string;

  readonly #locks: TreeLocks;

  constructor(lease: Lease, base: string, locks: TreeLocks) {
    super(lease.checkout.root);
    this.#locks = locks;
    this.lease = lease;
    this.base = base;
  }

  run(command: string): string {
    const { repository } = this.lease.checkout;
    return shell(this.root, command, environmentOf(repository.root, this.root, process.env));
  }

  snapshot(): Promise<string> {
    return this.lease.checkout.snapshot();
  }

  /** For a user's tree that has not moved. Returns the trees before and after. */
  async land(): Promise<[string, string]> {
    const { checkout } = this.lease;
    const trees: [string, string] = [treeOf(this.base), await this.snapshot()];
    const holder = { parentId: 'parent', taskId: 'task' };
    await checkout.repository.exclusively(() =>
      this.#locks.land(checkout.repository, { trees, holder, record: async () => {} }),
    );
    return trees;
  }
}

let tasks = 0;

export class Machine {
  readonly data: string;
  readonly treeLocks: TreeLocks;
  readonly repositories: Repositories;
  readonly checkouts: Checkouts;

  constructor(data = scratch('data')) {
    this.data = data;
    this.treeLocks = new TreeLocks({
      dataDirectory: data,
      tryLock: tryLockFile,
      isRecorded: () => true,
      flushLedger: async () => {},
    });
    this.repositories = new Repositories(data, this.treeLocks.lock);
    this.checkouts = new Checkouts({
      directory: makeCheckoutsFolder(join(data, 'checkouts'), assert.fail),
      hostId: 'this',
      isAlive: (hostId) => hostId !== 'dead',
    });
  }

  /** The names in the folder of checkouts. */
  get folders(): string[] {
    const folder = join(this.data, 'checkouts');
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  }

  async open(workspace: string): Promise<Opened> {
    return (await this.repositories.open(workspace)) ?? assert.fail(`${workspace} is outside git`);
  }

  async mark(workspace: string): Promise<string> {
    return (await this.open(workspace)).mark();
  }

  async checkOut(workspace: string, taskId = `task${++tasks}`): Promise<Copy> {
    const repository = await this.open(workspace);
    const base = await repository.mark();
    const lease = await this.checkouts.lease(repository, { parentId: 'parent', taskId });
    try {
      await lease.checkout.show(treeOf(base), { signal: new AbortController().signal });
      await lease.checkout.setGitState({ base, shown: treeOf(base) });
      await lease.checkout.markReady();
      return new Copy(lease, base, this.treeLocks);
    } catch (error) {
      lease.release();
      throw error;
    }
  }

  /** Ends their tasks, which makes spares of them. */
  giveBack(...copies: Copy[]): Promise<void> {
    for (const { lease } of copies) lease.release();
    return this.checkouts.recycle(() => 'over');
  }

  /** A task that runs the command and lands. Returns the trees before and after. */
  async does(workspace: string, command: string): Promise<[string, string]> {
    const copy = await this.checkOut(workspace);
    copy.run(command);
    const trees = await copy.land();
    await this.giveBack(copy);
    return trees;
  }
}
