import type { Command } from '../core/draft.ts';
import { isInMergeQueue } from '../core/model/isolation.ts';
import type { CheckedOn } from '../core/stages/check.ts';
import { endCheck } from '../core/stages/check.ts';
import type { Job, Work } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import type { OpenCheckout } from './checkout.ts';
import { changeOf, inCheckout } from './checkout.ts';
import { runAt, withinBudget } from './command.ts';
import { checkedOn, joinQueue, rejection } from './queueing.ts';
import { workspaceSite } from './site.ts';

async function checkAt(job: Job, site: Site, on?: CheckedOn): Promise<Command> {
  const result = await runAt(job, site, job.task.gates.check ?? '', job.signal);
  return (draft) => endCheck(draft, job.ref, result, on);
}

/** A change that is to be reviewed is checked on its own first, so that it holds up no other. */
async function checkAlone(job: Job, open: OpenCheckout): Promise<Command> {
  const { tip } = changeOf(open);
  await open.checkout.show(tip, job.signal);
  return checkAt(job, open.site, { tree: tip });
}

async function checkInQueue(job: Job, open: OpenCheckout): Promise<Command> {
  const { entry, verify } = await joinQueue(job, open);
  const ruling = await verify();
  const { position, result = { error: 'its result was lost' } } = ruling;
  return (
    rejection(job, open, entry, ruling) ??
    ((draft) => endCheck(draft, job.ref, result, checkedOn(position, entry)))
  );
}

export const runCheck: Work = async (job) => {
  const { task, parent, signal } = job;
  const outcome = await withinBudget(job, () =>
    task.isolated
      ? inCheckout(job, (open) => (isInMergeQueue(task) ? checkInQueue : checkAlone)(job, open))
      : checkAt(job, workspaceSite(parent)),
  );
  // A check that was cut off proves nothing; it runs again if the task is still checking.
  return signal.aborted ? undefined : outcome;
};
