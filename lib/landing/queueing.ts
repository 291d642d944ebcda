/** A task's place in its repository's merge queue, which lasts from its check to its landing. */

import type { Command } from '../core/draft.ts';
import { candidateOf, passedOn } from '../core/model/gates.ts';
import { isInMergeQueue } from '../core/model/isolation.ts';
import { changeOf } from '../core/model/result.ts';
import { commandsOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { endInConflict } from '../core/stages/land.ts';
import type { Job } from '../engine/job.ts';
import { writesOf } from '../engine/site.ts';
import { whileTask } from '../engine/watch.ts';
import { toWorkspace } from '../git/changes.ts';
import { headOf } from '../git/head.ts';
import { treeOf } from '../git/marks.ts';
import type { Repository } from '../git/repository.ts';
import type { Entry, MergeQueue, Position, Verified, Verifying } from './merge-queue.ts';
import type { Neighbourhood } from './siblings.ts';
import { holdAt, requireOnTarget } from './target.ts';

export interface Queued {
  readonly queue: MergeQueue;
  readonly entry: Entry;
  /** As `MergeQueue.verify`. Throws `Held` if the user has left the task's branch. */
  verify(check?: Verifying['check']): Promise<Verified>;
}

/** Only finds the entry, if an earlier stage has joined. */
export function joinQueue(job: Job, repository: Repository): Queued {
  const { task, parent, mergeQueues, writersInPlace, signal } = job;
  const candidate = candidateOf(task);
  const key = [parent.id, task.id, candidate].join('\n');
  const { base, tip } = changeOf(task);
  const isWanted = (now: Task): boolean => isInMergeQueue(now) && candidateOf(now) === candidate;
  const queue = mergeQueues.of(repository);
  signal.throwIfAborted();
  const entry =
    queue.find(key) ??
    queue.join({
      key,
      holder: { parentId: parent.id, taskId: task.id },
      tip,
      base: treeOf(base),
      writes: writesOf(job, repository, task),
      wanted: whileTask(job, isWanted),
      hasCheck: commandsOf(task.gates).length > 0,
      passedOn: passedOn(task),
    });
  const isOnTarget = async ({ head }: Position): Promise<boolean> => {
    if (!(await holdAt(repository, task, head))) return true;
    await requireOnTarget(repository, task, await headOf(repository.shadow));
    return false;
  };
  const untilTreeIsWhole = (): Promise<void> | undefined =>
    repository.branch ? undefined : writersInPlace.untilNoneIn(repository.root, signal);
  return {
    queue,
    entry,
    verify: (check) => queue.verify(entry, { signal, isOnTarget, untilTreeIsWhole, check }),
  };
}

/** Without conflicts of its own, the position is one that code has merged, and whose checks then failed. */
export function conflicting(
  { ref, parent }: Job,
  repository: Repository,
  { conflicts, settled }: Position,
): Command {
  const wasMerged = conflicts.length === 0;
  const files = toWorkspace(repository, parent.workspace, wasMerged ? settled : conflicts);
  return (draft) => endInConflict(draft, ref, files, wasMerged);
}

/** What the checks of a change must know of its position. */
export const neighbourhoodOf = (
  { parent }: Job,
  repository: Repository,
  { ahead, settled }: Position,
): Neighbourhood => ({
  ahead: ahead.flatMap(({ holder }) => (holder.parentId === parent.id ? holder.taskId : [])),
  merged: toWorkspace(repository, parent.workspace, settled),
});

export const mergedAt = (
  { parent }: Job,
  repository: Repository,
  { settled }: Position,
): string[] | undefined =>
  settled.length > 0 ? toWorkspace(repository, parent.workspace, settled) : undefined;
