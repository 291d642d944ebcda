/**
 * Runs a task's check. One that reads ignored build output which it does not make judges the user's last
 * build, or finds none, and no rework can mend that. It shows when the child's build changes the result.
 */

import { checkoutNameOf } from '../core/model/isolation.ts';
import { attemptOf } from '../core/model/task.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import type { Job } from '../engine/job.ts';
import { builtAmong } from '../workspace/built.ts';
import type { Checkout } from '../workspace/checkout.ts';
import type { Raw } from '../workspace/entries.ts';
import { blobId, fileAt, makeFolder, parentOf, removeAll } from '../workspace/entries.ts';
import type { Ignored } from '../workspace/ignored.ts';
import { pace } from '../workspace/pace.ts';
import { copyEntry } from '../workspace/relocate.ts';
import { pathsFrom } from '../workspace/trees.ts';
import type { Trial } from './verdict.ts';
import { evaluate, evaluateAndOffer } from './verdict.ts';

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

export async function evaluateChange(
  job: Job,
  trial: Trial & { readonly user: Ignored },
): Promise<CheckResult> {
  const { task, parent, checkouts, signal } = job;
  if (!attemptOf(task).change.leftBehind?.length) return evaluateAndOffer(job, trial);
  const holder = { parentId: parent.id, taskId: checkoutNameOf(task) };
  if (!checkouts.has(holder)) return evaluateAndOffer(job, trial);
  const { checkout: own, release } = await checkouts.lease(trial.repository, holder);
  try {
    const built = await builtIn(own, trial.tree);
    let buildsItself = false;
    const after = (checkout: Checkout): void => {
      buildsItself = built.some((path) => !checkout.isUntouched(path));
    };
    const result = await evaluateAndOffer(job, { ...trial, after });
    if (built.length === 0 || buildsItself || 'error' in result || signal.aborted) return result;
    if (isPass(result) && !(await differsFromUsers(own, built))) return result;
    const before = ({ root }: Checkout): Promise<void> => copyOver(own.root, root, built);
    const withBuild = await evaluate(job, { ...trial, purpose: 'build', user: undefined, before });
    if ('error' in withBuild || isPass(withBuild) === isPass(result)) return result;
    const { command, output } = isPass(result) ? withBuild : result;
    return { command, output, error: NEEDS_BUILD };
  } finally {
    release();
  }
}
