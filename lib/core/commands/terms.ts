/** Replaces a task's gates or its model, in whatever state it is. */

import type { Draft } from '../draft.ts';
import type { Terms } from '../events.ts';
import { post, topics } from '../inbox.ts';
import { commandsOf, type Gates } from '../model/spec.ts';
import { STOPPED } from '../model/stage.ts';
import {
  attemptOf,
  hasRun,
  isOpen,
  isUnderWay,
  stageOf,
  statusOf,
  type Task,
} from '../model/task.ts';
import { addressees } from '../stages/race.ts';
import { closeStage } from '../stages/record.ts';
import { firstGateOf, ruleOf } from '../stages/table.ts';
import { newTerms } from '../text/to-child.ts';
import { cancelParts } from './outcome.ts';

const isInGate = (task: Task): boolean => ruleOf(stageOf(task)).rejectsAs !== undefined;

/** True if the task's child was already told its gates, or the notice with them is in its inbox. */
const hasOldTerms = (task: Task): boolean =>
  attemptOf(task).childId !== undefined ||
  hasRun(task) ||
  task.inbox.some(({ topic }) => topic === topics.opening);

const differ = (a: Gates, b: Gates): boolean => a.check !== b.check || a.prove !== b.prove;

/** Sends a task that is in its gates back to its check, as when the check or the checkout was replaced. */
function restartGates(draft: Draft, task: Task): void {
  if (!isUnderWay(task) || !isInGate(task) || commandsOf(task.gates).length === 0) return;
  cancelParts(draft, task, 'The gates were replaced.');
  closeStage(draft, task.id, { outcome: STOPPED });
  draft.emit({
    type: 'stage_entered',
    id: task.id,
    kind: firstGateOf(task),
    round: stageOf(task).round,
  });
}

export function replaceTerms(draft: Draft, task: Task, terms: Terms): void {
  const hasNewGates = terms.gates !== undefined && differ(task.gates, terms.gates);
  for (const id of new Set([task, ...addressees(draft, task)].map((each) => each.id))) {
    draft.emit({ type: 'terms_replaced', id, terms });
    if (!hasNewGates) continue;
    const each = draft.task(id);
    if (hasOldTerms(each)) post(draft, id, { text: newTerms(each), wake: 'never' });
    restartGates(draft, each);
  }
}

/** Whether new gates can judge what the task has, with no more work from its child. */
export function canBeJudged(task: Task, terms: Terms | undefined, hasPrompt: boolean): boolean {
  if (isOpen(task) || !terms?.gates || commandsOf(terms.gates).length === 0) return false;
  if (statusOf(task) === 'done') return !hasPrompt;
  // After a check that could not run, a prompt is about that check and not about the work.
  return stageOf(task).outcome === 'not_run' || (!hasPrompt && isInGate(task));
}
