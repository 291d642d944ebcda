/** A run in a checkout: the task's own, or that of the task which it helps or reviews. */

import type { CheckoutListing } from '../core/commands/checkout.ts';
import { listCheckout, rebase } from '../core/commands/checkout.ts';
import type { Command } from '../core/draft.ts';
import { post } from '../core/inbox.ts';
import type { Task } from '../core/model/task.ts';
import { attemptOf } from '../core/model/task.ts';
import { CHECKOUT_LOST } from '../core/text/to-child.ts';
import type { Job } from '../engine/job.ts';
import { filesBetween, fromWorkspace, toWorkspace } from '../workspace/changes.ts';
import { NoCheckout } from '../workspace/fitness.ts';
import { treeOf } from '../workspace/marks.ts';
import { filesWithMarkers, merge } from '../workspace/merge.ts';
import type { Repository } from '../workspace/repository.ts';
import { protectedIn } from '../workspace/rules.ts';
import type { OpenCheckout } from './checkout.ts';
import { changeOf, fill, openCheckout, openRepository, refillIfGone } from './checkout.ts';
import type { Surroundings } from './surroundings.ts';

/** Where a file meets a folder or a link of the same name, git renames one side like this. */
const SET_ASIDE = /~[0-9a-f]{40,64}(_\d+)?$/;

async function requireCheckouts(repository: Repository): Promise<void> {
  const problem = repository.holdsData
    ? "the repository holds the plugin's own data folder"
    : await repository.whyNoMerging();
  if (problem) throw new NoCheckout(problem);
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
  // An attempt that was cancelled just now may have left packages, which must not land with this one.
  if (!base && open.checkout.isReady) await open.checkout.clean();
  const merged =
    base && tip
      ? await merge(repository.raw, { base: treeOf(base), ours: treeOf(now), theirs: tip })
      : { tree: treeOf(now), conflicts: [] };
  const conflicts = toWorkspace(repository, job.parent.workspace, merged.conflicts);
  await fill(job, open, {
    base: now,
    shown: merged.tree,
    own: conflicts.length > 0 ? tip : undefined,
  });
  await job.record((draft) => rebase(draft, job.ref, { base: now, tip: merged.tree, conflicts }));
  return merged.tree;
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
  await refillIfGone(job, open);
  return changeOf(open).tip;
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
  return { attempt, tip, files, forbidden, conflicts: [...unresolved] };
}

async function recordRun(
  job: Job,
  open: OpenCheckout,
  holder: Task,
  start: string,
): Promise<Command> {
  const { task, parent } = job;
  const tip = await open.checkout.snapshot();
  const listing = await listingOf(open.repository, parent.workspace, holder, tip);
  const own = task.isolated
    ? undefined
    : await filesBetween(open.repository, parent.workspace, [start, tip]);
  return (draft) => {
    if (own) {
      draft.emit({ type: 'workspace_marked', id: task.id, mark: start });
      draft.emit({ type: 'files_listed', id: task.id, files: own, strayed: [], tip });
    }
    listCheckout(draft, holder.id, listing);
  };
}

/** Throws `NoCheckout` if the repository can have none. */
export async function beginInCheckout(job: Job): Promise<Surroundings> {
  const { task, parent, boards, ref } = job;
  const repository = await openRepository(job);
  await requireCheckouts(repository);
  // Before the lease, so that a task which has just landed has given its checkout back by then.
  const now = task.isolated ? await repository.mark() : undefined;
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
    return { site: open.site, end: () => end().finally(open.release) };
  } catch (error) {
    open.release();
    throw error;
  }
}
