/** A plan is open while any of its tasks is, and through its final check. */

import type { Draft } from '../draft.ts';
import { isFinalCheckDue, isUnattended } from '../model/plan.ts';
import { isOpen } from '../model/task.ts';

/** Call before a task is put in the plan. One that has ended opens again, as it was. */
export function openPlan(draft: Draft, id: string, check?: string): void {
  const known = draft.findPlan(id);
  if (known && !known.outcome) return;
  const plan = {
    id,
    startedAt: draft.now,
    failed: [],
    check,
    ...known,
    outcome: undefined,
    endedAt: undefined,
  };
  draft.emit({ type: 'plan_opened', plan });
}

/**
 * Lets a plan that the user ran wake the orchestrator. Call when the orchestrator starts work that
 * depends on it.
 */
export function awaitPlan(draft: Draft, id: string): void {
  const plan = draft.board.plans.get(id);
  if (plan && isUnattended(id) && !plan.isAwaited) draft.emit({ type: 'plan_awaited', plan: id });
}

/** Call after a task of the plan has ended, or moved to another. */
export function settlePlan(draft: Draft, id: string): void {
  const plan = draft.board.plans.get(id);
  const isBusy = draft.board.tasks.values().some((task) => task.plan === id && isOpen(task));
  if (!plan || plan.outcome || isBusy || isFinalCheckDue(draft.board, plan)) return;
  const hasFailed = plan.failed.length > 0 || plan.finalCheck === 'failed';
  draft.emit({ type: 'plan_ended', plan: id, outcome: hasFailed ? 'failed' : 'done' });
}
