import type { Plan } from '../../contract/records.ts';
import type { Board } from './board.ts';
import { isOpen } from './task.ts';

/** Whether the plan's checks must run once more: its writers have all ended, and some after others. */
export function isFinalCheckDue(board: Board, plan: Plan): boolean {
  if (plan.finalCheck || !plan.checked?.some((id) => id !== plan.lastWriter)) return false;
  return !board.tasks
    .values()
    .some((task) => isOpen(task) && task.plan === plan.id && task.access === 'write');
}

export const plansInFinalCheck = (board: Board): Plan[] =>
  [...board.plans.values()].filter((plan) => isFinalCheckDue(board, plan));
