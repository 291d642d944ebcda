/** Before a writer goes on from a newer tree: code settles the conflicts that it can, and the rest are laid out for the author. */

import { posix } from 'node:path';
import {
  isLockFile,
  isManifest,
  isMergedByLines,
  readyStores,
  relockOf,
} from '../checkout/packages/index.ts';
import { checksumsIn } from '../checkout/packages/locks.ts';
import { isInFolder } from '../checkout/packages/projects.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { LIMITS, SHOWN } from '../core/limits.ts';
import { isPass } from '../core/model/check.ts';
import { filesOf } from '../core/model/result.ts';
import { branchOf } from '../core/model/spec.ts';
import { attemptOf, type Task } from '../core/model/task.ts';
import { head, lines } from '../core/text/excerpt.ts';
import type { ConflictBrief } from '../core/text/to-child.ts';
import type { Job } from '../engine/job.ts';
import { filesBetween, fromWorkspace, toWorkspace } from '../git/changes.ts';
import { hunksOf } from '../git/conflicts.ts';
import type { Sides } from '../git/merge.ts';
import type { Repository } from '../git/repository.ts';
import { gitText } from '../git/run.ts';
import { keepBoth, mergeAndSettle, type Settled } from '../git/settle.ts';
import { partOfChange } from '../git/trees.ts';
import { runInstall } from '../verify/prepare.ts';

const MOST = { lookedBack: 100, files: 20 };

/**
 * The tree with a lock file that is made from the target's. A manager that is given conflict markers may drop
 * every pin. Undefined if it fails, or picks other versions than the task has.
 */
async function relocked(
  job: Job,
  repository: Repository,
  tree: string,
  { base, ours, theirs }: Sides,
  path: string,
): Promise<string | undefined> {
  const { raw } = repository;
  const shown = await partOfChange(raw, [tree, ours], [path]);
  const { checkout, release } = await job.checkouts.borrow(repository, 'lock');
  try {
    await checkout.show(shown, { signal: job.signal });
    await checkout.setGitState({ base: ours, shown });
    await readyStores(checkout.root, checkout);
    if (
      !isPass(
        await runInstall(job, checkout, {
          command: relockOf(path) ?? '',
          folder: posix.dirname(path),
        }),
      )
    )
      return undefined;
    const made = await partOfChange(raw, [shown, await checkout.snapshot()], [path]);
    const pinsOf = async (side: string): Promise<Set<string>> =>
      checksumsIn(
        await gitText(['cat-file', 'blob', `${side}:${path}`], { ...raw, tolerate: [128] }),
      );
    return (await pinsOf(theirs)).difference(await pinsOf(base)).isSubsetOf(await pinsOf(made))
      ? made
      : undefined;
  } finally {
    release();
  }
}

/** Only if the manifests are merged, and say what the task wanted: a mere upgrade in the lock file could get lost. */
async function withNewLocks(
  job: Job,
  repository: Repository,
  sides: Sides,
  merged: Settled,
): Promise<Settled> {
  const isSource = (file: string): boolean => isManifest(file) && !isLockFile(file);
  const locks = merged.conflicts.filter((path) => relockOf(path));
  if (locks.length === 0 || merged.conflicts.some(isSource)) return merged;
  const manifests = (
    await filesBetween(repository, repository.root, [sides.base, sides.theirs])
  ).filter(isSource);
  let result = merged;
  for (const path of locks) {
    const isAskedFor = manifests.some((file) => isInFolder(posix.parse(path).dir, file));
    const tree = isAskedFor && (await relocked(job, repository, result.tree, sides, path));
    if (tree)
      result = {
        tree,
        settled: [...result.settled, path],
        conflicts: result.conflicts.filter((each) => each !== path),
      };
  }
  return result;
}

/** A merge by code that has failed its checks is not made again. */
export async function mergeForWriter(
  job: Job,
  repository: Repository,
  sides: Sides,
): Promise<Settled> {
  const failed = attemptOf(job.task).stages.flatMap(({ outcome, evidence }) =>
    outcome === 'conflicted' && 'mergedByCode' in evidence ? (evidence.mergedByCode ?? []) : [],
  );
  const refused = fromWorkspace(repository, job.parent.workspace, failed);
  const mayTry = (path: string): boolean => isMergedByLines(path) && !refused.includes(path);
  return withNewLocks(
    job,
    repository,
    sides,
    await mergeAndSettle(repository.raw, sides, keepBoth, mayTry),
  );
}

/** The latest tasks that have changed one of the files since this one began. */
function rivalsOf({ ledger, parent, task }: Job, files: readonly string[]): Task[] {
  const since = attemptOf(task).stages[0]?.startedAt ?? task.createdAt;
  return ledger
    .history(parent.id, { limit: MOST.lookedBack, outcome: 'done' })
    .tasks.filter(
      ({ landed, commit, branch, endedAt = 0 }) =>
        (landed || commit) && branch === branchOf(task) && endedAt >= since,
    )
    .flatMap(({ id }) => ledger.recall(parent.id, keyOf(id)) ?? [])
    .filter(({ attempts }) => filesOf(attempts, 'files').some((file) => files.includes(file)))
    .slice(0, LIMITS.siblings);
}

export async function briefOn(
  job: Job,
  repository: Repository,
  { tree, conflicts }: Settled,
): Promise<ConflictBrief> {
  const local = (paths: readonly string[]): string[] =>
    toWorkspace(repository, job.parent.workspace, paths);
  const hunks = await hunksOf(
    repository.raw,
    tree,
    conflicts.filter(isMergedByLines).slice(0, MOST.files),
  );
  return {
    hunks: head(
      lines(...hunks.map(({ path, line, text }) => `${local([path])}:${line}\n${text}`)),
      SHOWN.hunks,
    ),
    rivals: rivalsOf(job, local(conflicts)),
  };
}
