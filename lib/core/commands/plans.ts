/** A plan is open while any of its tasks is. */

import type { Draft } from '../draft.ts';
import { isOpen } from '../model/task.ts';

/** Call before a task is put in the plan. One that has ended opens again, as it was. */
export function openPlan(draft: Draft, id: string): void {
  const known = draft.findPlan(id);
  if (known && !known.outcome) return;
  const { startedAt = draft.now, failed = [] } = known ?? {};
  draft.emit({ type: 'plan_opened', plan: { id, startedAt, failed } });
}

/** Call after a task of the plan has ended, or moved to another. */
export function settlePlan(draft: Draft, id: string): void {
  const plan = draft.board.plans.get(id);
  const isBusy = draft.board.tasks.values().some((task) => task.plan === id && isOpen(task));
  if (!plan || plan.outcome || isBusy) return;
  draft.emit({ type: 'plan_ended', plan: id, outcome: plan.failed.length > 0 ? 'failed' : 'done' });
}
