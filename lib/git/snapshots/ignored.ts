/** Lists a folder's ignored files: dependencies, generated sources, build output, `.env`. */

import { readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import {
  entryAt,
  namesIn,
  type Raw,
  readable,
  signatureOf,
  toRaw,
  under,
  unlessUnreadable,
} from '../../system/entries.ts';
import { isFileOfSecrets, isFileOfSettings, learnFile } from '../../system/known-secrets.ts';
import { isPlainMode } from '../../system/modes.ts';
import { pace } from '../../system/pace.ts';
import { type Folder, pathsFrom } from '../trees.ts';

/** Stands in for the signature of a folder that holds nothing. */
export const EMPTY_FOLDER = 'folder';

export interface Listing {
  readonly root: string;
  /** Each path's signature. */
  readonly signatures: ReadonlyMap<Raw, string>;
  /** The outermost of the files and folders, the folders with a final slash. */
  readonly tops: readonly Raw[];
}

export interface Ignored extends Listing {
  /** The packages in each large folder of them, with their own folders' signatures. Their files are not listed. */
  readonly packages: ReadonlyMap<Raw, string>;
  /** Of the folders that a copy would make with another mode. */
  readonly folderModes: ReadonlyMap<Raw, number>;
  /** Tools' caches, which are not listed. */
  readonly caches: readonly Raw[];
  /** The folder that was looked at. Empty for the root. */
  readonly within: Raw;
}

/** Tool caches are not copied. A checkout keeps its own from task to task. */
const CACHE =
  /(^|\/)(\.git|__pycache__|\.(pytest|mypy|ruff)_cache|\.(eslint|stylelint)cache|\.parcel-cache|\.turbo|\.gradle|\.nyc_output|\.DS_Store|node_modules\/\.(cache|vite|vite-temp)|\.next\/cache)$/;

const DEPENDENCIES = /^(.*?\/)??(node_modules|site-packages)\//;

/** From such a folder. What else it holds, such as `.bin` and links, may name the project's path. */
const PACKAGE = /^(@[^/]+\/[^/]+|[^.@][^/]*|\.(pnpm|store|bun|deno))$/;
/** In files and folders. */
const LARGE_FOLDER = 1_000;

/** The folder of installed packages that holds this path, if one does. */
export const dependencyFolderOf = (path: Raw): Raw | undefined => DEPENDENCIES.exec(path)?.[0];

/** Not what tools keep beside the packages, such as `node_modules/.tmp`. */
export function isInPackage(path: Raw): boolean {
  const holder = dependencyFolderOf(path);
  const [first = '', second] = holder ? path.slice(holder.length).split('/') : [];
  return PACKAGE.test(first.startsWith('@') ? `${first}/${second}` : first);
}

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

/** A file of settings counts if it is ignored by itself. In an ignored folder, it is likely a build's output. */
async function learnSecrets({ root, signatures, tops }: Ignored): Promise<void> {
  const settings = new Set(tops.filter(isFileOfSettings));
  for (const path of signatures.keys()) {
    await pace();
    if (settings.has(path) || (!dependencyFolderOf(path) && isFileOfSecrets(path)))
      learnFile(join(root, readable(path)));
  }
}

/** Whether a folder holds that many entries, at any depth. Reads no more of it than that takes. */
function holdsAtLeast(root: string, folder: Raw, count: number): boolean {
  const pending = [folder];
  for (let path = pending.pop(), seen = 0; path !== undefined; path = pending.pop()) {
    const here = under(root, path);
    const entries = unlessUnreadable(() => readdirSync(here, { withFileTypes: true })) ?? [];
    seen += entries.length;
    if (seen >= count) return true;
    for (const each of entries) if (each.isDirectory()) pending.push(`${path}/${toRaw(each.name)}`);
  }
  return false;
}

/** The signatures of all files at or below the paths. A folder that `skips` is not entered, and caches go to `caches`. */
export async function listWithin(
  root: string,
  paths: readonly Raw[],
  skips: (folder: Raw, entry: Stats) => boolean = () => false,
  caches: Raw[] = [],
): Promise<Map<Raw, string>> {
  const signatures = new Map<Raw, string>();
  // Git may name a folder, and then what is in it.
  const seen = new Set(paths.map((path) => path.replace(/\/$/, '')));
  const pending = [...seen];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    await pace();
    const here = path;
    const entry: Stats | undefined = unlessUnreadable(() => entryAt(root, here));
    const isEntered = entry?.isDirectory() && !isCache(path);
    if (isEntered && entry && skips(path, entry)) continue;
    const names = isEntered ? unlessUnreadable(() => namesIn(root, here)) : undefined;
    if (isCache(path, names)) caches.push(path);
    else if (names?.length === 0) signatures.set(path, EMPTY_FOLDER);
    else if (names) {
      for (const name of names) if (!seen.has(`${path}/${name}`)) pending.push(`${path}/${name}`);
    } else if (entry?.isFile() || entry?.isSymbolicLink()) signatures.set(path, signatureOf(entry));
  }
  return signatures;
}

const OTHERS = ['ls-files', '-z', '--others', '--directory'];

/** Children and checks are given these files, so their secrets are known from here on. */
export async function listIgnored(folder: Folder, within = '.'): Promise<Ignored> {
  const root = folder.cwd;
  const tops = await pathsFrom([...OTHERS, '--ignored', '--exclude-standard'], folder);
  const [large, packages] = [new Set<Raw>(), new Map<Raw, string>()];
  const folderModes = new Map<Raw, number>();
  const caches: Raw[] = [];
  const skips = (path: Raw, entry: Stats): boolean => {
    const holder = dependencyFolderOf(`${path}/`) ?? '';
    if (!holder && !isPlainMode(entry)) folderModes.set(path, entry.mode & 0o777);
    if (holder === `${path}/` && holdsAtLeast(root, path, LARGE_FOLDER)) large.add(holder);
    if (large.has(holder) && PACKAGE.test(path.slice(holder.length)))
      packages.set(path, signatureOf(entry));
    return packages.has(path);
  };
  const signatures = await listWithin(root, tops, skips, caches);
  const ignored = {
    root,
    signatures,
    tops,
    packages,
    folderModes,
    caches,
    within: within === '.' ? '' : toRaw(within),
  };
  await learnSecrets(ignored);
  return ignored;
}

/** All that the folder's index lacks. In a checkout no pattern decides, since its task can change them. */
export async function listOthers(folder: Folder): Promise<Listing> {
  const tops = await pathsFrom(OTHERS, folder);
  return { root: folder.cwd, signatures: await listWithin(folder.cwd, tops), tops };
}
