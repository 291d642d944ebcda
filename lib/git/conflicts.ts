/** How a conflict is put before its author, and how it is told to be resolved. */

import type { Raw } from '../system/entries.ts';
import { readable, toRaw } from '../system/entries.ts';
import { plainChangesBetween } from './diff.ts';
import type { Merged, Sides } from './merge.ts';
import { type GitOptions, git, splitZ } from './run.ts';
import { storeBlob } from './texts.ts';
import { ABSENT, differences, pathsInTree, withEntries } from './trees.ts';

/** Where a file meets a folder or a link of the same name, git renames one side like this. */
export const SET_ASIDE = /~[0-9a-f]{40,64}(_\d+)?$/;

const CHOICE = `<<<<<<< Both sides changed this file, and it cannot be merged by lines.
Take the others' version: git checkout HEAD -- FILE
=======
Take yours: git checkout ORIG_HEAD -- FILE
>>>>>>> Or write it anew, or delete it.
`;

const idOfChoice = (raw: GitOptions): Promise<string> => storeBlob(raw, Buffer.from(CHOICE));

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
  const present = new Set(await pathsInTree(raw, tree));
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

const MARKED = /^<{7} [0-9a-f]{40}.*?^>{7} [0-9a-f]{40}[^\n]*/gms;
const LINES_AROUND = 3;

/** Each conflict of these files in `tree`, with the lines around it. */
export async function hunksOf(
  raw: GitOptions,
  tree: string,
  paths: readonly string[],
): Promise<{ path: string; line: number; text: string }[]> {
  const hunks: { path: string; line: number; text: string }[] = [];
  for (const path of paths) {
    const text = (
      await git(['cat-file', 'blob', `${tree}:${path}`], { ...raw, tolerate: [128] })
    ).toString();
    const all = text.split('\n');
    let [line, offset] = [0, 0];
    for (const { 0: hunk, index } of text.matchAll(MARKED)) {
      line += text.slice(offset, index).split('\n').length - 1;
      offset = index;
      const start = Math.max(0, line - LINES_AROUND);
      hunks.push({
        path,
        line: start + 1,
        text: all.slice(start, line + hunk.split('\n').length + LINES_AROUND).join('\n'),
      });
    }
  }
  return hunks;
}

/** Puts the three versions of each file into an index, so that `git status` shows it as unmerged. */
export async function markUnmerged(
  index: GitOptions,
  { base, ours, theirs }: Sides,
  paths: readonly string[],
): Promise<void> {
  const wanted = new Set(paths.map(toRaw));
  const records = new Map<Raw, string[]>();
  for (const [side, tree] of [ours, theirs].entries())
    for (const { path, before, after } of await differences(index, base, tree)) {
      if (!wanted.has(path)) continue;
      const at = ({ mode, id }: typeof before, stage: number): string[] =>
        mode === ABSENT ? [] : [`${mode} ${id} ${stage}\t${path}`];
      const first = [`0 ${'0'.repeat(before.id.length)} 0\t${path}`, ...at(before, 1)];
      records.set(path, [...(records.get(path) ?? first), ...at(after, side + 2)]);
    }
  const input = Buffer.from(
    [...records.values()]
      .flat()
      .map((record) => `${record}\0`)
      .join(''),
    'latin1',
  );
  await git(['update-index', '-z', '--index-info'], { ...index, input });
}
