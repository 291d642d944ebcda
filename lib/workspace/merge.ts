/** Three-way merges of trees. Git does the merging, and no file on disk is touched. */

import { plainChangesBetween } from './diff.ts';
import type { GitOptions } from './git.ts';
import { git, splitZ } from './git.ts';
import { gitOnObjects } from './recent.ts';

export interface Merged {
  /** With conflict markers in the files that conflict. */
  readonly tree: string;
  /** From the repository's root. */
  readonly conflicts: readonly string[];
}

export const identity = (name: string, email: string): Record<string, string> => ({
  GIT_AUTHOR_NAME: name,
  GIT_AUTHOR_EMAIL: email,
  GIT_COMMITTER_NAME: name,
  GIT_COMMITTER_EMAIL: email,
});

const OWN_IDENTITY = identity('dsh-sisyphus', 'dsh-sisyphus@localhost');

export async function commitTree(
  raw: GitOptions,
  tree: string,
  message: string,
  parent?: string,
): Promise<string> {
  const args = [
    'commit-tree',
    '--no-gpg-sign',
    ...(parent ? ['-p', parent] : []),
    '-m',
    message,
    tree,
  ];
  return (await gitOnObjects(args, { ...raw, env: { ...OWN_IDENTITY, ...raw.env } }))
    .toString()
    .trim();
}

/** Applies the change from `base` to `theirs` on top of `ours`. */
export async function merge(
  raw: GitOptions,
  { base, ours, theirs }: Readonly<Record<'base' | 'ours' | 'theirs', string>>,
): Promise<Merged> {
  if (base === ours) return { tree: theirs, conflicts: [] };
  if (base === theirs || ours === theirs) return { tree: ours, conflicts: [] };
  // Before git 2.45, merge-tree takes only commits, and finds their base itself.
  const fork = await commitTree(raw, base, 'base');
  const sides = await Promise.all(
    [ours, theirs].map((tree) => commitTree(raw, tree, 'side', fork)),
  );
  const config = {
    ...raw.config,
    'merge.directoryRenames': 'false',
    'merge.conflictStyle': 'merge',
  };
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides];
  const [tree = '', ...conflicts] = splitZ(await git(args, { ...raw, config, tolerate: [1] }));
  return { tree, conflicts };
}

/** The labels that `merge` gives its markers, and those of a child's own `git stash pop`. */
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
  return changes.filter(({ patch }) => ANY_MARKER.test(patch)).map(({ path }) => path);
}
