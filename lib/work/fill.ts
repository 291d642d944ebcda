/** Opens a task's checkout for a run of a child, and fills it. */

import { appendFile, mkdir } from 'node:fs/promises';
import type { GitState } from '../checkout/git-directory.ts';
import { fileIn, textIn } from '../checkout/home.ts';
import { readyStores } from '../checkout/packages/index.ts';
import type { Lease } from '../checkout/pool.ts';
import { inEnglish } from '../contract/messages.ts';
import { post } from '../core/inbox.ts';
import { SHOWN } from '../core/limits.ts';
import { type CheckResult, isPass } from '../core/model/check.ts';
import { checkoutNameOf, holderOf } from '../core/model/isolation.ts';
import type { Task } from '../core/model/task.ts';
import { lines, tail } from '../core/text/excerpt.ts';
import { installFailed } from '../core/text/to-child.ts';
import type { Job } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import { checkoutSite, writesOf } from '../engine/site.ts';
import type { Repository } from '../git/repository.ts';
import { namesIn } from '../system/entries.ts';
import {
  installsOf,
  lendingFor,
  runFetching,
  runInstall,
  turnsToCopies,
} from '../verify/prepare.ts';

/** A checkout, as long as a job is using it. */
export interface OpenCheckout extends Lease {
  readonly repository: Repository;
  /** The task whose checkout it is, as it was when the job began. */
  readonly holder: Task;
  readonly site: Site;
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

function requireSetUp(command: string, result: CheckResult): void {
  if (isPass(result)) return;
  const how =
    'error' in result ? `could not run: ${result.error}` : `ended with ${inEnglish(result.ending)}`;
  const output = 'output' in result && tail(result.output ?? '', SHOWN.reason / 2);
  throw new Error(
    lines(
      `The setup command \`${command}\` ${how}. Mend the cause and continue, or change the setting and dispatch anew.`,
      output,
    ),
  );
}

/** The child may be the one to mend a manifest, so a failure only gives it a notice. */
async function installPackages(job: Job, open: OpenCheckout, tree: string): Promise<void> {
  const { checkout, repository, holder } = open;
  const done = textIn(checkout.home, 'installed').split('\n');
  for (const install of await installsOf(job, repository, tree, holder)) {
    if (done.includes(install.key)) continue;
    const result = await checkout.setUp(() => runInstall(job, checkout, install));
    job.signal.throwIfAborted();
    await appendFile(fileIn(checkout.home, 'installed'), `${install.key}\n`);
    if (isPass(result) || (checkout.loans.wereInTheWay && !checkout.isReady)) continue;
    const text = installFailed(install.command, result);
    await job.record((draft) => post(draft, job.ref.id, { text, wake: 'never' }));
  }
}

/** Makes the checkout hold `state.shown` and its packages. A new one is also set up. */
export async function fill(job: Job, open: OpenCheckout, state: GitState): Promise<void> {
  const { checkout, repository, holder, site } = open;
  const writes = writesOf(job, repository, holder);
  const lending = lendingFor(job, repository, holder);
  await checkout.show(state.shown, { signal: job.signal, writes, lending });
  // Git keeps no empty folder, and the workspace may be one.
  await mkdir(site.directory, { recursive: true });
  await checkout.setGitState(state);
  await readyStores(checkout.root, checkout);
  await installPackages(job, open, state.shown);
  if (checkout.isReady) return;
  const { setup } = holder;
  const result = setup && (await checkout.setUp(() => runFetching(job, checkout, setup)));
  if (turnsToCopies(job, checkout)) {
    await checkout.clean();
    return fill(job, open, state);
  }
  if (result) requireSetUp(setup, result);
  await checkout.markReady();
}
