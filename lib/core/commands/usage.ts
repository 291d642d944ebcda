/** Records usage, and what follows when it spends the session's budget or the user raises that. */

import type { Usage } from '../../contract/records.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import { describePressure, isParentSpent, recordedPressure, shareOf } from '../budget.ts';
import type { Draft } from '../draft.ts';
import type { Event } from '../events.ts';
import { post, topics, withdraw } from '../inbox.ts';
import { openTasks } from '../model/board.ts';
import { modelOf } from '../model/task.ts';
import { BUDGET_IS_BACK, budgetSpent, pausedOverPrice } from '../text/to-parent.ts';

/** Tells the parent when this spends the session's budget. That wakes it only if `plan` names one. */
function record(draft: Draft, event: Event, plan: () => string | undefined): void {
  const wasSpent = shareOf(recordedPressure(draft.board, draft.rules)) >= 1;
  draft.emit(event);
  const pressure = recordedPressure(draft.board, draft.rules);
  if (!pressure || wasSpent || shareOf(pressure) < 1) return;
  const [text, held] = [budgetSpent(describePressure(pressure)), plan()];
  post(draft, undefined, { text, wake: held ? 'plan' : 'never', plan: held, topic: topics.budget });
}

export function charge(draft: Draft, id: TaskId, usage: Partial<Usage>, model?: string): void {
  const task = draft.task(id);
  const event = { id, usage, model: model ?? modelOf(task) ?? 'none' };
  record(draft, { type: 'usage_recorded', ...event }, () => task.plan);
}

export function chargeParent(draft: Draft, usage: Partial<Usage>, model: string): void {
  record(draft, { type: 'parent_used', usage, model }, () => openTasks(draft.board)[0]?.plan);
}

/** Records that the spent budget stopped the orchestrator, so that it is woken when the budget is raised. */
export function awaitBudget(draft: Draft): void {
  if (!draft.board.head.awaitsBudget) draft.emit({ type: 'budget_awaited', isAwaited: true });
}

/** Call when the budget may have grown. Wakes the orchestrator; queued tasks start by themselves. */
export function goOnWithinBudget(draft: Draft): void {
  if (isParentSpent(draft.board, draft.rules, draft.now)) return;
  withdraw(draft, undefined, topics.budget);
  if (!draft.board.head.awaitsBudget) return;
  draft.emit({ type: 'budget_awaited' });
  post(draft, undefined, { text: BUDGET_IS_BACK, wake: 'now' });
}

/** Every queued task would fail for the same missing price, so they wait for it instead. */
export function pauseOverPrice(draft: Draft, problem: string, plan: string): void {
  if (draft.board.head.paused) return;
  draft.emit({ type: 'queue_paused', cause: 'unpriced' });
  post(draft, undefined, {
    text: pausedOverPrice(problem),
    wake: 'now',
    plan,
    topic: topics.price,
  });
}

export function settingsChanged(draft: Draft): void {
  goOnWithinBudget(draft);
  if (draft.board.head.paused !== 'unpriced') return;
  withdraw(draft, undefined, topics.price);
  draft.emit({ type: 'queue_resumed' });
}
