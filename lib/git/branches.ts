/** A branch as a target: its files, whether it is checked out, and moving it without losing a commit. */

import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Target } from '../core/model/spec.ts';
import { inScope } from '../core/scope.ts';
import { BRANCH_FILES } from './head.ts';
import type { Look, Repository } from './repository.ts';
import { ignoredAt } from './rules.ts';
import { commitOf, git, gitText, splitZ } from './run.ts';
import { namesOrNone } from './snapshots/prune.ts';
import { SUBMODULE } from './snapshots/shadow.ts';
import {
  ABSENT,
  addToIndex,
  asAfter,
  differences,
  folderAt,
  setInIndex,
  treeOfIndex,
  withHistory,
  withScratchIndex,
} from './trees.ts';

const MOST_KEPT = 100;
/** Far less than a snapshot is kept for. */
const KEPT_MS = 3_600_000;

export const refOfBranch = (name: string): string => `refs/heads/${name}`;

export const tipOfBranch = ({ root: cwd }: Repository, name: string): Promise<string | undefined> =>
  commitOf(refOfBranch(name), { cwd });

/** In any worktree, also while it is being rebased or bisected there. */
export async function isCheckedOut(
  { shadow: { commonDirectory }, root: cwd }: Repository,
  name: string,
): Promise<boolean> {
  // Moving an alias would move the branch that it stands for.
  const ref =
    (await gitText(['symbolic-ref', '--quiet', refOfBranch(name)], { cwd, tolerate: [1, 128] })) ||
    refOfBranch(name);
  const linked = join(commonDirectory, 'worktrees');
  const homes = [commonDirectory, ...(await namesOrNone(linked)).map((each) => join(linked, each))];
  const isAmid = homes
    .flatMap((home) => BRANCH_FILES.map((file) => join(home, file)))
    .some((file) => existsSync(file) && [name, ref].includes(readFileSync(file, 'utf8').trim()));
  return (
    isAmid ||
    splitZ(await git(['worktree', 'list', '--porcelain', '-z'], { cwd })).includes(`branch ${ref}`)
  );
}

/** False if the branch is no longer at `from`. Undefined stands for no branch. */
export async function moveBranch(
  repository: Repository,
  name: string,
  from: string | undefined,
  to: string | undefined,
): Promise<boolean> {
  const ref = refOfBranch(name);
  try {
    await git(['update-ref', '-m', 'dsh-sisyphus', ...(to ? [ref, to] : ['-d', ref]), from ?? ''], {
      cwd: repository.root,
    });
    return true;
  } catch (error) {
    if ((await tipOfBranch(repository, name)) === from) throw error;
    return false;
  }
}

/**
 * The commit's files as git would check them out, with line endings and filters applied. Only those that differ
 * from the user's are read. A submodule keeps the files that the user has in it.
 */
async function readFiles(repository: Repository, commit: string): Promise<string> {
  const { raw, shadow, root } = repository;
  const near = repository.lastTree ?? (await repository.usersTree());
  const all = await differences(withHistory(raw, shadow), near, commit);
  const submodules = all.filter(({ after }) => after.mode === SUBMODULE).map(({ path }) => path);
  const changed = all.filter(({ path }) => !inScope(submodules, path));
  const paths = changed.filter(({ after }) => after.mode !== ABSENT).map(({ path }) => path);
  const scratch = await mkdtemp(join(shadow.directory, 'index-'));
  try {
    const files = join(scratch, 'files');
    await mkdir(files);
    const users = {
      cwd: root,
      env: { GIT_INDEX_FILE: join(scratch, 'index') },
      config: { 'core.splitIndex': 'false', 'core.sparseCheckout': 'false' },
    };
    await git(['read-tree', commit], users);
    const input = Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
    await git(['checkout-index', `--prefix=${files}/`, '-z', '--stdin'], { ...users, input });
    return await withScratchIndex(raw, async ({ index }) => {
      const folder = folderAt(raw, files, index);
      await git(['read-tree', near], folder);
      await setInIndex(changed.map(asAfter), folder);
      await addToIndex(paths, folder);
      return treeOfIndex(folder);
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

const trees = new Map<string, Promise<string>>();

export function rememberFiles(
  { key }: Repository,
  commit: string,
  tree: Promise<string>,
): Promise<string> {
  const name = `${key} ${commit}`;
  const forget = (): void => void trees.delete(name);
  trees.set(name, tree);
  tree.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
  for (const oldest of trees.keys()) if (trees.size > MOST_KEPT) trees.delete(oldest);
  return tree;
}

export const filesAt = (repository: Repository, commit: string | undefined): Promise<string> =>
  commit
    ? (trees.get(`${repository.key} ${commit}`) ??
      rememberFiles(repository, commit, readFiles(repository, commit)))
    : gitText(['mktree'], repository.raw);

/** The repository as work for this target sees it. A branch needs no lock, since it moves only from a known commit. */
export function atTarget(
  repository: Repository,
  { commitsTo: branch, startsFrom, commit: start }: Target = {},
): Repository {
  if (!branch) return repository;
  const look = async (): Promise<Look> => {
    const commit =
      (await tipOfBranch(repository, branch)) ??
      ((startsFrom && (await tipOfBranch(repository, startsFrom))) || start);
    return { tree: await filesAt(repository, commit), head: { branch, commit } };
  };
  return {
    ...repository,
    branch,
    look,
    mark: async () => (await look()).tree,
    listIgnored: async () =>
      ignoredAt(repository, (await look()).tree, await repository.listIgnored()),
    exclusively: (work) => work(look),
    get lastTree() {
      return repository.lastTree;
    },
  };
}

const SUBJECTS_READ = 20;

/** Of the latest commits, but for merges and those that a task has made. */
export async function recentSubjects(
  { root: cwd }: Repository,
  commit = 'HEAD',
): Promise<string[]> {
  const log = [
    'log',
    `-${SUBJECTS_READ}`,
    '--no-merges',
    '--no-show-signature',
    '--format=%s',
    '--invert-grep',
    '--grep=^Proof: ',
    commit,
    '--',
  ];
  return (await gitText(log, { cwd, tolerate: [128] })).split('\n').filter(Boolean);
}

/** Where a branch begins that is new here: at the one remote branch of its name, as with `git switch`, or else at HEAD. */
export async function startOfBranch(
  { root: cwd }: Repository,
  name: string,
): Promise<string | undefined> {
  const [remote, another] = (
    await gitText(['for-each-ref', '--format=%(objectname)', `refs/remotes/*/${name}`], { cwd })
  ).split('\n');
  return remote && !another ? remote : commitOf('HEAD', { cwd });
}
