/** Lists a folder's ignored files: dependencies, generated sources, build output, `.env`. */

import type { Stats } from 'node:fs';
import type { Raw } from './entries.ts';
import { entryAt, hasCode, namesIn, stampOf } from './entries.ts';
import { pace } from './pace.ts';
import type { Folder } from './trees.ts';
import { pathsFrom } from './trees.ts';

/** Stands in for the stamp of a folder that holds nothing. */
export const EMPTY_FOLDER = 'folder';

export interface Ignored {
  readonly root: string;
  /** Each path's stamp. */
  readonly stamps: ReadonlyMap<Raw, string>;
  /** The outermost of the files and folders, the folders with a final slash. */
  readonly tops: readonly Raw[];
  /** What a copy takes on disk. */
  readonly bytes: number;
}

/** Tool caches are not copied. A checkout keeps its own from task to task. */
const CACHE =
  /(^|\/)(\.git|__pycache__|\.(pytest|mypy|ruff)_cache|\.(eslint|stylelint)cache|\.parcel-cache|\.turbo|\.gradle|\.nyc_output|\.DS_Store|node_modules\/\.(cache|vite|vite-temp)|\.next\/cache)$/;

const DEPENDENCIES = /^(.*?\/)??(node_modules|site-packages)\//;

/** The folder of installed packages that holds this path, if one does. */
export const dependencyFolderOf = (path: Raw): Raw | undefined => DEPENDENCIES.exec(path)?.[0];

export const isPackageFolder = (path: Raw): boolean =>
  /(^|\/)(node_modules|site-packages|\.?venv)$/.test(path);

const BLOCK_BYTES = 4_096;

export const onDisk = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

/** Cargo and others mark their caches with this file. So does uv, for an environment that is needed. */
const isDeclaredCache = (names: readonly Raw[]): boolean =>
  names.includes('CACHEDIR.TAG') && !names.includes('pyvenv.cfg');

/** `names` are what the path holds, if it is a folder. */
export const isCache = (path: Raw, names?: readonly Raw[]): boolean =>
  CACHE.test(path) || (names !== undefined && path !== '' && isDeclaredCache(names));

/** A file that vanishes or cannot be read while the folder is listed is one that a check lacks too. */
function unlessGone<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
}

export const listIgnored = (folder: Folder): Promise<Ignored> =>
  listOthers(folder, '--ignored', '--exclude-standard');

/** All that the folder's index lacks. In a checkout no pattern decides, since its task can change them. */
export async function listOthers(folder: Folder, ...flags: string[]): Promise<Ignored> {
  const root = folder.cwd;
  const tops = await pathsFrom(['ls-files', '-z', '--others', '--directory', ...flags], folder);
  const stamps = new Map<Raw, string>();
  let bytes = 0;
  // Git may name a folder, and then what is in it.
  const seen = new Set(tops.map((path) => path.replace(/\/$/, '')));
  const pending = [...seen];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    await pace();
    const here = path;
    const entry: Stats | undefined = unlessGone(() => entryAt(root, here));
    const names = entry?.isDirectory() ? unlessGone(() => namesIn(root, here)) : undefined;
    if (isCache(path, names)) continue;
    if (names?.length === 0) stamps.set(path, EMPTY_FOLDER);
    else if (names) {
      for (const name of names) if (!seen.has(`${path}/${name}`)) pending.push(`${path}/${name}`);
    } else if (entry?.isFile() || entry?.isSymbolicLink()) {
      stamps.set(path, stampOf(entry));
      bytes += onDisk(entry.size);
    }
  }
  return { root, stamps, bytes, tops };
}
