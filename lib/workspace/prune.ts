/** Removes snapshots that have not been used for a long time. */

import { existsSync } from 'node:fs';
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { gitText } from './git.ts';
import { treeOfIndex } from './trees.ts';
import { KEPT_INDEX } from './user-tree.ts';

const OBJECT = /^[0-9a-f]{2}[\\/][0-9a-f]+$/;

const namesOrNone = (folder: string, recursive = false): Promise<string[]> =>
  existsSync(folder) ? readdir(folder, { recursive }) : Promise.resolve([]);

async function isIdle(path: string, idleSince: number): Promise<boolean> {
  // Another host may have removed it meanwhile.
  return ((await stat(path).catch(() => undefined))?.mtimeMs ?? idleSince) < idleSince;
}

export async function removeIdleIn(folder: string, idleSince: number): Promise<void> {
  for (const name of await namesOrNone(folder)) {
    if (await isIdle(join(folder, name), idleSince))
      await rm(join(folder, name), { recursive: true, force: true });
  }
}

/** The files that the latest snapshots hold. Git does not renew their time while they stay the same. */
async function objectsInUse(directory: string): Promise<Set<string>> {
  const raw = join(directory, 'raw');
  const ids = new Set<string>();
  for (const name of (await namesOrNone(raw)).filter((each) => each.startsWith(KEPT_INDEX))) {
    const options = {
      cwd: directory,
      env: { GIT_DIR: directory, GIT_INDEX_FILE: join(raw, name) },
    };
    const tree = await treeOfIndex(options);
    const all = await gitText(['ls-tree', '-r', '-t', '--object-only', tree], options);
    for (const id of [tree, ...all.split('\n')]) ids.add(id);
  }
  return ids;
}

async function pruneObjects(directory: string, idleSince: number): Promise<void> {
  const objects = join(directory, 'objects');
  const idle: string[] = [];
  for (const name of await namesOrNone(objects, true)) {
    if (OBJECT.test(name) && (await isIdle(join(objects, name), idleSince))) idle.push(name);
  }
  const inUse = idle.length > 0 ? await objectsInUse(directory) : new Set();
  const now = new Date();
  for (const name of idle) {
    // Renewed, so that it is still there when the next change to its file is shown or undone.
    if (inUse.has(name.replace(/[\\/]/, ''))) await utimes(join(objects, name), now, now);
    else await rm(join(objects, name), { force: true });
  }
}

/** Removes the private repositories, and the snapshots in the others, not used since then. */
export async function pruneSnapshots(home: string, idleSince: number): Promise<void> {
  await removeIdleIn(home, idleSince);
  for (const name of await namesOrNone(home)) {
    // A fetched pull request's objects must stay as long as the refs that name them.
    if (!existsSync(join(home, name, 'refs/pulls')))
      await pruneObjects(join(home, name), idleSince);
  }
}
