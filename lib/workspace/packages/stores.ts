/**
 * The sandbox makes the user's package stores read-only, so each checkout has its own. They start
 * with links to what the user has downloaded, and to their settings.
 */

import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { hasCode } from '../entries.ts';
import { ECOSYSTEMS, NO_PROJECT } from './files.ts';
import { CACHE, Store } from './store.ts';

/** A project further down downloads its packages again. */
const DEEPEST = 4;
const LOCKS = new Set(ECOSYSTEMS.flatMap(({ locks }) => locks));

export const storeEnvironment = (checkoutRoot: string): Record<string, string> =>
  Object.fromEntries(
    ECOSYSTEMS.flatMap(({ environment }) => Object.entries(environment(join(checkoutRoot, CACHE)))),
  );

/** Looks at the files, since git may ignore a lock file. */
async function locksIn(root: string, folder = '', depth = 0): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
    // A child may have closed a folder, and a name that is not UTF-8 leads nowhere.
    if (hasCode(error, 'EACCES', 'ENOENT')) return [];
    throw error;
  });
  if (entries.some(({ name }) => name === 'CACHEDIR.TAG')) return [];
  const locks: string[] = [];
  for (const entry of entries) {
    if (entry.isFile() && LOCKS.has(entry.name)) locks.push(posix.join(folder, entry.name));
    else if (entry.isDirectory() && depth < DEEPEST && !NO_PROJECT.test(entry.name))
      locks.push(...(await locksIn(root, posix.join(folder, entry.name), depth + 1)));
  }
  return locks;
}

/** Call after each fill of a checkout. */
export async function readyStores(checkoutRoot: string): Promise<void> {
  const [store, found] = [new Store(checkoutRoot), await locksIn(checkoutRoot)];
  for (const { seed, locks } of ECOSYSTEMS)
    await seed?.(
      store,
      found.filter((path) => locks.includes(posix.basename(path))),
    );
}
