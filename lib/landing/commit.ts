/** Lands a change as one commit on its branch. The branch moves only from the commit that the change was checked on. */

import { keyOf } from '../contract/vocabulary.ts';
import { withAttempt } from '../core/evolve-task.ts';
import { sinceWork } from '../core/model/gates.ts';
import { attemptOf, stagesOf, type Task } from '../core/model/task.ts';
import { endLanding, mayLand } from '../core/stages/land.ts';
import { addEvidence } from '../core/stages/record.ts';
import type { EvidenceOf } from '../core/stages/table.ts';
import { commitMessage } from '../core/text/commit.ts';
import { listed } from '../core/text/excerpt.ts';
import type { Job } from '../engine/job.ts';
import { moveBranch, recentSubjects, rememberFiles, tipOfBranch } from '../git/branches.ts';
import { filesBetween } from '../git/changes.ts';
import { withNamed } from '../git/named.ts';
import type { Repository } from '../git/repository.ts';
import { withRulesOf } from '../git/rules.ts';
import { gitText } from '../git/run.ts';
import { commitOnto } from './branch.ts';
import { requireNoSecret } from './leaks.ts';
import type { Position } from './merge-queue.ts';
import { mergedAt, type Queued } from './queueing.ts';
import { requireOnTarget } from './target.ts';

/** The task as it will be once it has landed, which is what its commit speaks of. */
const asLanded = (task: Task): Task => ({
  ...withAttempt(task, (attempt) => ({ ...attempt, change: { ...attempt.change, inTreeAt: 0 } })),
  standing: task.attempts.length - 1,
  outcome: { status: 'done', at: 0 },
});

/** Resolves to whether it counts. The task may have been cancelled or given new orders meanwhile. */
async function record(
  job: Job,
  repository: Repository,
  evidence: EvidenceOf<'land'>,
): Promise<boolean> {
  const { ref, parent, ledger } = job;
  const { onto: base = '', tree: tip = '' } = evidence;
  const files = await filesBetween(repository, parent.workspace, [base, tip]);
  const receipt = crypto.randomUUID();
  await job.record((draft) => endLanding(draft, ref, { receipt, base, tip, files, evidence }));
  return ledger.recall(parent.id, keyOf(ref.id))?.receipt === receipt;
}

/** Resolves to whether the stage is over. */
export async function tryToCommit(
  job: Job,
  repository: Repository,
  { queue, entry }: Queued,
  position: Position,
): Promise<boolean> {
  const { ref, parent, boards, task, signal } = job;
  const { branch = '' } = repository;
  const { onto, tree } = position;
  if (!boards.execute(parent.id, (draft) => mayLand(draft, ref))) return true;
  const [from, seen] = [await tipOfBranch(repository, branch), await repository.look()];
  const start = seen.head.commit;
  if (
    (from && from !== start) ||
    (await withNamed(repository.raw, seen.tree, entry.writes)) !== onto
  ) {
    queue.treeIs(seen);
    return false;
  }
  await requireNoSecret(repository, [onto, tree], { start, merges: task.merges });
  const hooked = sinceWork(attemptOf(task), 'hooks')?.evidence.message;
  const message = commitMessage(asLanded(task), await recentSubjects(repository, start), hooked);
  const {
    commits: [commit],
    leftOut,
    ignored,
  } = await withRulesOf(repository, tree, (rules) =>
    commitOnto(
      repository,
      start,
      [{ message, changes: [[onto, tree]], merges: task.merges }],
      rules,
    ),
  );
  if (leftOut.length + ignored.length > 0)
    throw new Error(
      `a commit cannot hold ${listed([...leftOut, ...ignored])}, which git ignores or a submodule has. Leave those out, or dispatch it without a branch.`,
    );
  const evidence = { commit, onto, tree, mergedByCode: mergedAt(job, repository, position) };
  await job.record((draft) => addEvidence(draft, ref, 'land', () => evidence));
  await requireOnTarget(repository, task, seen.head);
  signal.throwIfAborted();
  let hasMoved = true;
  await queue.land(entry, { tree, head: { branch, commit: commit ?? start } }, async () => {
    if (!commit) return record(job, repository, evidence);
    void rememberFiles(repository, commit, Promise.resolve(tree));
    hasMoved = await moveBranch(repository, branch, from, commit);
    if (!hasMoved || (await record(job, repository, evidence))) return hasMoved;
    // If the host is closing, the commit stays, and is found again when the task goes on.
    if (boards.held(parent.id)) await moveBranch(repository, branch, commit, from);
    return false;
  });
  return hasMoved;
}

/** If the host died between moving the branch and recording that, records it now. */
export async function finishCutOffCommit(job: Job, repository: Repository): Promise<boolean> {
  const { stages } = attemptOf(job.task);
  const latest = stagesOf(job.task, 'land').findLast(({ evidence }) => evidence.commit);
  const isOfThisWork =
    latest &&
    stages.every(({ kind, number }) => kind !== 'work' || number < latest.number) &&
    stages.includes(latest);
  const { commit } = (isOfThisWork && latest.evidence) || {};
  const tip = commit && (await tipOfBranch(repository, repository.branch ?? ''));
  if (
    !tip ||
    (await gitText(['merge-base', commit, tip], { cwd: repository.root, tolerate: [1, 128] })) !==
      commit
  )
    return false;
  await record(job, repository, latest?.evidence ?? {});
  return true;
}
