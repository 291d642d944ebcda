/** Keeps work off another branch than its own, and out of a rebase or a merge that git has not finished. */

import type { Hold } from '../contract/records.ts';
import { holdStage } from '../core/commands/holds.ts';
import type { Target } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { stageOf } from '../core/model/task.ts';
import type { Work } from '../engine/job.ts';
import type { Head } from '../workspace/head.ts';
import { isOnTarget } from '../workspace/head.ts';
import type { Repository } from '../workspace/repository.ts';
import { NoRoom } from '../workspace/room.ts';

/** Ends a job whose task is to wait. */
export class Held extends Error {
  readonly hold: Hold;

  constructor(hold: Hold) {
    super(`The task is held: ${hold.kind}.`);
    this.hold = hold;
  }
}

const nameOf = ({ branch, commit = '' }: Head | Target): string => branch ?? commit.slice(0, 8);

/** What keeps the task's stage from going ahead while the user's git stands at `head`. */
export async function holdAt(
  { shadow }: Repository,
  task: Task,
  head: Head,
): Promise<Hold | undefined> {
  const { target } = task;
  const { operation } = head;
  // Work that was ordered during the operation is about the files as that has left them.
  const mayGoOn =
    operation === target?.operation && (stageOf(task).kind !== 'land' || target?.landsAmid);
  if (operation && !mayGoOn) return { kind: 'git', operation };
  if (!target || (await isOnTarget(shadow, target, head))) return undefined;
  return { kind: 'branch', wanted: nameOf(target), current: nameOf(head) };
}

export async function requireOnTarget(
  repository: Repository,
  task: Task,
  head: Head,
): Promise<void> {
  const hold = await holdAt(repository, task, head);
  if (hold) throw new Held(hold);
}

export function holdIn(error: unknown): Hold | undefined {
  if (error instanceof NoRoom) return { kind: 'room', bytes: error.bytes };
  return error instanceof Held ? error.hold : undefined;
}

/** The same work, whose task waits if it throws `Held` or `NoRoom`. */
export const holding =
  (work: Work): Work =>
  (job) =>
    work(job).catch((error: unknown) => {
      const hold = holdIn(error);
      if (!hold) throw error;
      return (draft) => holdStage(draft, job.ref, hold);
    });
