import type { Plan } from '../../contract/records.ts';
import type { Board } from './board.ts';
import { writesInPlace } from './isolation.ts';
import { traitsOf } from './kinds.ts';
import type { Task } from './task.ts';
import { attemptOf, isOpen, statusOf } from './task.ts';

/** For a task that has just ended. Work in a checkout reaches the tree only as its holder succeeds. */
export function mayHaveMovedTree(
  task: Task,
  { restored }: { readonly restored?: boolean },
): boolean {
  const hasSucceeded = statusOf(task) === 'done' && !restored;
  if (task.outcome?.undone) return true;
  if (task.isolated) return hasSucceeded && !traitsOf(task).competes;
  const { mayHaveWritten, files } = attemptOf(task).change;
  return writesInPlace(task) && (hasSucceeded || mayHaveWritten || files.length > 0);
}

/** Whether the plan's checks must run once more: its writers have all ended, and some after others. */
export function isFinalCheckDue(board: Board, plan: Plan): boolean {
  const hasChecks =
    (plan.check && plan.hasResult) || plan.checked?.some((id) => id !== plan.lastWriter);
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
