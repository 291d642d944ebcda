/** Removes snapshots that have not been used for a long time. */

import { existsSync } from 'node:fs';
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { isHidden } from '../../config/file-names.ts';
import { entryAt } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { gitText } from '../run.ts';
import { copyIndex, treeOfIndex, withScratchIndex } from '../trees.ts';
import { KEPT_INDEX } from './user-tree.ts';

/** The Finder leaves a `.DS_Store` in any folder that it has shown, which is no repository or landing. */
export const namesOrNone = async (folder: string): Promise<string[]> =>
  existsSync(folder) ? (await readdir(folder)).filter((name) => !isHidden(name)) : [];

async function isIdle(path: string, idleSince: number): Promise<boolean> {
  // Another host may have removed it meanwhile.
  return ((await stat(path).catch(() => undefined))?.mtimeMs ?? idleSince) < idleSince;
}

async function removeIdleIn(folder: string, idleSince: number): Promise<void> {
  for (const name of await namesOrNone(folder)) {
    if (await isIdle(join(folder, name), idleSince))
      await rm(join(folder, name), { recursive: true, force: true });
  }
}

/** The files that the latest snapshots hold. Git does not renew their time while they stay the same. */
async function objectsInUse(directory: string): Promise<Set<string>> {
  const raw = join(directory, 'raw');
  // A file written in `directory` itself would make the repository look used.
  const env = { GIT_DIR: raw, GIT_OBJECT_DIRECTORY: join(directory, 'objects') };
  const ids = new Set<string>();
  for (const name of (await namesOrNone(raw)).filter((each) => each.startsWith(KEPT_INDEX))) {
    // On a copy, since git locks the index that it reads a tree from.
    await withScratchIndex({ cwd: raw, env }, async (options) => {
      await copyIndex(join(raw, name), options.index);
      const tree = await treeOfIndex(options);
      const list = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', tree];
      for (const id of (await gitText(list, options)).split('\n')) {
        await pace();
        ids.add(id);
      }
    });
  }
  return ids;
}

async function pruneObjects(directory: string, idleSince: number): Promise<void> {
  const objects = join(directory, 'objects');
  const inUse = await objectsInUse(directory);
  const now = new Date();
  for (const folder of (await namesOrNone(objects)).filter((name) => name.length === 2)) {
    for (const name of await namesOrNone(join(objects, folder))) {
      const path = join(objects, folder, name);
      // Renewed every time, so that it lasts a full term after the next change to its file.
      if (inUse.has(folder + name)) await utimes(path, now, now);
      else if (await isIdle(path, idleSince)) await rm(path, { force: true });
    }
  }
}

/** Indexes that nothing reads any more, such as the copies that a crash left behind. */
async function pruneScratch(directory: string, idleSince: number): Promise<void> {
  for (const folder of [directory, join(directory, 'raw')]) {
    for (const name of (await namesOrNone(folder)).filter((each) => /^(tree-)?index-/.test(each))) {
      // A copy keeps the modification time of its original, so that says nothing about its age.
      const entry = entryAt(folder, name);
      if (entry && entry.ctimeMs < idleSince)
        await rm(join(folder, name), { recursive: true, force: true });
    }
  }
}

/** Removes the private repositories, and the snapshots in the others, not used since then. */
export async function pruneSnapshots(home: string, idleSince: number): Promise<void> {
  await removeIdleIn(home, idleSince);
  for (const name of await namesOrNone(home)) {
    await pruneScratch(join(home, name), idleSince);
    // A fetched pull request's objects must stay as long as the refs that name them.
    if (!existsSync(join(home, name, 'refs/pulls')))
      await pruneObjects(join(home, name), idleSince);
  }
}
