import type { Plan } from '../../contract/records.ts';
import type { Board } from './board.ts';
import { writesInPlace } from './in-place.ts';
import { traitsOf } from './kinds.ts';
import { spansInTree } from './result.ts';
import { hasOwnChange } from './spec.ts';
import { attemptOf, isOpen, statusOf, type Task } from './task.ts';

/**
 * Whether a task that has just ended may have changed the user's tree or a branch. Work in a
 * checkout does so only when the checkout's owner succeeds.
 */
export function mayHaveMovedTree(
  task: Task,
  { restored }: { readonly restored?: boolean },
): boolean {
  const hasSucceeded = statusOf(task) === 'done' && !restored;
  if (task.outcome?.undone) return true;
  if (traitsOf(task).isOwnEdit) return spansInTree(task).length > 0;
  if (task.isolated) return hasOwnChange(task) && hasSucceeded && !traitsOf(task).competes;
  const { mayHaveWritten, files } = attemptOf(task).change;
  return writesInPlace(task) && (hasSucceeded || mayHaveWritten || files.length > 0);
}

/** Whether the plan's checks must run once more: its writers have all ended, and some check has not met the tree. */
export function isFinalCheckDue(board: Board, plan: Plan): boolean {
  const hasChecks =
    plan.owesCheck ||
    (plan.check && plan.hasResult) ||
    plan.checked?.some((id) => id !== plan.lastWriter);
  if (plan.finalCheck || !hasChecks) return false;
  return !board.tasks
    .values()
    .some((task) => isOpen(task) && task.plan === plan.id && task.access === 'write');
}

export const plansInFinalCheck = (board: Board): Plan[] =>
  [...board.plans.values()].filter((plan) => isFinalCheckDue(board, plan));

const UNATTENDED = 'run:';

/** The id of a plan that the user runs themselves. It wakes the orchestrator only once that awaits it. */
export const unattendedPlan = (name: string): string => UNATTENDED + name;

export const isUnattended = (plan: string | undefined): boolean =>
  plan?.startsWith(UNATTENDED) ?? false;
