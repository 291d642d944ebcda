/** Where the user's git stands: its branch, and any operation that is under way. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Target } from '../core/model/spec.ts';
import { hasCode, type Raw, readable, signatureAt, under } from '../system/entries.ts';
import { contentsOf } from '../system/write-whole.ts';
import { forEachRef } from './recent.ts';
import { commitOf, git, gitText, splitZ } from './run.ts';
import { gitDirectoryOf } from './snapshots/forced.ts';
import { foldersAbove, type Shadow } from './snapshots/shadow.ts';

export interface Head {
  /** Absent if HEAD is detached. During a rebase or a bisection, the branch that it will return to. */
  readonly branch?: string;
  readonly commit?: string;
  /** Such as `rebase`. Aborting it would erase whatever had landed meanwhile. */
  readonly operation?: string;
}

/** Each file that git keeps for as long as an operation lasts. */
const OPERATIONS = {
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_START: 'bisect',
  'index.lock': 'index.lock',
};
export const BRANCH_FILES = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'];
const BRANCHES = 'refs/heads/';

/** Editors run `git status` all the time, which holds the index for a moment. */
const INDEX_LOCK = { looks: 20, pauseMs: 50 };

export const operationIn = (gitDirectory: string): string | undefined =>
  Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitDirectory, file)))?.[1];

/** An operation that is under way in a submodule, or a nested repository, that holds one of the files. */
export function operationAmong(
  root: string,
  paths: readonly Raw[],
): { operation: string; within: string } | undefined {
  for (const within of new Set(paths.flatMap(foldersAbove).filter(Boolean).map(readable))) {
    const operation = operationWithin(join(root, within));
    if (operation) return { operation, within };
  }
  return undefined;
}

export function operationWithin(folder: string): string | undefined {
  const gitDirectory = gitDirectoryOf(folder);
  return gitDirectory && operationIn(gitDirectory);
}

/** Changes when the user switches branch, or git begins or ends an operation. */
export const signatureOfHead = ({ gitDirectory }: Shadow): string =>
  ['HEAD', 'reftable/tables.list', 'rebase-merge', 'MERGE_HEAD']
    .map((file) => signatureAt(gitDirectory, file))
    .join();

function branchToReturnTo(gitDirectory: string): string | undefined {
  const file = BRANCH_FILES.map((name) => join(gitDirectory, name)).find(existsSync);
  const name = file && readFileSync(file, 'utf8').trim();
  return name && !/^(detached HEAD|[0-9a-f]{40,})$/.test(name) ? name : undefined;
}

interface Position {
  readonly ref: string;
  readonly commit?: string;
  readonly hasUnmerged: boolean;
}

/** Undefined if it is packed, as `git gc` may do at any moment. */
function looseRef(directory: string, ref: Raw): string | undefined {
  try {
    return readFileSync(under(directory, ref), 'latin1');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}

const positions = new Map<string, { sources: string; position: Position }>();

/** The files of git's that a position is read from. Undefined for a branch that stands for another. */
function sourcesOfPosition({ gitDirectory, commonDirectory }: Shadow): string | undefined {
  const head = contentsOf(join(gitDirectory, 'HEAD'));
  const file = /^ref: (.*)/.exec(head)?.[1] ?? '';
  const branch = looseRef(commonDirectory, file);
  if (branch?.startsWith('ref:')) return undefined;
  const tables = [gitDirectory, commonDirectory].map((each) =>
    contentsOf(join(each, 'reftable/tables.list')),
  );
  const others = [signatureAt(commonDirectory, 'packed-refs'), signatureAt(gitDirectory, 'index')];
  return JSON.stringify([head, branch, tables, others]);
}

/** A task needs this some seven times, so git is asked again only once its files have changed. */
export async function positionOf(shadow: Shadow): Promise<Position> {
  const { root: cwd, gitDirectory } = shadow;
  const [sources, known] = [sourcesOfPosition(shadow), positions.get(gitDirectory)];
  if (known && known.sources === sources) return known.position;
  const [ref, commit, unmerged] = await Promise.all([
    gitText(['symbolic-ref', '--quiet', 'HEAD'], { cwd, tolerate: [1] }),
    commitOf('HEAD', { cwd }),
    // A `stash pop` or a `merge --squash` that conflicts leaves no file of its own.
    git(['ls-files', '--unmerged'], { cwd }),
  ]);
  const position = { ref, commit, hasUnmerged: unmerged.length > 0 };
  if (sources && sources === sourcesOfPosition(shadow))
    positions.set(gitDirectory, { sources, position });
  return position;
}

export async function headOf(shadow: Shadow): Promise<Head> {
  const { gitDirectory } = shadow;
  for (let look = 0; look < INDEX_LOCK.looks && operationIn(gitDirectory) === 'index.lock'; look++)
    await delay(INDEX_LOCK.pauseMs);
  const operation = operationIn(gitDirectory);
  const { ref, commit, hasUnmerged } = await positionOf(shadow);
  return {
    branch: (ref || branchToReturnTo(gitDirectory))?.replace(BRANCHES, ''),
    commit,
    operation: operation ?? (hasUnmerged ? 'unmerged files' : undefined),
  };
}

/** The target of work that is ordered now. */
export async function targetAt(shadow: Shadow): Promise<Target> {
  const head = await headOf(shadow);
  if (!head.commit) return head;
  const options = ['--format=%(refname)', `--contains=${head.commit}`];
  const others = String(await forEachRef(shadow, options, [BRANCHES]))
    .split('\n')
    .map((ref) => ref.slice(BRANCHES.length))
    .filter((name) => name !== '' && name !== head.branch);
  return { ...head, others: others.length > 0 ? others : undefined };
}

/** False too if one of them has been pruned. */
async function isAncestor(cwd: string, older: string, newer: string): Promise<boolean> {
  return (await gitText(['merge-base', older, newer], { cwd, tolerate: [1, 128] })) === older;
}

/** Oldest first, as far as git still tells. */
async function reflogOf(cwd: string, ref: string): Promise<{ commit: string; subject: string }[]> {
  const list = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', ref, '--'];
  return [...(await gitText(list, { cwd })).matchAll(/^(\w+) (.*)$/gm)]
    .map(([, commit = '', subject = '']) => ({ commit, subject }))
    .reverse();
}

/** The branch that the user left when they made this one at `start`. */
async function originOf(cwd: string, branch: string, start: string): Promise<string | undefined> {
  const first = (await reflogOf(cwd, 'HEAD')).find(
    ({ commit, subject }) => commit === start && subject.endsWith(` to ${branch}`),
  );
  return /^checkout: moving from (\S+)/.exec(first?.subject ?? '')?.[1];
}

/**
 * The last commit to which git has taken the files, as HEAD went from one place to the other. A new commit
 * takes them nowhere, nor does a rebase that picks such a commit again.
 */
export async function switchedTo(
  { root: cwd }: Shadow,
  before: Head,
  after: Head,
): Promise<string | undefined> {
  if (!before.commit || !after.commit || before.commit === after.commit) return undefined;
  const log = await reflogOf(cwd, 'HEAD');
  const start = log.findLastIndex(({ commit }) => commit === before.commit);
  if (start < 0) return after.commit;
  const moves = log
    .slice(start + 1)
    .filter(({ commit }, index) => commit !== log[start + index]?.commit);
  const isNew = (subject: string): boolean => /^(commit|revert|cherry-pick|am)\b/.test(subject);
  const titleIn = (subject: string): string => subject.slice(subject.indexOf(': '));
  const own = new Set(
    moves
      .map(({ subject }) => subject)
      .filter(isNew)
      .map(titleIn),
  );
  return moves.findLast(({ subject }) => !own.has(titleIn(subject)))?.commit;
}

/** The files of the latest stash. */
export async function stashedFiles({ root: cwd }: Shadow): Promise<string[]> {
  const list = ['stash', 'show', '--include-untracked', '--name-only', '--no-renames', '-z'];
  return splitZ(await git(list, { cwd, tolerate: [1] }));
}

export async function hasStashedSince({ root: cwd }: Shadow, time: number): Promise<boolean> {
  const list = ['for-each-ref', '--format=%(committerdate:unix)', 'refs/stash'];
  return Number(await gitText(list, { cwd })) >= Math.floor(time / 1000);
}

/** A branch that was made from the target since the work was ordered counts as the same. */
export async function isOnTarget(
  { root: cwd }: Shadow,
  target: Target,
  { branch, commit }: Head,
): Promise<boolean> {
  if (branch !== undefined && branch === target.branch) return true;
  if (!target.commit) return branch !== undefined && !commit;
  const isElsewhere = branch ? target.others?.includes(branch) : target.branch !== undefined;
  if (!commit || isElsewhere) return false;
  const tip = target.branch && (await commitOf(BRANCHES + target.branch, { cwd }));
  const log = branch ? await reflogOf(cwd, BRANCHES + branch) : [];
  const renaming = `renamed ${BRANCHES}${target.branch} to`;
  if (!tip && log.some(({ subject }) => subject.includes(renaming))) return true;
  // HEAD was detached, or the branch is gone.
  if (!tip || !branch) return isAncestor(cwd, target.commit, commit);
  const start = log[0]?.commit ?? commit;
  // Another branch may stand at the same commit.
  const named = /Created from (?!HEAD$)(.*)/.exec(log[0]?.subject ?? '')?.[1];
  if (target.others?.includes(named ?? (await originOf(cwd, branch, start)) ?? '')) return false;
  return (
    start === tip ||
    start === target.commit ||
    ((await isAncestor(cwd, target.commit, start)) && isAncestor(cwd, start, tip))
  );
}
