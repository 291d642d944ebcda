/** Gives checkouts back when their tasks are over, and keeps their number within bounds. */

import { existsSync } from 'node:fs';
import type { Holder, Need } from '../../checkout/pool.ts';
import { asParentId, asTaskId, keyOf } from '../../contract/vocabulary.ts';
import { listCheckout } from '../../core/commands/checkout.ts';
import { traitsOf } from '../../core/model/kinds.ts';
import { attemptOf, isOpen, isUnderWay, statusOf, type Task } from '../../core/model/task.ts';
import { isRefusal } from '../../core/refusal.ts';
import type { Services } from '../../engine/job.ts';
import { listingOf } from '../../work/in-checkout.ts';

function find({ boards, ledger }: Services, { parentId, taskId }: Holder): Task | undefined {
  const id = asParentId(parentId);
  return boards.heldTask(id, asTaskId(taskId)) ?? ledger.recall(id, keyOf(taskId));
}

/** The task that has the checkout now: an owner takes over that of the try which it adopts. */
function taskOf(services: Services, holder: Holder): Task | undefined {
  const task = find(services, holder);
  const owner =
    task?.owner && traitsOf(task).competes
      ? find(services, { ...holder, taskId: task.owner })
      : undefined;
  return task && owner?.adoptedFrom === task.id ? owner : task;
}

function needOf(services: Services, holder: Holder): Need {
  const task = taskOf(services, holder);
  if (!task?.isolated) return 'over';
  if (isUnderWay(task) || attemptOf(task).change.unlistedSince) return 'needed';
  return isOpen(task) || (statusOf(task) === 'failed' && !task.owner) ? 'parked' : 'over';
}

/** A task that a crash cut off, and that has ended since, has no job left to record its last edits. */
async function salvage(services: Services, holder: Holder): Promise<void> {
  const { boards, repositories, checkouts } = services;
  const task = taskOf(services, holder);
  const { unlistedSince } = task ? attemptOf(task).change : {};
  if (!task || isOpen(task) || !unlistedSince) return;
  const parentId = asParentId(holder.parentId);
  const { workspace = '' } = boards.peek(parentId)?.head ?? {};
  const repository = existsSync(workspace) ? await repositories.open(workspace) : undefined;
  const tip = repository && (await checkouts.peek(repository, holder));
  const { files, conflicts = [] } = attemptOf(task).change;
  const listing = tip
    ? await listingOf(repository, workspace, task, tip)
    : { attempt: task.attempts.length - 1, tip: unlistedSince, files, conflicts };
  try {
    boards.execute(
      parentId,
      (draft) => isOpen(draft.task(task.id)) || listCheckout(draft, task.id, listing),
    );
  } catch (error) {
    // Another host runs the session, and records those edits itself.
    if (!isRefusal(error, 'other_host')) throw error;
  }
}

export async function careForCheckouts(services: Services): Promise<void> {
  const { checkouts, clock, warnings } = services;
  const need = (holder: Holder): Need => needOf(services, holder);
  await checkouts.recycle(need);
  // One project's trouble must not keep the others' checkouts from being tidied.
  for (const holder of checkouts.idleHolders())
    await warnings.unlessDone(`The last edits of ${holder.taskId} are not recorded`, () =>
      salvage(services, holder),
    );
  await checkouts.trim(need, clock.now());
}
