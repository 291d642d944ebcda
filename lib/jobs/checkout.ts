/** Opens a task's checkout for one of its jobs, and fills it if it is new. */

import { mkdir } from 'node:fs/promises';
import { restartGates } from '../core/commands/terms.ts';
import { SHOWN } from '../core/limits.ts';
import { checkoutNameOf, holderOf } from '../core/model/isolation.ts';
import type { Task } from '../core/model/task.ts';
import { attemptOf, stageOf } from '../core/model/task.ts';
import { isPass } from '../core/stages/check.ts';
import { lines, tail } from '../core/text/excerpt.ts';
import type { Errand, Job } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import type { Checkout } from '../workspace/checkout.ts';
import type { Footing } from '../workspace/checkout-git.ts';
import type { Lease } from '../workspace/checkouts.ts';
import { namesIn } from '../workspace/entries.ts';
import type { IgnoredChange } from '../workspace/mirror.ts';
import type { Repository } from '../workspace/repository.ts';
import { runAt } from './command.ts';
import { checkoutSite } from './site.ts';

/** A checkout, as long as a job is using it. */
export interface OpenCheckout extends Lease {
  readonly repository: Repository;
  /** The task whose checkout it is, as it was when the job began. */
  readonly holder: Task;
  readonly site: Site;
  /** It was gone, and has been made again from the change in git. */
  readonly isRefilled?: boolean;
}

export async function openRepository({ repositories, parent }: Errand): Promise<Repository> {
  const repository = await repositories.open(parent.workspace);
  if (repository) return repository;
  throw new Error(
    `${parent.workspace} is no longer in a git repository. Restore it, or dispatch anew.`,
  );
}

export async function openCheckout(job: Job, repository: Repository): Promise<OpenCheckout> {
  const { task, parent, boards, checkouts } = job;
  const holder = boards.execute(parent.id, (draft) => draft.task(holderOf(task) ?? task.id));
  const lease = await checkouts.lease(repository, {
    parentId: parent.id,
    taskId: checkoutNameOf(holder),
  });
  const { checkout } = lease;
  try {
    // Its folder was removed by hand. That must not pass for a change that deletes every file.
    if (checkout.isReady && namesIn(checkout.root, '').length === 0) await checkout.clean();
  } catch (error) {
    lease.release();
    throw error;
  }
  return { ...lease, repository, holder, site: checkoutSite(parent, checkout) };
}

async function runSetup(job: Errand, { site }: OpenCheckout, command: string): Promise<void> {
  const result = await runAt(job, site, command, job.signal);
  if (isPass(result)) return;
  const how = 'error' in result ? `could not run: ${result.error}` : `ended with ${result.ending}`;
  const output = 'output' in result && tail(result.output ?? '', SHOWN.reason / 2);
  throw new Error(
    lines(
      `The setup command \`${command}\` ${how}. Mend the cause and continue, or change the setting and dispatch anew.`,
      output,
    ),
  );
}

/** Makes the checkout hold `footing.shown`. A new one is also set up. */
export async function fill(
  job: Errand,
  open: OpenCheckout,
  footing: Footing,
  ahead: readonly IgnoredChange[] = [],
): Promise<void> {
  const { checkout, holder, site } = open;
  await checkout.show(footing.shown, job.signal, ahead);
  // Git keeps no empty folder, and the workspace may be one.
  await mkdir(site.directory, { recursive: true });
  await checkout.standOn(footing);
  if (checkout.isReady) return;
  const { setup } = holder;
  if (setup) await checkout.setUp(footing.shown, () => runSetup(job, open, setup));
  await checkout.markReady();
}

/** The holder's change, as its latest run left it. */
export function changeOf({ holder }: Pick<OpenCheckout, 'holder'>): { base: string; tip: string } {
  const { base, tip } = attemptOf(holder).change;
  if (base && tip) return { base, tip };
  throw new Error(`The change of ${holder.id} was not recorded.`);
}

/** A checkout may have been removed to make room, or by hand. Its change is safe in git. */
export async function refillIfGone(job: Job, open: OpenCheckout): Promise<void> {
  if (open.checkout.isReady) return;
  const { base, tip } = changeOf(open);
  await fill(job, open, { base, shown: tip });
}

export async function inCheckout<Result>(
  job: Job,
  work: (open: OpenCheckout) => Promise<Result>,
): Promise<Result> {
  const open = await openCheckout(job, await openRepository(job));
  try {
    const isRefilled = !open.checkout.isReady;
    await refillIfGone(job, open);
    // The check may have passed thanks to packages in the lost checkout. The `land` stage would find
    // the new one ready and trust that pass, so the check runs again.
    if (isRefilled && stageOf(job.task).kind === 'prove')
      await job.record(
        (draft) => draft.taskAt(job.ref) && restartGates(draft, draft.task(job.ref.id)),
      );
    job.signal.throwIfAborted();
    return await work({ ...open, isRefilled });
  } finally {
    open.release();
  }
}

export interface Spare {
  readonly repository: Repository;
  /** The task whose `setup` readies it. */
  readonly holder: Task;
  readonly footing: Footing;
  /** Ignored files to put on top of the user's. */
  readonly ignored?: readonly IgnoredChange[];
}

/** Lends a checkout that belongs to no task, so that whatever a command does there goes nowhere. */
export async function inSpare<Result>(
  errand: Errand,
  { repository, holder, footing, ignored }: Spare,
  work: (site: Site, checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const lease = await errand.checkouts.borrow(repository);
  try {
    const site = checkoutSite(errand.parent, lease.checkout);
    await fill(errand, { ...lease, repository, holder, site }, footing, ignored);
    return await work(site, lease.checkout);
  } finally {
    lease.release();
  }
}
