import { type Actor, keyOf } from '../../contract/vocabulary.ts';
import { dependantsOf } from '../board.ts';
import type { Draft } from '../draft.ts';
import { isOrder, post, topics } from '../letters.ts';
import { LIMITS, requireText, SHOWN } from '../limits.ts';
import { quote, Refusal } from '../refusal.ts';
import { type Help, isOpen, type Task } from '../task.ts';
import { head } from '../text/excerpt.ts';
import { message } from '../text/to-child.ts';
import { requireRoom } from './dispatch.ts';
import { answerHelp, cancelParts } from './outcome.ts';

export type Continued = 'answered' | 'reopened' | 'steered';

/** The batch of tasks that came from dsh-my-go's ledger. */
export const IMPORTED_BATCH = 'imported';

/** Refuses a task whose child cannot take another message. */
export function requireReachable(task: Task): void {
  const refuse = (problem: string): never => {
    throw new Refusal('wrong_state', `${quote(task.id)} ${problem}`);
  };
  if (task.status === 'cancelled') refuse('was cancelled, and stays so. Dispatch a new task.');
  if (task.purpose.kind === 'reviewer' || task.purpose.kind === 'deep_review') {
    refuse('is a review, which stays independent. Continue the reviewed task, or review again.');
  }
  if (task.owner && !isOpen(task)) {
    refuse(`was a helper of ${task.owner} and has ended. Forward again, or dispatch a new task.`);
  }
  if (task.batch === IMPORTED_BATCH && !task.childId) {
    refuse('was imported without a child that could be resumed. Dispatch a new task.');
  }
  // A task that has ended reads nothing until it is sent back, so that must stay possible.
  if (isOpen(task) && task.mail.filter(isOrder).length >= LIMITS.mailPerTask) {
    refuse(`has ${LIMITS.mailPerTask} unread messages, which is the limit. Wait for it to run.`);
  }
}

export function reopen(draft: Draft, task: Task, batch: string, lent: boolean): void {
  requireRoom(draft);
  if (lent) draft.emit({ type: 'result_kept', id: task.id });
  const [dependant] = dependantsOf(draft.board, task.id);
  draft.emit({ type: 'task_reopened', id: task.id, batch: dependant?.batch ?? batch, lent });
}

/** The request that a message answers. One written before its sender saw the request is no answer. */
function answeredBy(draft: Draft, task: Task, id: string, from: Actor): Help | undefined {
  const { help } = task;
  if (!help || keyOf(id) === help.id) return help;
  const isAsking = task.status === 'running' && help.run === task.runs.length;
  const isUnread = draft.board.notices.some(
    ({ topic, offeredAs }) => topic === topics.help(help.id) && !offeredAs,
  );
  return isAsking || (from === 'parent' && isUnread) ? undefined : help;
}

/** Answers a help request, sends finished work back, or steers work that is under way. */
export function continueTask(
  draft: Draft,
  { id, prompt, from, batch }: { id: string; prompt: string; from: Actor; batch: string },
): { task: Task; how: Continued } {
  requireText('prompt', prompt, LIMITS.prompt);
  const task = draft.task(id);
  requireReachable(task);
  const help = answeredBy(draft, task, id, from);
  const text = message(from, prompt, help);
  const how = help ? 'answered' : isOpen(task) ? 'steered' : 'reopened';
  if (task.review !== 'none') {
    draft.emit({ type: 'brief_amended', id: task.id, text: head(text, SHOWN.amendment) });
  }
  if (how === 'answered') {
    cancelParts(draft, task, 'The request was answered directly.');
    answerHelp(draft, task, text);
  } else {
    if (how === 'reopened') reopen(draft, task, batch, false);
    else if (task.lent) draft.emit({ type: 'task_rebatched', id: task.id, batch });
    post(draft, task.id, { text, wake: 'now' });
  }
  return { task: draft.task(task.id), how };
}
