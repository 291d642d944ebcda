/** Reads the user's work tree through a copy of their index. The index itself is never written. */

import { existsSync, lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Raw, readable, under } from '../../system/entries.ts';
import { addToIndex, copyIndex, pathsFrom, treeOfIndex, withScratchIndex } from '../trees.ts';
import { ALWAYS_IGNORED, foldersAbove, mirror, type Shadow } from './shadow.ts';

/** A copy of the user's index spares hashing unchanged files. */
async function borrowIndex({ directory, gitDirectory }: Shadow, index: string): Promise<void> {
  await copyIndex(join(gitDirectory, 'index'), index);
  for (const name of await readdir(gitDirectory)) {
    if (!name.startsWith('sharedindex.') || existsSync(join(directory, name))) continue;
    await mirror(join(gitDirectory, name), join(directory, name));
  }
}

/** The entries of the index in `gitDirectory`, and if asked, the paths in it that a pattern ignores. */
export function listIndex(
  shadow: Shadow,
  gitDirectory: string,
  withIgnored: boolean,
): Promise<[entries: string[], ignored: string[]]> {
  return withScratchIndex(shadow.options, async (options) => {
    await borrowIndex({ ...shadow, gitDirectory }, options.index);
    const list = (...flags: string[]): Promise<Raw[]> =>
      pathsFrom(['ls-files', '-z', '--cached', ...flags], options);
    const patterns = ['--exclude-standard', ...ALWAYS_IGNORED.map((each) => `--exclude=${each}`)];
    return Promise.all([list('--stage'), withIgnored ? list('--ignored', ...patterns) : []]);
  });
}

/**
 * The work tree as a commit would hold it, untracked files included, for comparing with commits.
 * `nested` are the untracked repositories, which it leaves out. Marks and checkouts use trees.ts instead.
 */
export function writeTree(shadow: Shadow): Promise<{ tree: string; nested: string[] }> {
  return withScratchIndex(shadow.options, async (options) => {
    await borrowIndex(shadow, options.index);
    // Unlike `git add`, these two never run git inside a submodule, where its config would apply.
    const list = ['ls-files', '-z', '--modified', '--others', '--exclude-standard'];
    const listed = new Set(await pathsFrom(list, options));
    const nested = [...listed].filter((path) => path.endsWith('/')).map(readable);
    // Sorted, a file leaves before a folder of its name comes.
    const paths = [...listed].filter((path) => !path.endsWith('/')).sort();
    const isLink = (path: string): boolean =>
      listed.has(path) &&
      lstatSync(under(shadow.root, path), { throwIfNoEntry: false })?.isSymbolicLink() === true;
    // Git refuses a path below a link. Adding the link replaces what was there.
    const isBelowLink = (path: Raw): boolean =>
      foldersAbove(path).some((folder) => isLink(folder.slice(0, -1)));
    await addToIndex(
      paths.filter((path) => !isBelowLink(path)),
      options,
    );
    return { tree: await treeOfIndex(options), nested };
  });
}
