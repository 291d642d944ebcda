/** How a task ends: the one path to an outcome, and to whoever must hear of it. */

import { dependantsOf, openParts, openTask, openTasks } from '../board.ts';
import { describePressure, recordedPressure, shareOf } from '../budget.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../letters.ts';
import { LIMITS } from '../limits.ts';
import { isReviewPart, modelOf, type RunEnding, type Task } from '../task.ts';
import { factsFrom } from '../text/facts.ts';
import { helperAnswer } from '../text/to-child.ts';
import * as toParent from '../text/to-parent.ts';
import type { Usage } from '../usage.ts';
import type { Cause, Outcome, TaskId } from '../vocabulary.ts';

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

/** Another task may have been waiting for one of these helpers too, and the parent must know. */
export function cancelParts(draft: Draft, owner: Task, reason: string): void {
  const released = openParts(draft.board, owner).flatMap(({ id }) => cancelOne(draft, id, reason));
  for (const helpId of released.filter((id) => id !== owner.help?.id)) {
    const text = toParent.helperGone(helpId);
    post(draft, undefined, { text, wake: 'now', topic: topics.help(helpId) });
  }
}

function end(draft: Draft, id: TaskId, outcome: Outcome, cause?: Cause, reason?: string): Task {
  const task = draft.task(id);
  cancelParts(draft, task, `${id} ended.`);
  if (task.help) withdraw(draft, undefined, topics.help(task.help.id));
  draft.emit({ type: 'task_finished', id, outcome, cause, reason });
  return draft.task(id);
}

export function succeed(draft: Draft, id: TaskId): void {
  const task = end(draft, id, 'done');
  if (isReviewPart(task)) return;
  for (const asker of askersOf(draft, id)) {
    if (asker.help) answerHelp(draft, asker, helperAnswer(task, asker.help));
  }
  const { workspace } = draft.board.head;
  if (draft.rules.lessons && workspace) {
    for (const lesson of factsFrom(task)) draft.emit({ type: 'lesson_learned', workspace, lesson });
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
  const task = end(draft, id, 'failed', cause, reason);
  if (isReviewPart(task)) return;
  const held = dependantsOf(draft.board, id).map((dependant) => dependant.id);
  const text = toParent.failureNotice(task, held, releaseAskers(draft, id));
  post(draft, undefined, { text, wake: 'now', topic: topics.outcome(id) });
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
  end(draft, id, 'cancelled', undefined, reason);
  return releaseAskers(draft, id);
}
