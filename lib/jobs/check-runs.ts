/** Runs a check in a task's checkout or in a spare one. Runs with the same files and command are shared. */

import { createHash } from 'node:crypto';
import { lutimes } from 'node:fs/promises';
import { join } from 'node:path';
import { candidateOf } from '../core/model/gates.ts';
import { commandsOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import type { Errand, Job } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import { hasCode } from '../workspace/entries.ts';
import type { Ignored } from '../workspace/ignored.ts';
import type { IgnoredChange } from '../workspace/mirror.ts';
import { isEmptyChange } from '../workspace/mirror.ts';
import { pace } from '../workspace/pace.ts';
import type { OpenCheckout, Spare } from './checkout.ts';
import { inSpare } from './checkout.ts';
import { firstFailure, runSealed } from './command.ts';

/** A change as its check sees it. */
export interface Checked {
  readonly onto: string;
  readonly tree: string;
  readonly own: IgnoredChange;
  /** The ignored files of the changes ahead of it in the merge queue. */
  readonly lent?: readonly IgnoredChange[];
  /** The user's ignored files when the check began. They take long to list. */
  readonly user: Ignored;
}

/** A failure from before the user installed a package or mended `.env` says nothing afterwards. */
async function keyOfFiles(
  { parent }: Errand,
  { setup }: Task,
  tree: string,
  user: Ignored,
): Promise<string> {
  const hash = createHash('sha256');
  for (const [path, stamp] of user.stamps) {
    await pace();
    hash.update(`${path}\0${stamp}\0`);
  }
  return JSON.stringify([parent.id, setup, tree, hash.digest('hex')]);
}

export const runCheckAt = (
  errand: Errand,
  site: Site,
  command: string,
  signal: AbortSignal,
): Promise<CheckResult> => runSealed(errand, site, command, signal);

/**
 * Runs the task's commands in its own checkout, once that holds `checked.tree`. The run is offered to
 * proofs before then, so that the change behind it does not fill a spare for the same tree.
 */
export function checkInCheckout(
  job: Job,
  open: OpenCheckout,
  { tree, own, user, lent = [] }: Checked,
  signal: AbortSignal,
  isFilled: Promise<boolean> = Promise.resolve(true),
): Promise<CheckResult | undefined> {
  const isShared = [own, ...lent].every(isEmptyChange);
  const key = isShared ? keyOfFiles(job, open.holder, tree, user) : undefined;
  return firstFailure(commandsOf(open.holder.gates), (command) => {
    const result = isFilled
      .then((mayRun) => (mayRun ? runCheckAt(job, open.site, command, signal) : undefined))
      .then((ran) => (signal.aborted ? undefined : ran));
    const offered = result.then(
      (ran) => (ran && 'error' in ran ? undefined : ran),
      () => undefined,
    );
    void key?.then((files) => job.checkRuns.offer(files + command, offered));
    return result;
  });
}

/** Build tools go by dates, and would keep what the task built from its own version of these files. */
async function makeNewest({ directory }: Site, files: readonly string[]): Promise<void> {
  const now = new Date();
  for (const file of files) {
    await lutimes(join(directory, file), now, now).catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
    });
  }
}

/**
 * `user` only tells which runs may be shared: a spare is filled from a new list, since a file that has
 * gone since would be missing there. `putBack` are the files that are older versions of the task's.
 * Resolves to nothing if it is stopped.
 */
export async function checkInSpare(
  errand: Errand,
  spare: Spare,
  user: Ignored,
  commands: readonly string[],
  putBack: readonly string[] = [],
): Promise<CheckResult | undefined> {
  const { holder, footing, ignored = [] } = spare;
  // A run with a task's own ignored files says nothing to another task.
  const owner = ignored.every(isEmptyChange) ? '' : `${holder.id}\n${candidateOf(holder)}\n`;
  const files = owner + (await keyOfFiles(errand, holder, footing.shown, user));
  const run = (command: string, signal: AbortSignal): Promise<CheckResult> =>
    inSpare({ ...errand, signal }, spare, async (site) => {
      await makeNewest(site, putBack);
      signal.throwIfAborted();
      return runCheckAt(errand, site, command, signal);
    }).catch((error: unknown) => ({ error: messageOf(error) }));
  return firstFailure(commands, async (command) => {
    const result = await errand.checkRuns.share(
      files + command,
      () => !errand.signal.aborted,
      (signal) => run(command, signal),
    );
    // What kept it from running may be mended by the next time.
    if (result && 'error' in result) errand.checkRuns.forget(files + command);
    return result;
  });
}
