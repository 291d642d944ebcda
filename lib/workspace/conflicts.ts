/** How a conflict is put before its author, and how it is told to be resolved. */

import { plainChangesBetween } from './diff.ts';
import { readable, toRaw } from './entries.ts';
import type { GitOptions } from './git.ts';
import { git, gitText, splitZ } from './git.ts';
import type { Merged } from './merge.ts';
import { differences, pathsFrom, withEntries } from './trees.ts';

/** Where a file meets a folder or a link of the same name, git renames one side like this. */
export const SET_ASIDE = /~[0-9a-f]{40,64}(_\d+)?$/;

const CHOICE = `<<<<<<< Both sides changed this file, and it cannot be merged by lines.
Take the others' version: git checkout HEAD -- FILE
=======
Take yours: git checkout ORIG_HEAD -- FILE
>>>>>>> Or write it anew, or delete it.
`;

const idOfChoice = (raw: GitOptions): Promise<string> =>
  gitText(['hash-object', '-w', '--stdin'], { ...raw, input: Buffer.from(CHOICE) });

/**
 * For a binary or a deleted file git leaves one side and no markers, so doing nothing would pass for
 * resolving it. Returns the tree with a note in the place of each such file.
 */
export async function withChoices(
  raw: GitOptions,
  { tree, conflicts }: Merged,
  sides: readonly [string, string],
): Promise<string> {
  if (conflicts.length === 0) return tree;
  const [ours, theirs] = await Promise.all(
    sides.map(
      async (side) => new Set((await differences(raw, side, tree)).map(({ path }) => path)),
    ),
  );
  const present = new Set(await pathsFrom(['ls-tree', '-r', '-z', '--name-only', tree], raw));
  const unmarked = conflicts
    .map(toRaw)
    .filter((path) => present.has(path) && !(ours?.has(path) && theirs?.has(path)));
  if (unmarked.length === 0) return tree;
  const id = await idOfChoice(raw);
  return withEntries(
    raw,
    tree,
    unmarked.map((path) => ({ path, id, mode: '100644' })),
  );
}

async function undecided(raw: GitOptions, trees: readonly [string, string]): Promise<string[]> {
  const id = await idOfChoice(raw);
  const changed = await differences(raw, ...trees);
  return changed.filter(({ after }) => after.id === id).map(({ path }) => readable(path));
}

/** The labels that a merge gives its markers, and those of a child's own `git stash pop`. */
const LABELLED_MARKER = '^(<{7,}|>{7,}) ([0-9a-f]{40}|Updated upstream|Stashed changes)';
const ANY_MARKER = /^\+(<{7,}( |$)|>{7,}( |$)|={7}$)/m;

/**
 * The files in which a change adds conflict markers. In a file that was not in conflict, only git's
 * own labels count, since a test of a merge tool may hold markers on purpose.
 */
export async function filesWithMarkers(
  raw: GitOptions,
  trees: readonly [string, string],
  conflicted: readonly string[],
): Promise<string[]> {
  const search = ['diff-tree', '-r', '-z', '--name-only', `-G${LABELLED_MARKER}`, ...trees];
  const suspects = [...splitZ(await git(search, raw)), ...conflicted];
  const changes = await plainChangesBetween(raw, trees, suspects);
  const marked = changes.filter(({ patch }) => ANY_MARKER.test(patch)).map(({ path }) => path);
  return [...new Set([...marked, ...(conflicted.length > 0 ? await undecided(raw, trees) : [])])];
}
