/** A test may go by `git ls-files`, which must name the files that a change leaves, as it will once that is committed. */

import { git } from './run.ts';
import { ABSENT, type Difference, dropFromIndex, type Folder } from './trees.ts';

/** Git matches each file against each of the paths. */
const PATHS_AT_ONCE = 2_000;

export const changesNames = ({ before, after }: Difference): boolean =>
  before.mode === ABSENT || after.mode === ABSENT;

/** New files are only announced, so `git diff` shows them with the edits. They must be in the folder. */
export async function trackNames(changed: readonly Difference[], folder: Folder): Promise<void> {
  const pathsLacking = (side: 'before' | 'after'): string[] =>
    changed.flatMap((each) => (each[side].mode === ABSENT ? each.path : []));
  await dropFromIndex(pathsLacking('after'), folder);
  const added = pathsLacking('before');
  const options = [
    '--intent-to-add',
    '--force',
    '--sparse',
    '--pathspec-file-nul',
    '--pathspec-from-file=-',
  ];
  for (let at = 0; at < added.length; at += PATHS_AT_ONCE) {
    const input = Buffer.from(added.slice(at, at + PATHS_AT_ONCE).join('\0'), 'latin1');
    await git(['add', ...options], { ...folder, input });
  }
}
