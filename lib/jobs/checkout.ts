/** Opens a task's checkout for a run of a child, and fills it. */

import { existsSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { say } from '../contract/messages.ts';
import { post } from '../core/inbox.ts';
import { SHOWN } from '../core/limits.ts';
import { checkoutNameOf, holderOf } from '../core/model/isolation.ts';
import type { Task } from '../core/model/task.ts';
import { attemptOf } from '../core/model/task.ts';
import { isPass } from '../core/stages/check.ts';
import { lines, tail } from '../core/text/excerpt.ts';
import { installFailed } from '../core/text/to-child.ts';
import type { Errand, Job } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import type { Footing } from '../workspace/checkout-git.ts';
import { fileIn, textIn } from '../workspace/checkout-home.ts';
import type { Lease } from '../workspace/checkouts.ts';
import { namesIn } from '../workspace/entries.ts';
import { readyStores } from '../workspace/packages/index.ts';
import type { Repository } from '../workspace/repository.ts';
import { runAt } from './command.ts';
import { installsOf, runInstall, writesOf } from './readying.ts';
import { checkoutSite } from './site.ts';

/** A checkout, as long as a job is using it. */
export interface OpenCheckout extends Lease {
  readonly repository: Repository;
  /** The task whose checkout it is, as it was when the job began. */
  readonly holder: Task;
  readonly site: Site;
}

export async function openRepository({ repositories, parent }: Errand): Promise<Repository> {
  const { workspace } = parent;
  if (!existsSync(workspace)) throw new Error(say('no.workspace', { workspace }));
  const repository = await repositories.open(workspace);
  if (repository) return repository;
  throw new Error(`${workspace} is no longer in a git repository. Restore it, or dispatch anew.`);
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

/** The child may be the one to mend a manifest, so a failure only gives it a notice. */
async function installPackages(job: Job, open: OpenCheckout, tree: string): Promise<void> {
  const { checkout, repository, holder } = open;
  const done = textIn(checkout.home, 'installed').split('\n');
  for (const install of await installsOf(job, repository, tree, holder)) {
    if (done.includes(install.key)) continue;
    const result = await checkout.setUp(() => runInstall(job, checkout, install));
    job.signal.throwIfAborted();
    await appendFile(fileIn(checkout.home, 'installed'), `${install.key}\n`);
    if (isPass(result)) continue;
    const text = installFailed(install.command, result);
    await job.record((draft) => post(draft, job.ref.id, { text, wake: 'never' }));
  }
}

/** Makes the checkout hold `footing.shown` and its packages. A new one is also set up. */
export async function fill(job: Job, open: OpenCheckout, footing: Footing): Promise<void> {
  const { checkout, repository, holder, site } = open;
  const writes = writesOf(job, repository, holder);
  await checkout.show(footing.shown, { signal: job.signal, writes });
  // Git keeps no empty folder, and the workspace may be one.
  await mkdir(site.directory, { recursive: true });
  await checkout.standOn(footing);
  await readyStores(checkout.root);
  await installPackages(job, open, footing.shown);
  if (checkout.isReady) return;
  const { setup } = holder;
  if (setup) await checkout.setUp(() => runSetup(job, open, setup));
  await checkout.markReady();
}

/** The task's change, as its latest run left it. */
export function changeOf(holder: Task): { base: string; tip: string } {
  const { base, tip } = attemptOf(holder).change;
  if (base && tip) return { base, tip };
  throw new Error(`The change of ${holder.id} was not recorded.`);
}
