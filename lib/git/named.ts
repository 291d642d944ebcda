/** Ignored files that a task's `writes` names. They are the only ones that can be part of a change. */

import { entryAt, type Raw, readable, toRaw } from '../system/entries.ts';
import { type GitOptions, git, splitZ } from './run.ts';
import { isCache, isPackageFolder } from './snapshots/ignored.ts';
import { foldersAbove } from './snapshots/shadow.ts';
import { addToIndex, type Folder, pathsFrom, treeOfIndex, withScratchIndex } from './trees.ts';

/** The paths that git ignores in the folder. Whatever lies below one of the others does not count. */
export async function ignoredAmong(folder: GitOptions, paths: readonly Raw[]): Promise<Raw[]> {
  // Git refuses a path below a link.
  const isBelowLink = (path: Raw): boolean =>
    foldersAbove(path).some((above) => entryAt(folder.cwd, above.slice(0, -1))?.isSymbolicLink());
  const asked = paths.filter((path) => !isBelowLink(path));
  if (asked.length === 0) return [];
  // This command refuses literal pathspecs. The leading `./` keeps a name from being magic.
  const answer = await git(['check-ignore', '--no-index', '-z', '--stdin'], {
    ...folder,
    env: { ...folder.env, GIT_LITERAL_PATHSPECS: '0' },
    input: Buffer.from(asked.map((path) => `./${path}\0`).join(''), 'latin1'),
    tolerate: [1],
  });
  return splitZ(answer, 'latin1').map((path) => path.slice('./'.length));
}

/** `paths` are from the repository's root. Installed packages hold their own location, so they never move. */
export const namedAmong = (folder: GitOptions, paths: readonly string[]): Promise<Raw[]> =>
  ignoredAmong(
    folder,
    paths.map(toRaw).filter((path) => path !== '' && path !== '.' && !isPackageFolder(path)),
  );

/** How many paths fit on any system's command line. */
const PATHS_PER_CALL = 100;

/** The files at or below the paths that the folder's index lacks. */
export async function filesUnder(folder: Folder, named: readonly Raw[]): Promise<Raw[]> {
  const found: Raw[][] = [];
  for (let start = 0; start < named.length; start += PATHS_PER_CALL) {
    const paths = named.slice(start, start + PATHS_PER_CALL).map(readable);
    found.push(await pathsFrom(['ls-files', '-z', '--others', '--', ...paths], folder));
  }
  const isInCache = (path: Raw): boolean =>
    foldersAbove(`${path}/`).some((each) => isCache(each.slice(0, -1)));
  return found.flat().filter((path) => !path.endsWith('/') && !isInCache(path));
}

/** A tree of the user's, with those of their ignored files that `paths` name and that it lacks. */
export async function withNamed(
  raw: GitOptions,
  tree: string,
  paths: readonly string[],
): Promise<string> {
  const named = await namedAmong(raw, paths);
  if (named.length === 0) return tree;
  return withScratchIndex(raw, async (folder) => {
    await git(['read-tree', tree], folder);
    await addToIndex(await filesUnder(folder, named), folder);
    return treeOfIndex(folder);
  });
}
