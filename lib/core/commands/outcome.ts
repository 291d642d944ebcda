/** How a task ends: the one path to an outcome, and to whoever must hear of it. */

import type { Cause, TaskId } from '../../contract/vocabulary.ts';
import { dependantsOf, openParts, openTask, openTasks } from '../board.ts';
import { describePressure, isParentSpent, recordedPressure, shareOf } from '../budget.ts';
import type { Draft } from '../draft.ts';
import type { Finish } from '../events.ts';
import { isOrder, post, topics, withdraw } from '../letters.ts';
import { LIMITS } from '../limits.ts';
import { isReviewPart, keepsOutcome, modelOf, type RunEnding, type Task } from '../task.ts';
import { helperAnswer } from '../text/to-child.ts';
import * as toParent from '../text/to-parent.ts';
import type { Usage } from '../usage.ts';

export function charge(draft: Draft, id: TaskId, usage: Partial<Usage>, model?: string): void {
  const task = draft.task(id);
  const wasSpent = shareOf(recordedPressure(draft.board, draft.rules)) >= 1;
  draft.emit({ type: 'usage_recorded', id, model: model ?? modelOf(task) ?? 'none', usage });
  const pressure = recordedPressure(draft.board, draft.rules);
  if (pressure && !wasSpent && shareOf(pressure) >= 1) {
    const text = toParent.budgetSpent(describePressure(pressure));
    post(draft, undefined, { text, wake: 'batch', batch: task.batch });
  }
}

/** Closes the task's open run, if it has one, and charges its time. */
export function closeRun(
  draft: Draft,
  id: TaskId,
  ending: RunEnding,
  { text, until = draft.now }: { text?: string; until?: number } = {},
): void {
  const run = draft.task(id).runs.at(-1);
  if (!run || run.ending) return;
  draft.emit({ type: 'run_ended', id, ending, text });
  charge(draft, id, { seconds: Math.max(0, until - run.startedAt) / 1000 });
}

/** Charges the time of the task's open check, if it has one. */
export function closeCheck(draft: Draft, id: TaskId, until = draft.now): void {
  const { checkingSince } = draft.task(id);
  if (checkingSince === undefined) return;
  draft.emit({ type: 'check_stopped', id });
  charge(draft, id, { seconds: Math.max(0, until - checkingSince) / 1000 });
}

const askersOf = (draft: Draft, id: TaskId): Task[] =>
  openTasks(draft.board).filter((task) => task.help?.helperId === id);

/** Hands an answer to a task that asked. Its request stays open until the child has it. */
export function answerHelp(draft: Draft, asker: Task, text: string): void {
  if (!asker.help) return;
  const topic = topics.help(asker.help.id);
  withdraw(draft, undefined, topic);
  draft.emit({ type: 'help_assigned', id: asker.id });
  post(draft, asker.id, { text, wake: 'now', topic });
  if (asker.status === 'waiting') {
    draft.emit({ type: 'task_requeued', id: asker.id, keepsClaim: false });
  }
}

/** Unassigns the requests that a task will not answer after all, and returns their ids. */
function releaseAskers(draft: Draft, id: TaskId): string[] {
  return askersOf(draft, id).flatMap((asker) => {
    draft.emit({ type: 'help_assigned', id: asker.id });
    return asker.help?.id ?? [];
  });
}

/** Wakes the parent for a request that it had passed on, and takes for dealt with. */
export function raiseAgain(draft: Draft, helpId: string, text = toParent.helperGone(helpId)): void {
  post(draft, undefined, { text, wake: 'now', topic: topics.help(helpId) });
}

/** Another task may have been waiting for one of these helpers too, and the parent must know. */
export function cancelParts(draft: Draft, owner: Task, reason: string): void {
  const released = openParts(draft.board, owner).flatMap(({ id }) => cancelOne(draft, id, reason));
  for (const helpId of released.filter((id) => id !== owner.help?.id)) raiseAgain(draft, helpId);
}

function end(draft: Draft, id: TaskId, finish: Finish): Task {
  closeCheck(draft, id);
  const task = draft.task(id);
  cancelParts(draft, task, `${id} ended.`);
  if (task.help) withdraw(draft, undefined, topics.help(task.help.id));
  draft.emit({ type: 'task_finished', id, ...finish });
  return draft.task(id);
}

/** Gives a lent task its outcome back, and drops the request that it was lent for. */
function restore(draft: Draft, id: TaskId): void {
  const { mail } = end(draft, id, { outcome: 'done', restored: true });
  const letterIds = mail.filter(isOrder).map((letter) => letter.id);
  if (letterIds.length > 0) draft.emit({ type: 'letters_withdrawn', to: id, letterIds });
}

export function succeed(draft: Draft, id: TaskId): void {
  const task = end(draft, id, { outcome: 'done' });
  if (isReviewPart(task)) return;
  for (const asker of askersOf(draft, id)) {
    if (asker.help) answerHelp(draft, asker, helperAnswer(task, asker.help));
  }
  const line = toParent.doneLine(task);
  const onlyHelped = task.lent || task.purpose.kind === 'helper';
  const [dependant] = dependantsOf(draft.board, id);
  post(draft, undefined, {
    text: onlyHelped || dependant ? line : toParent.doneNotice(task),
    line,
    wake: onlyHelped ? 'never' : 'batch',
    batch: (dependant ?? task).batch,
    topic: topics.outcome(id),
  });
}

export function fail(draft: Draft, id: TaskId, cause: Cause, reason: string): void {
  closeRun(draft, id, cause);
  if (keepsOutcome(draft.task(id))) {
    restore(draft, id);
    for (const helpId of releaseAskers(draft, id))
      raiseAgain(draft, helpId, toParent.couldNotHelp(draft.task(id), helpId, reason));
    return;
  }
  const sessionSpent =
    (cause === 'over_budget' && isParentSpent(draft.board, draft.rules, draft.now)) || undefined;
  const task = end(draft, id, { outcome: 'failed', cause, reason, sessionSpent });
  if (isReviewPart(task)) return;
  const held = dependantsOf(draft.board, id).map((dependant) => dependant.id);
  const text = toParent.failureNotice(task, held, releaseAskers(draft, id));
  // The session's budget stops every task, and the parent can do nothing about any one of them.
  const timing = sessionSpent
    ? ({ wake: 'batch', batch: task.batch } as const)
    : ({ wake: 'now' } as const);
  post(draft, undefined, { text, ...timing, topic: topics.outcome(id) });
  const { failuresInARow, paused } = draft.board.head;
  if (failuresInARow >= LIMITS.failuresInARow && !paused) {
    draft.emit({ type: 'queue_paused', cause: 'failures' });
    post(draft, undefined, { text: toParent.PAUSED_AFTER_FAILURES, wake: 'now' });
  }
}

/** Cancels one task with its parts, and returns the help requests that it leaves unanswered. */
export function cancelOne(draft: Draft, id: TaskId, reason: string): string[] {
  if (!openTask(draft.board, id)) return [];
  closeRun(draft, id, 'cancelled');
  if (keepsOutcome(draft.task(id))) restore(draft, id);
  else end(draft, id, { outcome: 'cancelled', reason });
  return releaseAskers(draft, id);
}
