/** Three-way merges of trees. Git does the merging, and no file on disk is touched. */

import { gitOnObjects } from './recent.ts';
import { type GitOptions, git, NO_FILE, splitZ } from './run.ts';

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

export const OWN_IDENTITY = identity('dsh-sisyphus', 'dsh-sisyphus@localhost');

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

/** A merge driver of the user's, such as `ours`, could drop one side and report no conflict. */
const NO_USER_CONFIG = {
  GIT_CONFIG_GLOBAL: NO_FILE,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: '0',
  GIT_CONFIG_PARAMETERS: '',
};

export type Sides = Readonly<Record<'base' | 'ours' | 'theirs', string>>;

/** Applies the change from `base` to `theirs` on top of `ours`. */
export async function merge(
  raw: GitOptions,
  { base, ours, theirs }: Sides,
  style: 'merge' | 'diff3' = 'merge',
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
    'merge.conflictStyle': style,
  };
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides];
  const options = { ...raw, config, env: { ...raw.env, ...NO_USER_CONFIG }, tolerate: [1] };
  const [tree = '', ...conflicts] = splitZ(await git(args, options));
  return { tree, conflicts };
}
