/** Answers a help request, sends finished work back, or steers work that is under way. */

import { say } from '../contract/messages.ts';
import type { Help, UserMessage } from '../contract/records.ts';
import { type Actor, keyOf } from '../contract/vocabulary.ts';
import { answerHelp } from '../core/commands/help.ts';
import { cancelParts } from '../core/commands/outcome.ts';
import { moveToPlan, openAttempt } from '../core/commands/tasks.ts';
import { canBeJudged, replaceTerms } from '../core/commands/terms.ts';
import type { Draft } from '../core/draft.ts';
import type { Terms } from '../core/events.ts';
import { post, topics } from '../core/inbox.ts';
import { LIMITS, SHOWN } from '../core/limits.ts';
import { attemptOf, isAsking, isOpen, statusOf, type Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { addressees } from '../core/stages/race.ts';
import { head } from '../core/text/excerpt.ts';
import { GO_ON, orderFrom } from '../core/text/to-child.ts';
import { requireReachable } from './admission/reach.ts';
import { requireRoom } from './admission/room.ts';
import { requireText } from './admission/text.ts';

export type Continued = 'answered' | 'reopened' | 'steered' | 'judged' | 'amended';

interface Continuation {
  /** A task's, a child's or a help request's. */
  readonly id: string;
  readonly prompt?: string;
  readonly terms?: Terms;
  /** A writer that is done gets new work only once the user approves. A retry was approved before. */
  readonly needsApproval?: boolean;
}

/** The help request that an order answers. An order written before its sender saw the request answers none. */
function answeredBy(draft: Draft, task: Task, id: string, from: Actor): Help | undefined {
  const { help } = task;
  if (help && keyOf(id) === help.id && !help.isAwaited && !isAsking(task))
    throw new Refusal(
      'wrong_state',
      `${help.id} has been answered already. To add to that, continue ${quote(task.id)}.`,
    );
  if (!help || keyOf(id) === help.id) return help;
  const isUnread = draft.board.inbox.some(
    ({ topic, offeredAs }) => topic === topics.help(help.id) && !offeredAs,
  );
  return isAsking(task) || (from === 'parent' && isUnread) ? undefined : help;
}

function kindOfMessage(task: Task, help: Help | undefined): UserMessage['kind'] {
  if (isOpen(task)) return help ? 'answer' : 'steer';
  return statusOf(task) === 'failed' ? 'retry' : 'sendBack';
}

function reopen(draft: Draft, task: Task, plan: string, onlyJudges: boolean): void {
  requireRoom(draft);
  openAttempt(draft, task.id, plan, { isHelping: false, onlyJudges });
}

/** A finished task that is sent back joins `plan`. */
export function continueTask(
  draft: Draft,
  continuation: Continuation & { from: Actor; plan: string },
): { task: Task; how: Continued } {
  const { id, terms, from, plan } = continuation;
  if (continuation.prompt !== undefined || !terms)
    requireText('prompt', continuation.prompt ?? '', LIMITS.prompt);
  const before = draft.task(id);
  requireReachable(before);
  if (
    from === 'parent' &&
    isOpen(before) &&
    before.needsApproval &&
    continuation.prompt !== undefined
  )
    throw new Refusal(
      'wrong_state',
      `${quote(before.id)} waits for the user's approval of its brief as it stands. To change that, cancel_work it and ask anew.`,
    );
  const isJudged = canBeJudged(before, terms, continuation.prompt !== undefined);
  if (terms) replaceTerms(draft, before, terms);
  const task = draft.task(before.id);
  const ended = (how: Continued): { task: Task; how: Continued } => ({
    task: draft.task(task.id),
    how,
  });
  if (isOpen(task) && continuation.prompt === undefined) return ended('amended');
  const help = answeredBy(draft, task, id, from);
  const text = orderFrom(from, continuation.prompt ?? GO_ON, help);
  if (from === 'user' && continuation.prompt !== undefined) {
    const kind = kindOfMessage(task, help);
    const message = { kind, text: continuation.prompt, question: help?.content };
    draft.emit({ type: 'user_wrote', id: task.id, message });
  }
  // Any writer in a checkout may turn out to need a review.
  if (
    continuation.prompt !== undefined &&
    !isJudged &&
    (task.gates.review !== 'none' || task.isolated)
  ) {
    for (const each of new Set([task.id, ...addressees(draft, task).map((one) => one.id)]))
      draft.emit({ type: 'brief_amended', id: each, text: head(text, SHOWN.amendment) });
  }
  if (help) {
    cancelParts(draft, task, say('why.answered'));
    answerHelp(draft, task, text);
    return ended('answered');
  }
  // A new check counts too: if it fails, the writer is sent to mend whatever it prints.
  const isNewWork = statusOf(task) === 'done' && task.access === 'write';
  if (isNewWork && continuation.needsApproval)
    draft.emit({ type: 'approval_set', id: task.id, needsApproval: true });
  if (!isOpen(task)) reopen(draft, task, plan, isJudged);
  else if (attemptOf(task).isHelping) moveToPlan(draft, task, plan);
  if (!isJudged)
    for (const each of addressees(draft, task)) post(draft, each.id, { text, wake: 'now' });
  else if (continuation.prompt !== undefined) post(draft, task.id, { text, wake: 'never' });
  return ended(isJudged ? 'judged' : isOpen(task) ? 'steered' : 'reopened');
}
