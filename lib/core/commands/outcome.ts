/** Ends tasks as done, failed or cancelled, and tells whoever is waiting for them. */

import { codesOf, inEnglish, type Words } from '../../contract/messages.ts';
import type { Cause, TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import type { Finish } from '../events.ts';
import { post, topics, withdraw } from '../inbox.ts';
import { LIMITS } from '../limits.ts';
import { isRejected } from '../model/attempt.ts';
import { dependantsOf, openParts, openTask } from '../model/board.ts';
import { sinceWork } from '../model/gates.ts';
import { traitsOf } from '../model/kinds.ts';
import { isOrder } from '../model/notice.ts';
import { STOPPED } from '../model/stage.ts';
import { attemptOf, reportsToOwner, statusOf, type Task } from '../model/task.ts';
import { closeStage } from '../stages/record.ts';
import { lines } from '../text/excerpt.ts';
import {
  couldNotHelp,
  doneLine,
  doneNotice,
  failedEditNotice,
  failureNotice,
  gatesLapsed,
  PAUSED_AFTER_FAILURES,
} from '../text/to-parent.ts';
import { fillGroup, recallGroupOf } from './groups.ts';
import { answerAskers, raiseAgain, releaseAskers } from './help.ts';
import { settlePlan } from './plans.ts';

/** If a cancelled helper was also answering another task's request, the parent hears of it again. */
export function cancelParts(draft: Draft, owner: Task, reason: Words): void {
  const released = openParts(draft.board, owner).flatMap(({ id }) => cancelOne(draft, id, reason));
  for (const helpId of released.filter((id) => id !== owner.help?.id)) raiseAgain(draft, helpId);
}

const because = (reason: Words): Pick<Finish, 'reason' | 'coded'> => ({
  reason: inEnglish(reason),
  coded: codesOf(reason),
});

function end(draft: Draft, id: TaskId, finish: Finish): Task {
  const task = draft.task(id);
  cancelParts(draft, task, `${id} ended.`);
  if (task.help) withdraw(draft, undefined, topics.help(task.help.id));
  recallGroupOf(draft, task);
  draft.emit({ type: 'task_finished', id, ...finish });
  fillGroup(draft, task.group);
  settlePlan(draft, task.plan);
  return draft.task(id);
}

/** Gives the task its standing result back, and drops the orders of the attempt that was given up. */
function restore(draft: Draft, id: TaskId): void {
  const { inbox } = end(draft, id, { outcome: 'done', restored: true });
  const noticeIds = inbox.filter(isOrder).map((notice) => notice.id);
  if (noticeIds.length > 0) draft.emit({ type: 'notices_withdrawn', to: id, noticeIds });
}

/** Call once the attempt's last stage has passed. */
export function succeed(draft: Draft, id: TaskId): void {
  const task = end(draft, id, { outcome: 'done' });
  if (reportsToOwner(task) || traitsOf(task).isOwnEdit) return;
  answerAskers(draft, task);
  // A group has one notice for all its tasks.
  if (!openTask(draft.board, task.group)) announceDone(draft, task);
}

function announceDone(draft: Draft, task: Task): void {
  const { id } = task;
  const onlyHelped = attemptOf(task).isHelping || traitsOf(task).helps;
  const line = doneLine(task, onlyHelped);
  const [dependant] = dependantsOf(draft.board, id);
  post(draft, undefined, {
    text: onlyHelped || dependant ? line : doneNotice(task),
    line,
    wake: onlyHelped ? 'never' : 'plan',
    plan: (dependant ?? task).plan,
    topic: topics.outcome(id),
  });
}

/**
 * Call when a done task can claim less than before, as after a failed final check. Rewrites the
 * notice of its result, unless that is already on its way to the parent.
 */
export function restateOutcome(draft: Draft, id: TaskId): void {
  const task = draft.task(id);
  const waiting = draft.board.inbox.findLast(
    ({ topic, offeredAs, line, wake }) =>
      topic === topics.outcome(id) && !offeredAs && line !== undefined && wake === 'plan',
  );
  if (!waiting || statusOf(task) !== 'done') return;
  const line = doneLine(task, false);
  draft.emit({ type: 'notices_withdrawn', noticeIds: [waiting.id] });
  const { wake, plan, topic } = waiting;
  post(draft, undefined, {
    text: waiting.text === waiting.line ? line : doneNotice(task),
    line,
    wake,
    plan,
    topic,
  });
}

function pauseAfterFailures(draft: Draft, last: Task): void {
  const { failuresInARow, paused } = draft.board.head;
  if (failuresInARow < LIMITS.failuresInARow || paused) return;
  draft.emit({ type: 'queue_paused', cause: 'failures' });
  post(draft, undefined, {
    text: lines(
      openTask(draft.board, last.group) && failureNotice(last, [], []),
      PAUSED_AFTER_FAILURES,
    ),
    wake: 'now',
    plan: last.plan,
  });
}

/** The orchestrator's own edit is already in the user's tree, so if its check fails, that tree is marked broken. */
function announceFailedEdit(draft: Draft, task: Task): void {
  const { id, attempts } = task;
  const check = sinceWork(attemptOf(task), 'check');
  if (check?.outcome === 'failed') {
    const { command = '', ending = '', codedEnding, output = '', onto: since } = check.evidence;
    const { suspects = [], brokenChecks = [] } = draft.board.head;
    draft.emit({
      type: 'check_broken',
      id,
      since,
      failure: { command, ending, codedEnding, output },
    });
    draft.emit({ type: 'tree_judged', suspects: [...new Set([...suspects, id])], brokenChecks });
  }
  const wake = attempts.length <= draft.rules.maxRework ? 'now' : 'never';
  post(draft, undefined, { text: failedEditNotice(task), wake, topic: topics.outcome(id) });
}

export function fail(draft: Draft, id: TaskId, cause: Cause, reason: Words): void {
  closeStage(draft, id, { outcome: STOPPED, cause });
  const attempt = attemptOf(draft.task(id));
  // A done task that fails while answering another task's help request stays done, unless a gate
  // rejected what it wrote to the user's tree.
  if (attempt.isHelping && (draft.task(id).isolated || !isRejected(attempt))) {
    restore(draft, id);
    const helpIds = releaseAskers(draft, id);
    const task = draft.task(id);
    for (const helpId of helpIds)
      raiseAgain(draft, helpId, couldNotHelp(task, helpId, inEnglish(reason)));
    const lapse = helpIds.length === 0 && gatesLapsed(task);
    if (lapse) post(draft, undefined, { text: lapse, wake: 'never' });
    return;
  }
  const task = end(draft, id, { outcome: 'failed', cause, ...because(reason) });
  if (reportsToOwner(task)) return;
  if (traitsOf(task).isOwnEdit) {
    announceFailedEdit(draft, task);
    return;
  }
  const held = dependantsOf(draft.board, id).map((dependant) => dependant.id);
  const helpIds = releaseAskers(draft, id);
  const text = failureNotice(task, held, helpIds);
  // A group tells of its failures when it ends.
  if (!openTask(draft.board, task.group) || helpIds.length > 0)
    post(draft, undefined, { text, wake: 'now', plan: task.plan, topic: topics.outcome(id) });
  pauseAfterFailures(draft, task);
}

/**
 * Cancels a task's attempt with its parts, and returns the help requests that it leaves unanswered.
 * A task that has a standing result is done again.
 */
export function cancelOne(draft: Draft, id: TaskId, reason: Words): string[] {
  const task = openTask(draft.board, id);
  if (!task) return [];
  closeStage(draft, id, { outcome: STOPPED });
  if (task.standing === undefined) end(draft, id, { outcome: 'cancelled', ...because(reason) });
  else restore(draft, id);
  return releaseAskers(draft, id);
}

/** Call once a finished task's change is out of the user's tree. */
export function markUndone(draft: Draft, id: TaskId, receipt: string, reason: Words): void {
  recallGroupOf(draft, draft.task(id));
  draft.emit({ type: 'receipt_stored', id, receipt });
  withdraw(draft, undefined, topics.outcome(id));
  draft.emit({ type: 'task_finished', id, outcome: 'cancelled', ...because(reason), undone: true });
  settlePlan(draft, draft.task(id).plan);
}
