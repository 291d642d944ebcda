/** Removes what a task left in its checkout that neither git nor the list of ignored files shows. */

import { readFileSync } from 'node:fs';
import { isCache } from '../../git/snapshots/ignored.ts';
import { foldersAbove } from '../../git/snapshots/shadow.ts';
import {
  entryAt,
  fileAt,
  isRealFolder,
  namesIn,
  type Raw,
  removeAll,
  under,
} from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { crateOf, ownCratesIn } from '../packages/cargo-target.ts';
import { type Modes, setMode } from './modes.ts';

/**
 * Takes out nested `.git` folders, pipes, sockets and whiteouts, and folders with no file but a cache, which
 * Python would import as packages. Puts back the modes, which are `modes` or else git's. `isCopy` tells
 * which paths are copies of the user's ignored files. Returns the bytes that stay, caches included.
 */
export async function removeLeftovers(
  root: string,
  isCopy: (path: Raw) => boolean,
  modes: Modes = new Map(),
): Promise<number> {
  const visit = async (path: Raw, inCache: boolean): Promise<Kept> => {
    await pace();
    const entry = entryAt(root, path);
    if (!entry) return NOTHING;
    const isFile = entry.isFile() || entry.isSymbolicLink();
    if ((!inCache && NEVER_KEPT.test(path)) || !(isFile || entry.isDirectory())) {
      await removeAll(root, path);
      return NOTHING;
    }
    if (!inCache && !isCopy(path)) setMode(root, path, entry, modes);
    const names = entry.isDirectory() ? namesIn(root, path) : undefined;
    if (!names) return { bytes: entry.size, isWanted: !isCache(path) };
    const isOwnCache = inCache || isCache(path, names);
    if (inCache && names.includes(CARGO_PROFILE)) await removeResults(root, path);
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

/** pytest's cache holds the last results, which `--lf` chooses tests by. */
const NEVER_KEPT = /\/\.git$|(^|\/)\.pytest_cache$/;
/** Marks a folder such as `target/debug`. */
const CARGO_PROFILE = '.fingerprint';

function ownCrates(root: string, profile: Raw): string[] {
  const lock = foldersAbove(profile)
    .map((folder) => `${folder}Cargo.lock`)
    .find((path) => fileAt(root, path)?.isFile());
  return lock ? ownCratesIn(readFileSync(under(root, lock), 'utf8')) : [];
}

/**
 * A check could run a program from there without building it, or include what an earlier `build.rs`
 * wrote. Cargo links the programs again at no cost.
 */
async function removeResults(root: string, profile: Raw): Promise<void> {
  const pathsIn = (folder: Raw): Raw[] =>
    isRealFolder(root, folder) ? namesIn(root, folder).map((name) => `${folder}/${name}`) : [];

  for (const path of [...pathsIn(profile), ...pathsIn(`${profile}/examples`)])
    if (!crateOf(path) && entryAt(root, path)?.isFile()) await removeAll(root, path);
  const own = ownCrates(root, profile);
  for (const path of pathsIn(`${profile}/build`))
    if (own.includes(crateOf(path) ?? '')) await removeAll(root, path);
}

interface Kept {
  readonly bytes: number;
  /** Whether it is a reason to keep the folder that holds it. */
  readonly isWanted: boolean;
}

const NOTHING: Kept = { bytes: 0, isWanted: false };
