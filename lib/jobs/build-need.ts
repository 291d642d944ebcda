/**
 * Runs a task's check. One that reads ignored build output which it does not make judges the user's last
 * build, or finds none, and no rework can mend that. It shows when the child's build changes the result,
 * or when a pass needs output that the change has outdated.
 */

import { checkoutNameOf } from '../core/model/isolation.ts';
import { attemptOf } from '../core/model/task.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import type { Job } from '../engine/job.ts';
import { builtAmong, mayHaveBeenRead, outdatedBy, outputFolderOf } from '../workspace/built.ts';
import type { Checkout } from '../workspace/checkout.ts';
import type { Raw } from '../workspace/entries.ts';
import { blobId, fileAt, makeFolder, parentOf, removeAll } from '../workspace/entries.ts';
import type { Ignored } from '../workspace/ignored.ts';
import { pace } from '../workspace/pace.ts';
import { copyEntry } from '../workspace/relocate.ts';
import { differences, pathsFrom } from '../workspace/trees.ts';
import type { Trial } from './verdict.ts';
import { evaluate, evaluateAndOffer } from './verdict.ts';

type Offered = Trial & { readonly user: Ignored };

const NEEDS_BUILD =
  'its result depends on build output, which git ignores and which a check never gets from a child. ' +
  "Put the build in the check, or in the project's setup.";

async function builtIn(own: Checkout, tree: string): Promise<Raw[]> {
  if (!own.isReady) return [];
  const list = ['ls-tree', '-r', '-z', '--name-only', tree];
  return builtAmong((await own.leftBehind()).files, await pathsFrom(list, own.repository.raw));
}

async function differsFromUsers(
  { root, repository }: Checkout,
  built: readonly Raw[],
): Promise<boolean> {
  for (const path of built) {
    await pace();
    const [own, theirs] = [fileAt(root, path), fileAt(repository.root, path)];
    if (!own || !theirs) continue;
    const ids = [await blobId(root, path, own), await blobId(repository.root, path, theirs)];
    if (ids[0] !== ids[1]) return true;
  }
  return false;
}

async function copyOver(from: string, to: string, built: readonly Raw[]): Promise<void> {
  for (const path of built) {
    const entry = fileAt(from, path);
    if (!entry || !makeFolder(to, parentOf(path))) continue;
    await removeAll(to, path);
    await copyEntry({ from, to, relocatesTo: to }, path, entry);
  }
}

/** Those whose folder the check has built nothing in. */
function notRebuilt(checkout: Checkout, paths: readonly Raw[]): Raw[] {
  const rebuilt = new Set(paths.filter((path) => !checkout.isUntouched(path)).map(outputFolderOf));
  return paths.filter((path) => !rebuilt.has(outputFolderOf(path)));
}

/** `own` is the child's checkout, if the child may have built something there. */
async function evaluateBeside(job: Job, trial: Offered, own?: Checkout): Promise<CheckResult> {
  const changed = await differences(trial.repository.raw, trial.onto, trial.tree);
  let built = own ? await builtIn(own, trial.tree) : [];
  let outdated = await outdatedBy(
    changed.map(({ path }) => path),
    trial.user.stamps.keys(),
  );
  const after = (checkout: Checkout): void => {
    [built, outdated] = [notRebuilt(checkout, built), notRebuilt(checkout, outdated)];
    if (!mayHaveBeenRead(checkout.root, outdated)) outdated = [];
  };
  const result = await evaluateAndOffer(job, { ...trial, after });
  if ('error' in result || job.signal.aborted) return result;
  const unlessChangedBy = async (before: Trial['before']): Promise<CheckResult> => {
    const other = await evaluate(job, { ...trial, purpose: 'build', user: undefined, before });
    if (isPass(other) === isPass(result)) return result;
    const { command = result.command, output } = isPass(result) ? other : result;
    return { command, output, error: NEEDS_BUILD };
  };
  if (isPass(result) && outdated.length > 0)
    return unlessChangedBy(async ({ root }) => {
      for (const path of outdated) await removeAll(root, path);
    });
  if (!own || built.length === 0) return result;
  if (isPass(result) && !(await differsFromUsers(own, built))) return result;
  return unlessChangedBy(({ root }) => copyOver(own.root, root, built));
}

export async function evaluateChange(job: Job, trial: Offered): Promise<CheckResult> {
  const { task, parent, checkouts } = job;
  const holder = { parentId: parent.id, taskId: checkoutNameOf(task) };
  if (!attemptOf(task).change.leftBehind?.length || !checkouts.has(holder))
    return evaluateBeside(job, trial);
  const { checkout, release } = await checkouts.lease(trial.repository, holder);
  return evaluateBeside(job, trial, checkout).finally(release);
}
