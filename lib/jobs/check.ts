import type { Command } from '../core/draft.ts';
import { isInMergeQueue } from '../core/model/isolation.ts';
import { commandsOf } from '../core/model/spec.ts';
import { endCheck, isPass } from '../core/stages/check.ts';
import type { Job, Work } from '../engine/job.ts';
import { treeOf } from '../workspace/marks.ts';
import type { Ruling } from '../workspace/merge-queue.ts';
import { checkInCheckout } from './check-runs.ts';
import type { OpenCheckout } from './checkout.ts';
import { changeOf, inCheckout } from './checkout.ts';
import { firstFailure, runSealed, withinBudget } from './command.ts';
import { proofFor } from './proof.ts';
import type { Queued } from './queueing.ts';
import { checkedOn, joinQueue, rejection } from './queueing.ts';
import { workspaceSite } from './site.ts';

async function checkInPlace(job: Job): Promise<Command | undefined> {
  const site = workspaceSite(job.parent);
  const result = await firstFailure(commandsOf(job.task.gates), (command) =>
    runSealed(job, site, command, job.signal),
  );
  return result && ((draft) => endCheck(draft, job.ref, result));
}

/** A change that is to be reviewed, or is a try's, is checked outside the merge queue and holds up no other. */
async function checkAlone(job: Job, open: OpenCheckout): Promise<Command | undefined> {
  const { base, tip: tree } = changeOf(open);
  const user = await open.repository.listIgnored();
  await open.checkout.show(tree, job.signal, [], user);
  const checked = { onto: treeOf(base), tree, user, own: await open.checkout.ignoredChange() };
  void proofFor(job, open, checked);
  const result = await checkInCheckout(job, open, checked, job.signal);
  return result && ((draft) => endCheck(draft, job.ref, result, { onto: checked.onto, tree }));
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

async function checkInQueue(job: Job, open: OpenCheckout): Promise<Command> {
  const queued = await joinQueue(job, open);
  const { entry } = queued;
  const ruling = await rulingToProve(queued);
  const { position, result = { error: 'its result was lost' } } = ruling;
  return (
    rejection(job, open, entry, ruling) ??
    ((draft) => endCheck(draft, job.ref, result, checkedOn(position, entry)))
  );
}

export const runCheck: Work = async (job) => {
  const { task, signal } = job;
  const outcome = await withinBudget(job, () =>
    task.isolated
      ? inCheckout(job, (open) => (isInMergeQueue(task) ? checkInQueue : checkAlone)(job, open))
      : checkInPlace(job),
  );
  // A check that was cut off proves nothing; it runs again if the task is still checking.
  return signal.aborted ? undefined : outcome;
};
