/** Snapshots of the user's own files. Their index is only read, and only for its ignored entries. */

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { inScope } from '../core/scope.ts';
import type { Raw } from './entries.ts';
import { isRealFolder, parentOf, stampAt, toRaw } from './entries.ts';
import type { GitOptions } from './git.ts';
import type { Shadow } from './shadow.ts';
import { copyIndex, forcedFiles } from './shadow.ts';
import type { Folder } from './trees.ts';
import {
  ALWAYS_IGNORED,
  addToIndex,
  dropFromIndex,
  folderAt,
  pathsFrom,
  treeOfIndex,
  updateIndex,
  withScratchIndex,
} from './trees.ts';

export class UserTree {
  /** What the index's ignored entries were last brought in line with. */
  #rules?: string;

  /** The tree of the files as they are now, untracked ones included. Call with the tree locked. */
  snapshot(shadow: Shadow, raw: GitOptions, within: string): Promise<string> {
    // On a copy of the index, so that a crash leaves neither a lock nor half an update behind.
    return withScratchIndex(raw, async (folder) => {
      const { index } = userFolder(shadow, raw, within);
      const isFirst = !existsSync(index);
      await copyIndex(index, folder.index);
      const copied = stampAt(folder.index, '');
      const seen = await updateIndex(folder, { within });
      const rules = [
        stampAt(shadow.gitDirectory, 'index'),
        stampAt(shadow.commonDirectory, 'info/exclude'),
        within,
      ].join();
      if (isFirst || rules !== this.#rules || seen.some((path) => path.endsWith('.gitignore')))
        await followIgnoreRules(shadow, folder, within);
      const tree = await treeOfIndex(folder);
      if (stampAt(folder.index, '') !== copied) await rename(folder.index, index);
      this.#rules = rules;
      return tree;
    });
  }
}

export function userFolder({ directory, root }: Shadow, raw: GitOptions, within: string): Folder {
  const name = createHash('sha256').update(within).digest('hex').slice(0, 12);
  return folderAt(raw, root, join(directory, 'raw', `${KEPT_INDEX}${name}`));
}

/** How the names of the indexes that outlive a snapshot begin. */
export const KEPT_INDEX = 'tree-index-';

/** An ignored file belongs in a snapshot if, and only if, the user has added it to git. */
async function followIgnoreRules(shadow: Shadow, folder: Folder, within: string): Promise<void> {
  const [forced, held] = await Promise.all([
    forcedFiles(shadow, ALWAYS_IGNORED),
    pathsFrom(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], folder),
  ]);
  const [isForced, isHeld] = [new Set(forced), new Set(held)];
  const isMissing = (path: Raw): boolean =>
    !isHeld.has(path) &&
    inScope([toRaw(within)], path) &&
    isRealFolder(shadow.root, parentOf(path));
  await dropFromIndex(
    held.filter((path) => !isForced.has(path)),
    folder,
  );
  await addToIndex(forced.filter(isMissing), folder);
}
