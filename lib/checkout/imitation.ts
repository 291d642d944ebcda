/** Where no overlay can show the user's own folder, a checkout gets copies of what it lacks of that. It is thrown away afterwards. */

import { lutimesSync } from 'node:fs';
import { join } from 'node:path';
import { positionOf } from '../git/head.ts';
import { markOf } from '../git/marks.ts';
import { onDisk } from '../git/snapshots/ignored.ts';
import { differences, pathsInTree } from '../git/trees.ts';
import { freeBytes } from '../system/disk-space.ts';
import {
  entryAt,
  fileAt,
  hasCode,
  makeFolder,
  namesIn,
  parentOf,
  type Raw,
  removeAll,
  under,
  unlessUnreadable,
} from '../system/entries.ts';
import { pace } from '../system/pace.ts';
import { type Copying, copyEntry } from '../system/relocate.ts';
import type { Checkout } from './checkout.ts';
import { copyRefs } from './git-directory.ts';
import { markStandInsUnread, removeStandIns } from './hooks.ts';
import type { Layer } from './lend/own-folder.ts';
import { likenessOf } from './likeness.ts';

/** In `.git`. Later commands of the check go on with what the first has left. */
const IS_DONE = 'imitated';
/** Of a repository within the project. Its logs hold the addresses that were typed. */
const MAY_HOLD_LOGIN =
  /^(modules|(.*\/)?\.git)\/(.*\/)?(config(\.worktree)?|hooks|logs|FETCH_HEAD)$/;

/** Copies what is missing at and below `top`, as long as that leaves half of the disk's room. */
async function copyMissing(copying: Copying, top: Raw, withLogins: boolean): Promise<void> {
  const { from, to } = copying;
  let room = freeBytes(to) / 2;
  const pending = [top];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    await pace();
    const here = path;
    const entry = unlessUnreadable(() => entryAt(from, here));
    if (!entry || (!withLogins && MAY_HOLD_LOGIN.test(path))) continue;
    if (entry.isDirectory() && makeFolder(to, path))
      for (const name of unlessUnreadable(() => namesIn(from, here)) ?? [])
        pending.push(`${path}/${name}`);
    const isFile = entry.isFile() || entry.isSymbolicLink();
    if (!isFile || !makeFolder(to, parentOf(path)) || entryAt(to, path)) continue;
    room -= onDisk(entry.size);
    if (room < 0)
      throw new Error(`its tests need a copy of the caches in ${from}. Free some room, and retry`);
    // A tool of the user's may be clearing its cache.
    await copyEntry(copying, path, entry).catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT', 'EACCES')) throw error;
    });
  }
}

/** As a landing leaves them: only a file that differs from the user's is new. */
async function copyTimes(
  { root, repository }: Checkout,
  users: string,
  tree: string,
): Promise<void> {
  const moved = await differences(repository.raw, users, tree);
  const [changed, now] = [new Set(moved.map(({ path }) => path)), new Date()];
  for (const path of await pathsInTree(repository.raw, tree)) {
    await pace();
    const time = (!changed.has(path) && fileAt(repository.root, path)?.mtime) || now;
    if (fileAt(root, path)) lutimesSync(under(root, path), time, time);
  }
}

/** A run that is cut off is shown at the user's own path, and may read their hooks and their submodules' settings. */
export async function imitateOwnFolder(
  checkout: Checkout,
  { tree, user, isPrepared }: Layer,
  { isCutOff }: { isCutOff: boolean },
): Promise<void> {
  const { root, repository } = checkout;
  const git = { from: repository.shadow.commonDirectory, to: join(root, '.git') };
  const [users, { commit }] = [await repository.usersTree(), await positionOf(repository.shadow)];
  const base = markOf(users, commit);
  await checkout.setGitState({ base, shown: tree, isForCheck: true, isAtCommit: true });
  if (entryAt(git.to, IS_DONE)) return;
  makeFolder(git.to, IS_DONE);
  const files = { from: repository.root, to: root, relocatesTo: isCutOff ? undefined : root };
  const { emptyFolders, hooks } = await likenessOf(repository, user);
  const ofSubmodules = emptyFolders.filter((path) => path.endsWith('/.git'));
  for (const path of [...user.caches, ...ofSubmodules]) {
    // What an install or `setup` has made is of the change, and comes first.
    const isKept = isPrepared && !ofSubmodules.includes(path);
    if (!isKept && makeFolder(root, parentOf(path))) await removeAll(root, path);
    await copyMissing(files, path, isCutOff);
  }
  await copyRefs(repository, git.to, ['refs']);
  if (isCutOff) await removeStandIns(git.to, hooks);
  else markStandInsUnread(git.to, hooks);
  for (const path of ['logs/refs/stash', 'modules', ...(isCutOff ? ['hooks'] : [])])
    await copyMissing(git, path, isCutOff);
  await copyTimes(checkout, users, tree);
}
