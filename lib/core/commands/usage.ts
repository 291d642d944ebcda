import type { Usage } from '../../contract/records.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import { describePressure, recordedPressure, shareOf } from '../budget.ts';
import type { Draft } from '../draft.ts';
import { post } from '../inbox.ts';
import { modelOf } from '../model/task.ts';
import { budgetSpent } from '../text/to-parent.ts';

/** Records what a task used, and tells the parent when that spends the session's budget. */
export function charge(draft: Draft, id: TaskId, usage: Partial<Usage>, model?: string): void {
  const task = draft.task(id);
  const wasSpent = shareOf(recordedPressure(draft.board, draft.rules)) >= 1;
  draft.emit({ type: 'usage_recorded', id, model: model ?? modelOf(task) ?? 'none', usage });
  const pressure = recordedPressure(draft.board, draft.rules);
  if (pressure && !wasSpent && shareOf(pressure) >= 1) {
    const text = budgetSpent(describePressure(pressure));
    post(draft, undefined, { text, wake: 'plan', plan: task.plan });
  }
}
