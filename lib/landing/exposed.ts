/**
 * A change may stop git from ignoring the user's files, as by overwriting `.gitignore`. They stay out of
 * every snapshot all the same, until the user adds them to git.
 */

import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { ONCE_IGNORED } from '../git/snapshots/shadow.ts';
import { differences, type Folder, pathsFrom, withScratchIndex } from '../git/trees.ts';
import { type Raw, readable } from '../system/entries.ts';

const asPattern = (path: Raw): string => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`;

const isWithin = (top: Raw, path: Raw): boolean =>
  top.endsWith('/') ? path.startsWith(top) : path === top;

function listOthers({ raw }: Repository, tree: string, ...flags: string[]): Promise<Raw[]> {
  return withScratchIndex(raw, async (folder: Folder) => {
    await git(['read-tree', tree], folder);
    return pathsFrom(['ls-files', '-z', '--others', '--exclude-standard', ...flags], folder);
  });
}

/**
 * Call just before the user's tree goes from the first tree to the second, and its result just after.
 * That returns the files and folders that git no longer ignores, from the repository's root.
 */
export async function watchIgnored(
  repository: Repository,
  [before, after]: readonly [string, string],
): Promise<() => Promise<string[]>> {
  const changed = (await differences(repository.raw, before, after)).map(({ path }) => path);
  if (!changed.some((path) => /(^|\/)\.gitignore$/.test(path))) return async () => [];
  const tops = await listOthers(repository, before, '--ignored', '--directory');
  return async () => {
    const visible = await listOthers(repository, after);
    const byTop = Map.groupBy(visible, (path) => tops.find((top) => isWithin(top, path)));
    // A folder that the change has added to belongs to the project from now on, but for what was there.
    const exposed = [...byTop].flatMap(([top, files]) =>
      !top ? [] : changed.some((path) => isWithin(top, path)) ? files : [top],
    );
    // The private repository's own lists are made from the first, but not before the next job opens it.
    const lists = exposed.length > 0 ? [ONCE_IGNORED, 'info/exclude', 'raw/info/exclude'] : [];
    const patterns = `\n${exposed.map(asPattern).join('')}`;
    for (const list of lists)
      await appendFile(join(repository.shadow.directory, list), patterns, 'latin1');
    return exposed.map(readable);
  };
}
