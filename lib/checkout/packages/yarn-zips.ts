/** Yarn 2 and later install from a cache of zips, even what node_modules already has. */

import { join, posix } from 'node:path';
import { namesAt } from '../../system/entries.ts';
import type { Store } from './store.ts';

/** A zip is named for its package, for its protocol and for any version from a registry, and then by hashes. */
const RESOLUTION = /(?<=^ +resolution: ").+?@(npm:[\w.+-]+|[\w+]+)/gm;
const HASHES = /-[\da-f]{10}-\w+\.zip$/;
const UNPACKS = /^\W?nodeLinker: *["']?(node-modules|pnpm)/m;

/**
 * Plug'n'Play loads from the zips, and looks a file's package up by its real path. Behind a link it finds none,
 * so such a project gets copies of those that its lock file names.
 */
export async function seedZips(store: Store, globalFolder: string, lock: string): Promise<void> {
  const { linkEach, copy } = store.lender(globalFolder, 'yarn-global');
  const settings = await store.read(posix.join(posix.dirname(lock), '.yarnrc.yml'));
  if (UNPACKS.test(settings)) return linkEach('cache');
  const resolutions = (await store.read(lock)).match(RESOLUTION) ?? [];
  const named = new Set(resolutions.map((each) => each.replace(/[/:]|(?<!^)@/g, '-')));
  for (const name of namesAt(join(globalFolder, 'cache')))
    if (named.has(name.replace(HASHES, ''))) await copy(`cache/${name}`);
}
