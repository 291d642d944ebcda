/** The `prove` stage. Its job starts with the check, so that the runs of both go side by side. */

import { isDeepStrictEqual } from 'node:util';
import { sinceWork } from '../../core/model/gates.ts';
import { isInMergeQueue } from '../../core/model/isolation.ts';
import { changeOf } from '../../core/model/result.ts';
import { attemptOf, isAt, type Task } from '../../core/model/task.ts';
import { endStage } from '../../core/stages/flow.ts';
import { endProof, type Proven } from '../../core/stages/prove.ts';
import type { EvidenceOf } from '../../core/stages/table.ts';
import type { Job, Work } from '../../engine/job.ts';
import { openRepository } from '../../engine/site.ts';
import { untilTask, whileTask } from '../../engine/watch.ts';
import { treeOf } from '../../git/marks.ts';
import type { Repository } from '../../git/repository.ts';
import { joinQueue } from '../../landing/queueing.ts';
import { type CheckedTrees, prove } from './prove.ts';

/** What the check is running on, or has passed on. A pass from ledger format 2 may name no tree. */
function checkedTreesOf(task: Task): CheckedTrees | undefined {
  const { outcome, evidence = {} } = sinceWork(attemptOf(task), 'check') ?? {};
  if (!outcome && !evidence.tree) return undefined;
  const { base, tip } = changeOf(task);
  return { onto: evidence.onto ?? treeOf(base), tree: evidence.tree ?? tip };
}

/** Proves each tree that the check runs on, and returns the proof of the one on which it passes. */
async function proofOfPass(job: Job, repository: Repository): Promise<Proven> {
  for (;;) {
    const trees = await untilTask(job, checkedTreesOf);
    const isCurrent = (task: Task): boolean => isDeepStrictEqual(checkedTreesOf(task), trees);
    const signal = AbortSignal.any([
      job.signal,
      whileTask(job, (task) => isCurrent(task) && !job.signal.aborted),
    ]);
    const passing = (): Promise<EvidenceOf<'check'>> =>
      untilTask(
        { ...job, signal },
        (task) =>
          (isAt(task, job.ref) && sinceWork(attemptOf(task), 'check')?.evidence) || undefined,
      );
    // One that fails has not looked for lost tests either, so it fails the task, unless it is outdated.
    const proven = prove({ ...job, signal }, repository, trees, passing);
    await Promise.allSettled([proven]);
    await untilTask(job, (task) => isAt(task, job.ref) || !isCurrent(task));
    if (!signal.aborted) return proven;
    job.signal.throwIfAborted();
  }
}

export const proveChange: Work = async (job) => {
  const repository = await openRepository(job);
  const proven = await proofOfPass(job, repository);
  // A change ahead may be what makes an old test pass, or a new one fail, and may yet drop out. So a
  // proof that claims anything counts only once those changes have landed.
  if (isInMergeQueue(job.task) && (proven.proof === 'proven' || proven.tests)) {
    const { position, isUnchecked } = await joinQueue(job, repository).verify();
    if (isUnchecked || position.conflicts.length > 0)
      return (draft) => endStage(draft, job.ref, { kind: 'prove', outcome: 'moved' });
  }
  return (draft) => endProof(draft, job.ref, proven);
};
