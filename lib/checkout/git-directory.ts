/**
 * The `.git` of a checkout, which is there for the child and its checks. It borrows the user's history,
 * and has an index, a stash and branches of its own. HEAD holds the files as the task found them, so
 * `git diff` shows the child's own change, and `git stash` takes away nothing else.
 */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { markUnmerged } from '../git/conflicts.ts';
import { positionOf } from '../git/head.ts';
import { readMark } from '../git/marks.ts';
import type { Sides } from '../git/merge.ts';
import { commitTree } from '../git/merge.ts';
import { forEachRef, gitOnObjects } from '../git/recent.ts';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { trackNames } from '../git/tracking.ts';
import {
  copyIndex,
  differences,
  type Folder,
  pathsFrom,
  RAW_ATTRIBUTES,
  skipInIndex,
  withHistory,
  withoutHistory,
  withScratchIndex,
} from '../git/trees.ts';
import {
  entryAt,
  makeFolder,
  namesIn,
  parentOf,
  type Raw,
  removeAll,
  toRaw,
  under,
} from '../system/entries.ts';
import { pace } from '../system/pace.ts';
import { isAllowed, physicalPath } from '../system/paths.ts';
import { copyEntry } from '../system/relocate.ts';
import { addHooks, type Hook } from './hooks.ts';
import { PYENV_HOOK, PYTHON_FOLDER, SITE_CUSTOMIZE } from './python.ts';

const USERS_SETTINGS = 'user.config';
const CONFIG = `[include]
\tpath = ${USERS_SETTINGS}
[core]
\tbare = false
\tautocrlf = false
\tfsmonitor = false
\tlongpaths = true
[user]
\tname = dsh-sisyphus
\temail = dsh-sisyphus@localhost
[commit]
\tgpgSign = false
[gc]
\tauto = 0
`;

export const BORROWED = 'borrowed';
/** Where commands in the checkout keep their caches. */
export const CACHE_FOLDER = 'cache';
const OF_CHANGE = 'refs/heads/sisyphus-change';
const OBJECT_FOLDER = /^([0-9a-f]{2}|pack)$/;

/** The host's sandbox may hide the temporary folder, and with it any objects that lie there. */
const isHidden = (path: string): boolean =>
  ['/tmp', tmpdir()].some((folder) => isAllowed(physicalPath(folder, folder), ['.'], path));

/** Objects never change, so only those that are missing are copied. */
async function copyObjects(from: string, gitDirectory: string): Promise<void> {
  for (const folder of namesIn(from, '').filter((name) => OBJECT_FOLDER.test(name))) {
    if (!makeFolder(gitDirectory, `${BORROWED}/${folder}`)) continue;
    const present = new Set(namesIn(gitDirectory, `${BORROWED}/${folder}`));
    for (const name of namesIn(from, folder)) {
      await pace();
      const path = `${folder}/${name}`;
      const entry = present.has(name) || name.startsWith('tmp') ? undefined : entryAt(from, path);
      if (entry?.isFile())
        await copyEntry({ from, to: gitDirectory }, path, entry, `${BORROWED}/${path}`);
    }
  }
}

/** A child may have put a link anywhere in here, and this runs outside its sandbox. */
async function put(gitDirectory: string, path: string, content: string | Buffer): Promise<void> {
  if (!makeFolder(gitDirectory, parentOf(path))) return;
  await removeAll(gitDirectory, path);
  writeFileSync(under(gitDirectory, path), content, { flag: 'wx' });
}

export async function copyRefs(
  { shadow }: Repository,
  gitDirectory: string,
  kinds: readonly string[],
): Promise<void> {
  const refs = await forEachRef(shadow, ['--format=%(objectname) %(refname)'], kinds);
  await put(gitDirectory, 'packed-refs', refs);
}

async function create(repository: Repository, gitDirectory: string): Promise<void> {
  const { shadow, raw } = repository;
  await copyRefs(repository, gitDirectory, ['refs/heads', 'refs/remotes', 'refs/tags']);
  const inherited = ['core.filemode', 'core.symlinks', 'core.ignorecase']
    .filter((key) => raw.config?.[key] === 'true' || raw.config?.[key] === 'false')
    .map((key) => `\t${key.slice('core.'.length)} = ${raw.config?.[key]}\n`);
  const read = (path: string): Buffer => readFileSync(join(shadow.directory, path));
  const formatLines = read('config')
    .toString()
    .replace(/^\s*sharedrepository.*$/im, '');
  makeFolder(gitDirectory, 'refs/heads');
  await put(gitDirectory, 'config', `${formatLines}\n${CONFIG}[core]\n${inherited.join('')}`);
  await put(gitDirectory, 'info/attributes', RAW_ATTRIBUTES.replace(' !diff', ''));
  await put(gitDirectory, 'info/exclude', read('raw/info/exclude'));
  await put(gitDirectory, `${PYTHON_FOLDER}/sitecustomize.py`, SITE_CUSTOMIZE);
  await put(gitDirectory, `${PYTHON_FOLDER}/exec/no-rehash.bash`, PYENV_HOOK);
  if (existsSync(join(shadow.directory, 'shallow')))
    await put(gitDirectory, 'shallow', read('shallow'));
}

/** What an install or `setup` has set overrides the user's settings. */
export async function addHooksAndSettings(
  repository: Repository,
  checkoutRoot: string,
  hooks: readonly Hook[],
): Promise<void> {
  if (!makeFolder(checkoutRoot, '.git')) return;
  const gitDirectory = join(checkoutRoot, '.git');
  await put(gitDirectory, USERS_SETTINGS, repository.shadow.settings);
  addHooks(repository, gitDirectory, hooks);
}

/** A test may need a branch to be checked out. Empty if the user's HEAD is detached. */
const refOf = async ({ branch, shadow }: Repository): Promise<string> =>
  branch ? `refs/heads/${branch}` : (await positionOf(shadow)).ref;

/** As adjustments, these hold for the last command. See held-changes.ts. */
export const HELD_AS = ['staged', 'on a branch'] as const;

export interface GitState {
  /** The mark that HEAD is to hold. */
  readonly base: string;
  /** The tree that the checkout's files hold. */
  readonly shown: string;
  /** Git is to list the files of `shown`, and not those of `base`. */
  readonly isForCheck?: boolean;
  /** HEAD is the mark's commit itself, even if the files had edits. */
  readonly isAtCommit?: boolean;
  /** How git is to hold what `shown` changes, if not as edits. */
  readonly heldAs?: (typeof HELD_AS)[number];
  /** A merge that conflicts. `theirs` is the task's own version, which becomes ORIG_HEAD. */
  readonly unmerged?: { readonly sides: Sides; readonly paths: readonly string[] };
}

/** Creates the `.git` if there is none. In one that exists, the child's commits and stash stay. */
export async function setGitState(
  repository: Repository,
  folder: Folder,
  { base, shown, isForCheck, isAtCommit, heldAs, unmerged }: GitState,
  standIns: readonly Raw[],
): Promise<void> {
  const { shadow, raw } = repository;
  const gitDirectory = join(folder.cwd, '.git');
  if (!entryAt(gitDirectory, '')?.isDirectory()) await removeAll(gitDirectory);
  makeFolder(folder.cwd, '.git');
  const { tree, commit } = readMark(base);
  const [head, ref] = await Promise.all([
    (isAtCommit && commit) || commitHolding(repository, tree, commit),
    refOf(repository),
    existsSync(join(gitDirectory, 'config')) || create(repository, gitDirectory),
  ]);
  if (unmerged)
    await put(
      gitDirectory,
      'ORIG_HEAD',
      `${await commitTree(raw, unmerged.sides.theirs, 'Your version', head)}\n`,
    );
  const current = heldAs === 'on a branch' ? OF_CHANGE : ref;
  if (current === OF_CHANGE)
    await put(gitDirectory, current, `${await commitTree(raw, shown, 'The change', head)}\n`);
  const [snapshots, history] = [
    join(shadow.directory, 'objects'),
    join(shadow.commonDirectory, 'objects'),
  ];
  const copied = [snapshots, history].filter(isHidden);
  for (const source of copied) await copyObjects(source, gitDirectory);
  const alternates = new Set(
    [snapshots, history].map((path) => (copied.includes(path) ? `../${BORROWED}` : path)),
  );
  await put(gitDirectory, 'objects/info/alternates', `${[...alternates].join('\n')}\n`);
  if (ref) await put(gitDirectory, toRaw(ref), `${head}\n`);
  await put(gitDirectory, 'HEAD', current ? `ref: ${current}\n` : `${head}\n`);
  await withScratchIndex(folder, async (scratch) => {
    await copyIndex(folder.index, scratch.index);
    if (shown !== tree && !heldAs) await git(['read-tree', '--reset', '-i', tree], scratch);
    if (isForCheck && !heldAs) await trackNames(await differences(raw, tree, shown), scratch);
    // Or the child's git would show these links as changed, and put back targets that lead nowhere.
    const held = new Set(standIns.length > 0 ? await pathsFrom(['ls-files', '-z'], scratch) : []);
    await skipInIndex(
      standIns.filter((path) => held.has(path)),
      scratch,
    );
    if (unmerged) await markUnmerged(scratch, unmerged.sides, unmerged.paths);
    await removeAll(gitDirectory, 'index');
    await copyIndex(scratch.index, join(gitDirectory, 'index'));
  });
}

/** Copies a commit of the user's, whose `git gc` may drop it. Returns its tree, unless it is gone already. */
async function keepCommit(
  { raw, shadow }: Repository,
  commit: string,
): Promise<string | undefined> {
  const read = ['cat-file', 'commit', commit];
  const input = await gitOnObjects(read, { ...withHistory(raw, shadow), tolerate: [128] });
  if (input.length === 0) return undefined;
  const copy = join(shadow.directory, 'objects', commit.slice(0, 2), commit.slice(2));
  const write = ['hash-object', '-w', '-t', 'commit', '--literally', '--stdin'];
  if (!existsSync(copy)) await git(write, { ...withoutHistory(raw), input });
  return /^tree (\w+)/.exec(input.toString())?.[1];
}

async function commitHolding(
  repository: Repository,
  tree: string,
  commit?: string,
): Promise<string> {
  const committed = commit && (await keepCommit(repository, commit));
  if (commit && committed === tree) return commit;
  const message = 'Uncommitted changes in the workspace';
  return commitTree(repository.raw, tree, message, committed && commit);
}
