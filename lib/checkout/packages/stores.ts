/**
 * The sandbox makes the user's package stores read-only, so each checkout has its own. They start
 * with links to what the user has downloaded, and to their settings.
 */

import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { hasCode } from '../../system/entries.ts';
import { ECOSYSTEMS, isLockFile, NO_PROJECT } from './files.ts';
import { linkNeighbours } from './neighbours.ts';
import { type Borrowing, CACHE, Store } from './store.ts';

/** A project further down downloads its packages again. */
const DEEPEST = 4;
const NAMES = new Set([
  ...ECOSYSTEMS.flatMap(({ manifests, locks }) => [...manifests, ...locks]),
  'go.work',
  'requirements.txt',
]);

const withoutLocks = (paths: readonly string[]): string[] =>
  paths.filter((path) => !isLockFile(path));

export const storeEnvironment = (checkoutRoot: string): Record<string, string> =>
  Object.fromEntries(
    ECOSYSTEMS.flatMap(({ environment }) => Object.entries(environment(join(checkoutRoot, CACHE)))),
  );

/** Looks at the files, since git may ignore a lock file. */
async function packageFilesIn(root: string, folder = '', depth = 0): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
    // A child may have closed a folder, and a name that is not UTF-8 leads nowhere.
    if (hasCode(error, 'EACCES', 'ENOENT')) return [];
    throw error;
  });
  if (entries.some(({ name }) => name === 'CACHEDIR.TAG')) return [];
  const paths: string[] = [];
  for (const entry of entries) {
    if (entry.isFile() && NAMES.has(entry.name)) paths.push(posix.join(folder, entry.name));
    else if (entry.isDirectory() && depth < DEEPEST && !NO_PROJECT.test(entry.name))
      paths.push(...(await packageFilesIn(root, posix.join(folder, entry.name), depth + 1)));
  }
  return paths;
}

/** Call after each fill of a checkout. */
export async function readyStores(checkoutRoot: string, borrowing?: Borrowing): Promise<void> {
  const [store, paths] = [new Store(checkoutRoot, borrowing), await packageFilesIn(checkoutRoot)];
  const found = (name: string): string[] => paths.filter((path) => posix.basename(path) === name);
  for (const { seed } of ECOSYSTEMS) await seed?.(store, found);
  if (borrowing)
    await linkNeighbours(
      checkoutRoot,
      borrowing.repository.root,
      withoutLocks(paths),
      async (folder) => withoutLocks(await packageFilesIn(folder)),
    );
}
