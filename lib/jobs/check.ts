import type { Command } from '../core/draft.ts';
import { isInMergeQueue } from '../core/model/isolation.ts';
import { commandsOf } from '../core/model/spec.ts';
import { endCheck, isPass } from '../core/stages/check.ts';
import type { Job, Work } from '../engine/job.ts';
import { treeOf } from '../workspace/marks.ts';
import type { Ruling } from '../workspace/merge-queue.ts';
import type { Repository } from '../workspace/repository.ts';
import { changeOf, openRepository } from './checkout.ts';
import { withinBudget } from './command.ts';
import { holding } from './holds.ts';
import { checkInWorkspace } from './in-place.ts';
import { proofFor } from './proof.ts';
import type { Queued } from './queueing.ts';
import { checkedOn, checkOn, joinQueue, rejection } from './queueing.ts';

async function checkInPlace(job: Job): Promise<Command | undefined> {
  const result = await checkInWorkspace(job, job.task, commandsOf(job.task.gates));
  return result && ((draft) => endCheck(draft, job.ref, result));
}

/** A change that is to be reviewed, or is a try's, is checked outside the merge queue and holds up no other. */
async function checkAlone(job: Job, repository: Repository): Promise<Command> {
  const { base, tip } = changeOf(job.task);
  const trees = { onto: treeOf(base), tree: tip };
  const user = await repository.listIgnored();
  const checking = checkOn(job, repository, { ...trees, user });
  void proofFor(job, repository, { ...trees, user });
  const result = await checking;
  return (draft) => endCheck(draft, job.ref, result, trees);
}

/**
 * A change ahead may be what makes an old test pass, or a new one fail, and may yet drop out. So a proof
 * that claims anything counts only once those changes have landed. Without them it is run again.
 */
async function rulingToProve({ verify, proofAt }: Queued): Promise<Ruling> {
  const ruling = await verify();
  const { position, result } = ruling;
  if (position.ahead.length === 0 || !result || !isPass(result)) return ruling;
  const proven = await proofAt(position);
  const claimsNothing = proven && proven.proof !== 'proven' && !proven.tests;
  return claimsNothing ? ruling : verify(({ ahead }) => ahead.length > 0);
}

async function checkInQueue(job: Job, repository: Repository): Promise<Command> {
  const queued = joinQueue(job, repository);
  const { entry } = queued;
  const ruling = await rulingToProve(queued);
  const { position, result = { error: 'its result was lost' } } = ruling;
  return (
    rejection(job, repository, entry, ruling) ??
    ((draft) => endCheck(draft, job.ref, result, checkedOn(position, entry)))
  );
}

export const runCheck: Work = holding(async (job) => {
  const { task, signal } = job;
  const outcome = await withinBudget(job, async () =>
    task.isolated
      ? (isInMergeQueue(task) ? checkInQueue : checkAlone)(job, await openRepository(job))
      : checkInPlace(job),
  );
  // A check that was cut off proves nothing; it runs again if the task is still checking.
  return signal.aborted ? undefined : outcome;
});
