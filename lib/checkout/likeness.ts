/**
 * A test may turn on what no tree holds: a file's mode, an empty folder, a hook, a setting of git's or a folder beside
 * the project. Without it, one that returns early or is never defined would give no sign. So each check gets all of it.
 */

import { createHash } from 'node:crypto';
import { oncePerJob, type Repository } from '../git/repository.ts';
import type { Ignored } from '../git/snapshots/ignored.ts';
import { listUnkept, type Unkept } from '../git/snapshots/unkept.ts';
import { pace } from '../system/pace.ts';
import type { Checkout } from './checkout.ts';
import { addHooksAndSettings } from './git-directory.ts';
import { type Hook, listHooks } from './hooks.ts';
import { linkAllNeighbours } from './packages/neighbours.ts';

export interface Likeness extends Unkept {
  readonly hooks: readonly Hook[];
  /** Changes with any of it but the neighbours, which come and go too often. */
  readonly digest: string;
}

async function read(repository: Repository, user: Ignored): Promise<Likeness> {
  const [unkept, hooks] = await Promise.all([listUnkept(user), listHooks(repository)]);
  const hash = createHash('sha256').update(repository.shadow.settings);
  for (const each of [...unkept.modes, ...unkept.emptyFolders, ...hooks]) {
    await pace();
    hash.update(JSON.stringify(each));
  }
  return { ...unkept, hooks, digest: hash.digest('hex') };
}

/** It takes a look at every file. */
export const likenessOf = oncePerJob(read);

/** Call before each command, since a file that is written again loses its mode. */
export async function makeAlike(checkout: Checkout, user: Ignored): Promise<void> {
  const { root, repository } = checkout;
  const likeness = await likenessOf(repository, user);
  await checkout.addUnkept(likeness);
  await addHooksAndSettings(repository, root, likeness.hooks);
  await linkAllNeighbours(root, repository.root);
}
