/** Keeps work off another branch than its own, and out of a rebase or a merge that git has not finished. */

import type { Hold } from '../contract/records.ts';
import { isLanding } from '../core/model/isolation.ts';
import type { Target } from '../core/model/spec.ts';
import { branchOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { isOpen, stageOf } from '../core/model/task.ts';
import { Held } from '../engine/holds.ts';
import { isCheckedOut } from '../git/branches.ts';
import { type Head, isOnTarget } from '../git/head.ts';
import type { Repository } from '../git/repository.ts';

const nameOf = ({ branch, commit = '' }: Head | Target): string => branch ?? commit.slice(0, 8);

/** What keeps the task's stage from going ahead while the user's git stands at `head`. */
export async function holdAt(
  repository: Repository,
  task: Task,
  head: Head,
): Promise<Hold | undefined> {
  const { target } = task;
  const branch = branchOf(task);
  if (branch) {
    const isHeld =
      isOpen(task) && stageOf(task).kind === 'land' && (await isCheckedOut(repository, branch));
    return isHeld ? { kind: 'checked_out', branch } : undefined;
  }
  const { operation } = head;
  // Work that was ordered during the operation is about the files as that has left them.
  const mayGoOn = operation === target?.operation && (!isLanding(task) || target?.landsAmid);
  if (operation && !mayGoOn) return { kind: 'git', operation };
  if (!target || (await isOnTarget(repository.shadow, target, head))) return undefined;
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
