/** Snapshots hold files as they are on disk, where those under git-crypt or its like are plain text. */

import { type GitOptions, git } from './run.ts';
import { withScratchIndex } from './trees.ts';

const ENCRYPTING_FILTER = /crypt|sops|secret|agebox|^age$/i;

async function markedAmong(
  options: GitOptions,
  paths: readonly string[],
  ...flags: string[]
): Promise<string[]> {
  const input = Buffer.from(`${paths.join('\0')}\0`);
  const args = ['check-attr', '-z', ...flags, '--stdin', 'filter'];
  const fields = (await git(args, { ...options, input })).toString().split('\0');
  return fields.filter(
    (_, index) => index % 3 === 0 && ENCRYPTING_FILTER.test(fields[index + 2] ?? ''),
  );
}

/**
 * The paths that the user's attributes, or those in one of the trees, have encrypted. The rule may
 * come with a change that has not landed, or may be gone from the user's files by now.
 */
export async function encryptedAmong(
  options: GitOptions,
  trees: readonly string[],
  paths: readonly string[],
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const inTree = (tree: string): Promise<string[]> =>
    withScratchIndex(options, async (scratch) => {
      await git(['read-tree', tree], scratch);
      return markedAmong(scratch, paths, '--cached');
    });
  return new Set((await Promise.all([markedAmong(options, paths), ...trees.map(inTree)])).flat());
}
