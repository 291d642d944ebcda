/** Finds out which files one run of a writer changed, from marks of the workspace. */

import type { Listing } from '../core/commands/changes.ts';
import { attemptIndexOf, listChanges, straysByBase } from '../core/commands/changes.ts';
import type { Command } from '../core/draft.ts';
import type { Job } from '../engine/job.ts';

/** Lists what runs that were cut off had changed, up to `tip`. */
async function overdueListings({ task, parent, snapshots }: Job, tip: string): Promise<Listing[]> {
  const listings = task.attempts.map(async ({ change: { unlistedSince } }, attempt) => {
    const files =
      unlistedSince && (await snapshots.filesBetween(parent.workspace, unlistedSince, tip));
    return files ? [{ attempt, files, tip }] : [];
  });
  return (await Promise.all(listings)).flat();
}

/** Returns the mark from before the run. There is none for a reader, or outside git. */
export async function markWorkspace(job: Job): Promise<string | undefined> {
  const { task, ref, parent, snapshots } = job;
  const mark = task.access === 'write' ? await snapshots.mark(parent.workspace) : undefined;
  if (!mark) return undefined;
  const overdue = await overdueListings(job, mark);
  await job.record((draft) => {
    for (const listing of overdue) listChanges(draft, ref.id, listing);
    if (draft.taskAt(ref)) draft.emit({ type: 'workspace_marked', id: ref.id, mark });
  });
  return mark;
}

/** The files outside the task's `writes` that an earlier run changed, and that are as they were. */
async function undoneStrays({ task, parent, snapshots }: Job, tip: string): Promise<string[]> {
  const undone = [...straysByBase(task)].map(async ([base, strays]) => {
    const differing = (await snapshots.filesBetween(parent.workspace, base, tip)) ?? strays;
    return strays.filter((file) => !differing.includes(file));
  });
  return (await Promise.all(undone)).flat();
}

/** Returns the command that records the run's files. It holds for a cancelled run too. */
export async function changesSince(job: Job, mark: string): Promise<Command | undefined> {
  const { task, ref, parent, snapshots } = job;
  const tip = await snapshots.mark(parent.workspace);
  const files = tip && (await snapshots.filesBetween(parent.workspace, mark, tip));
  if (!tip || !files) return undefined;
  const undone = await undoneStrays(job, tip);
  return (draft) => {
    listChanges(draft, ref.id, { attempt: attemptIndexOf(task, ref), files, tip });
    if (undone.length > 0) draft.emit({ type: 'files_reverted', id: ref.id, files: undone });
  };
}
