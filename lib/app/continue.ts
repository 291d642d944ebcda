/** Answers a help request, sends finished work back, or steers work that is under way. */

import type { Help } from '../contract/records.ts';
import type { Actor } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { answerHelp } from '../core/commands/help.ts';
import { cancelParts } from '../core/commands/outcome.ts';
import { moveToPlan, openAttempt } from '../core/commands/tasks.ts';
import type { Draft } from '../core/draft.ts';
import { post, topics } from '../core/inbox.ts';
import { LIMITS, SHOWN } from '../core/limits.ts';
import type { Task } from '../core/model/task.ts';
import { attemptOf, isAsking, isOpen } from '../core/model/task.ts';
import { head } from '../core/text/excerpt.ts';
import { orderFrom } from '../core/text/to-child.ts';
import { requireReachable } from './admission/reach.ts';
import { countDispatch, requireRoom } from './admission/room.ts';
import { requireText } from './admission/text.ts';
import type { Call } from './call.ts';
import type { Placement } from './placement.ts';
import { placementOf } from './placement.ts';

export type Continued = 'answered' | 'reopened' | 'steered';

export interface Continuation {
  /** A task's, a child's or a help request's. */
  readonly id: string;
  readonly prompt: string;
}

/** The request that an order answers. One written before its sender saw the request is no answer. */
function answeredBy(draft: Draft, task: Task, id: string, from: Actor): Help | undefined {
  const { help } = task;
  if (!help || keyOf(id) === help.id) return help;
  const isUnread = draft.board.inbox.some(
    ({ topic, offeredAs }) => topic === topics.help(help.id) && !offeredAs,
  );
  return isAsking(task) || (from === 'parent' && isUnread) ? undefined : help;
}

/** A finished task that is sent back joins `plan`. */
export function continueTask(
  draft: Draft,
  { id, prompt, from, plan }: Continuation & { from: Actor; plan: string },
): { task: Task; how: Continued } {
  requireText('prompt', prompt, LIMITS.prompt);
  const task = draft.task(id);
  requireReachable(task);
  const help = answeredBy(draft, task, id, from);
  const text = orderFrom(from, prompt, help);
  const how = help ? 'answered' : isOpen(task) ? 'steered' : 'reopened';
  if (task.gates.review !== 'none') {
    draft.emit({ type: 'brief_amended', id: task.id, text: head(text, SHOWN.amendment) });
  }
  if (how === 'answered') {
    cancelParts(draft, task, 'The request was answered directly.');
    answerHelp(draft, task, text);
  } else {
    if (how === 'reopened') {
      requireRoom(draft);
      openAttempt(draft, task.id, plan, false);
    } else if (attemptOf(task).isHelping) moveToPlan(draft, task, plan);
    post(draft, task.id, { text, wake: 'now' });
  }
  return { task: draft.task(task.id), how };
}

export function parentContinues(call: Call, order: Continuation): Placement & { how: Continued } {
  call.settings.requireSound();
  return call.execute((draft) => {
    countDispatch(draft, call.origin);
    const { task, how } = continueTask(draft, { ...order, from: 'parent', plan: call.origin.plan });
    return { ...placementOf(draft, task), how };
  });
}
