/** A run in a checkout: the task's own, or that of the task which it helps or reviews. */

import { inShort } from '../checkout/change/left-behind.ts';
import { withUsersPath } from '../checkout/change/own-path.ts';
import { isLockFile, isManifest } from '../checkout/packages/index.ts';
import { type CheckoutListing, listCheckout, rebase } from '../core/commands/checkout.ts';
import type { Command } from '../core/draft.ts';
import { post } from '../core/inbox.ts';
import { changeOf } from '../core/model/result.ts';
import { attemptOf, type Task } from '../core/model/task.ts';
import { onlyResolves } from '../core/stages/work.ts';
import { CHECKOUT_LOST } from '../core/text/to-child.ts';
import type { Job } from '../engine/job.ts';
import { protectedIn } from '../engine/policy/path-rules.ts';
import { openRepository, type Workplace, writesOf } from '../engine/site.ts';
import { filesBetween, fromWorkspace, toWorkspace } from '../git/changes.ts';
import { filesWithMarkers, SET_ASIDE, withChoices } from '../git/conflicts.ts';
import { markOf, treeOf } from '../git/marks.ts';
import { withNamed } from '../git/named.ts';
import type { Repository } from '../git/repository.ts';
import { requireOnTarget } from '../landing/target.ts';
import { toRaw } from '../system/entries.ts';
import { briefOn, mergeForWriter } from './conflicts.ts';
import { fill, type OpenCheckout, openCheckout } from './fill.ts';

/** The mark of the user's tree for the task to work on. Throws `Held` if they are elsewhere. */
async function markFor(job: Job, repository: Repository): Promise<string> {
  const { task, parent } = job;
  const { files } = attemptOf(task).change;
  repository.refresh(fromWorkspace(repository, parent.workspace, files).map(toRaw));
  const { tree, head } = await repository.look();
  await requireOnTarget(repository, task, head);
  return markOf(
    await withNamed(repository.raw, tree, writesOf(job, repository, task)),
    head.commit,
  );
}

/** Puts the change so far on top of the user's tree as it is now, and returns the tree to work on. */
async function catchUp(job: Job, open: OpenCheckout, now: string): Promise<string> {
  const { repository, holder } = open;
  const { base, tip, conflicts: unresolved = [] } = attemptOf(holder).change;
  if (base && tip && unresolved.length > 0) {
    // Another merge would nest new markers within those that are still there.
    await fill(job, open, { base, shown: tip });
    return tip;
  }
  // An attempt that was cancelled just now may have left ignored files, which are none of this one's.
  if (!base && open.checkout.isReady) await open.checkout.clean();
  const sides = {
    base: treeOf(base ?? now),
    ours: treeOf(now),
    theirs: tip ?? treeOf(base ?? now),
  };
  const merged = await mergeForWriter(job, repository, sides);
  const local = (paths: readonly string[]): string[] =>
    toWorkspace(repository, job.parent.workspace, paths);
  const shown = await withChoices(repository.raw, merged, [sides.ours, sides.theirs]);
  const hasConflict = merged.conflicts.length > 0;
  await fill(job, open, {
    base: now,
    shown,
    unmerged: hasConflict ? { sides, paths: merged.conflicts } : undefined,
  });
  const brief = hasConflict ? await briefOn(job, repository, merged) : undefined;
  const files = { conflicts: local(merged.conflicts), mergedByCode: local(merged.settled) };
  await job.record((draft) => rebase(draft, job.ref, { base: now, tip: shown, brief, ...files }));
  return shown;
}

/** Returns the tree that the run starts from. */
async function prepare(job: Job, open: OpenCheckout, now: string | undefined): Promise<string> {
  const { task, ref } = job;
  const { unlistedSince } = attemptOf(open.holder).change;
  // A run was cut off, so the checkout has edits that are nowhere else.
  if (unlistedSince && open.checkout.isReady) return unlistedSince;
  if (unlistedSince)
    await job.record((draft) => post(draft, ref.id, { text: CHECKOUT_LOST, wake: 'never' }));
  if (task.isolated && now) return catchUp(job, open, now);
  const { base, tip } = changeOf(open.holder);
  // It may have been removed to make room, or by hand. The change is safe in git.
  if (!open.checkout.isReady) await fill(job, open, { base, shown: tip });
  return tip;
}

/** The holder's whole change, and the files of it that still hold conflict markers. */
export async function listingOf(
  repository: Repository,
  workspace: string,
  holder: Task,
  tip: string,
): Promise<CheckoutListing> {
  const { base = tip, conflicts = [] } = attemptOf(holder).change;
  const [files, marked] = await Promise.all([
    filesBetween(repository, workspace, [base, tip]),
    filesWithMarkers(
      repository.raw,
      [treeOf(base), tip],
      fromWorkspace(repository, workspace, conflicts),
    ),
  ]);
  const attempt = holder.attempts.length - 1;
  const setAside = conflicts.filter((file) => SET_ASIDE.test(file) && files.includes(file));
  const unresolved = new Set([...toWorkspace(repository, workspace, marked), ...setAside]);
  const forbidden = files.filter(protectedIn(holder, workspace, repository.root));
  // A package manager writes its lock file wherever that is, so a manifest's `writes` covers it.
  const hasManifest = files.some((file) => isManifest(file) && !isLockFile(file));
  const granted = hasManifest ? files.filter(isLockFile) : [];
  return { attempt, tip, files, forbidden, granted, conflicts: [...unresolved] };
}

async function recordRun(
  job: Job,
  open: OpenCheckout,
  holder: Task,
  start: string,
): Promise<Command> {
  const { task, parent } = job;
  const { base = start } = attemptOf(holder).change;
  const tip = await withUsersPath(open.checkout, [treeOf(base), await open.checkout.snapshot()]);
  const [listing, { files, tops }] = await Promise.all([
    listingOf(open.repository, parent.workspace, holder, tip),
    open.checkout.leftBehind(),
  ]);
  const leftBehind = toWorkspace(open.repository, parent.workspace, inShort(files, tops));
  const own = task.isolated
    ? undefined
    : await filesBetween(open.repository, parent.workspace, [start, tip]);
  return (draft) => {
    if (own) {
      draft.emit({ type: 'workspace_marked', id: task.id, mark: start });
      draft.emit({ type: 'files_listed', id: task.id, files: own, strayed: [], tip });
    }
    listCheckout(draft, holder.id, { ...listing, leftBehind });
  };
}

/** Throws `NoCheckout` if the repository can have none, and `Held` or `NoRoom` if the task must wait. */
export async function beginInCheckout(job: Job): Promise<Workplace> {
  const { task, parent, boards, ref } = job;
  const repository = await openRepository(job);
  // Before the lease, so that a task which has just landed has given its checkout back by then.
  const now = task.isolated ? await markFor(job, repository) : undefined;
  const open = await openCheckout(job, repository);
  try {
    const start = await prepare(job, open, now);
    const { id } = open.holder;
    const writes = task.access === 'write';
    await job.record((draft) => {
      if (writes && draft.taskAt(ref)) draft.emit({ type: 'workspace_marked', id, mark: start });
    });
    job.signal.throwIfAborted();
    const holder = boards.execute(parent.id, (draft) => draft.task(id));
    const end = async (): Promise<Command | undefined> =>
      writes ? recordRun(job, open, holder, start) : undefined;
    const needsNoChild =
      task.isolated && onlyResolves(holder) && !attemptOf(holder).change.conflicts?.length;
    return { site: open.site, needsNoChild, end: () => end().finally(open.release) };
  } catch (error) {
    open.release();
    throw error;
  }
}
