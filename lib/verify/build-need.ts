/**
 * Runs a task's check. One that reads ignored build output which it does not make judges the user's last
 * build, or finds none, and no rework can mend that. It shows when the child's build changes the result,
 * or when a pass needs output that the change has outdated.
 */

import {
  builtAmong,
  mayHaveBeenRead,
  outdatedBy,
  outputFolderOf,
} from '../checkout/change/built.ts';
import type { Checkout } from '../checkout/checkout.ts';
import { type CheckResult, isPass } from '../core/model/check.ts';
import { checkoutNameOf } from '../core/model/isolation.ts';
import { attemptOf } from '../core/model/task.ts';
import type { Job, JobContext } from '../engine/job.ts';
import { differences, pathsInTree } from '../git/trees.ts';
import { blobId, fileAt, makeFolder, parentOf, type Raw, removeAll } from '../system/entries.ts';
import { pace } from '../system/pace.ts';
import { copyEntry } from '../system/relocate.ts';
import { type BlameRequest, evaluateFairly, type Judge } from './blame.ts';
import { asGitIsAsked } from './excuses/held-changes.ts';
import type { TreeRequest } from './request.ts';

const NEEDS_BUILD =
  'its result depends on build output, which git ignores and which a check never gets from a child. ' +
  "Put the build in the check, or in the project's setup.";

async function builtIn(own: Checkout, tree: string): Promise<Raw[]> {
  if (!own.isReady) return [];

  return builtAmong((await own.leftBehind()).files, await pathsInTree(own.repository.raw, tree));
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

/** The paths in output folders that the check has not written to. */
function notRebuilt(checkout: Checkout, paths: readonly Raw[]): Raw[] {
  const rebuilt = new Set(paths.filter((path) => !checkout.isUntouched(path)).map(outputFolderOf));
  return paths.filter((path) => !rebuilt.has(outputFolderOf(path)));
}

/** `own` is the child's checkout, if the child may have built something there. */
export async function evaluateBeside(
  job: JobContext,
  request: BlameRequest,
  judge: Judge,
  own?: Checkout,
): Promise<CheckResult> {
  let built = own ? await builtIn(own, request.tree) : [];
  let outdated: Raw[] = [];
  const after: TreeRequest['after'] = async (checkout, user) => {
    const changed = await differences(request.repository.raw, request.onto, request.tree);
    const paths = changed.map(({ path }) => path);
    built = notRebuilt(checkout, built);
    outdated = notRebuilt(checkout, await outdatedBy(paths, user.signatures.keys()));
    if (!mayHaveBeenRead(checkout.root, outdated)) outdated = [];
  };
  const result = await judge(job, { ...request, after });
  if ('error' in result || job.signal.aborted) return result;
  const unlessChangedBy = async (before: TreeRequest['before']): Promise<CheckResult> => {
    const other = await judge(job, { ...request, purpose: 'build', before });
    if (isPass(other) === isPass(result)) return result;
    const { command = result.command, output } = isPass(result) ? other : result;
    return { command, output, error: NEEDS_BUILD, isUnfit: true };
  };
  if (isPass(result) && outdated.length > 0)
    return unlessChangedBy(async ({ root }) => {
      for (const path of outdated) await removeAll(root, path);
    });
  if (!own || built.length === 0) return result;
  if (isPass(result) && !(await differsFromUsers(own, built))) return result;
  return unlessChangedBy(({ root }) => copyOver(own.root, root, built));
}

export async function evaluateChange(
  job: Job,
  request: BlameRequest,
  judge: Judge = asGitIsAsked(evaluateFairly),
): Promise<CheckResult> {
  const { task, parent, checkouts } = job;
  const holder = { parentId: parent.id, taskId: checkoutNameOf(task) };
  if (!attemptOf(task).change.leftBehind?.length || !checkouts.has(holder))
    return evaluateBeside(job, request, judge);
  const { checkout, release } = await checkouts.lease(request.repository, holder);
  return evaluateBeside(job, request, judge, checkout).finally(release);
}
