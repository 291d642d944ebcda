/** Removes what a task left in its checkout that neither git nor the list of ignored files shows. */

import { chmodSync } from 'node:fs';
import type { Raw } from './entries.ts';
import { entryAt, namesIn, removeAll, under } from './entries.ts';
import { isCache } from './ignored.ts';
import { pace } from './pace.ts';

/**
 * Takes out nested `.git` folders, pipes and sockets, and folders with no file but a cache, which
 * Python would import as packages. Gives back permissions that the task took away. `isCopy` tells
 * which paths are copies of the user's ignored files. Returns the bytes that stay, caches included.
 */
export async function removeLeftovers(
  root: string,
  isCopy: (path: Raw) => boolean,
): Promise<number> {
  const visit = async (path: Raw, inCache: boolean): Promise<Kept> => {
    await pace();
    const entry = entryAt(root, path);
    if (!entry) return NOTHING;
    const isFile = entry.isFile() || entry.isSymbolicLink();
    if (!inCache && (path.endsWith('/.git') || !(isFile || entry.isDirectory()))) {
      await removeAll(root, path);
      return NOTHING;
    }
    const needed = isFile ? 0o600 : 0o700;
    if ((entry.mode & needed) !== needed && !inCache && !entry.isSymbolicLink() && !isCopy(path))
      chmodSync(under(root, path), (entry.mode & 0o777) | needed);
    const names = entry.isDirectory() ? namesIn(root, path) : undefined;
    if (!names) return { bytes: entry.size, isWanted: !isCache(path) };
    const isOwnCache = inCache || isCache(path, names);
    if (inCache && names.includes(CARGO_PROFILE)) await removeFiles(root, path, names);
    let [bytes, isWanted] = [0, path === '' || isCopy(path)];
    for (const name of names) {
      const inner = await visit(path ? `${path}/${name}` : name, isOwnCache);
      bytes += inner.bytes;
      isWanted ||= inner.isWanted;
    }
    if (isOwnCache) return { bytes, isWanted: false };
    if (isWanted) return { bytes, isWanted };
    await removeAll(root, path);
    return NOTHING;
  };
  return (await visit('', false)).bytes;
}

/** Marks a folder such as `target/debug`. */
const CARGO_PROFILE = '.fingerprint';

/** A check could run a program from there without building it. Cargo links them again at no cost. */
async function removeFiles(root: string, folder: Raw, names: readonly Raw[]): Promise<void> {
  for (const path of names.map((name) => `${folder}/${name}`))
    if (entryAt(root, path)?.isFile()) await removeAll(root, path);
}

interface Kept {
  readonly bytes: number;
  /** Whether it is a reason to keep the folder that holds it. */
  readonly isWanted: boolean;
}

const NOTHING: Kept = { bytes: 0, isWanted: false };
