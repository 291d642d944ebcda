/** What the user does without a model turn. The parent learns of each at its next step. */

import { coded, say, type Words } from '../contract/messages.ts';
import type { Budget } from '../contract/records.ts';
import type { ShownTask } from '../contract/rpc.ts';
import { MEASURES } from '../contract/vocabulary.ts';
import { parentBudget } from '../core/budget.ts';
import { named } from '../core/commands/groups.ts';
import { goOnWithinBudget } from '../core/commands/usage.ts';
import type { Draft } from '../core/draft.ts';
import { post } from '../core/inbox.ts';
import { SHOWN } from '../core/limits.ts';
import { termsOf } from '../core/model/approval.ts';
import { openTasks } from '../core/model/board.ts';
import { isUnattended } from '../core/model/plan.ts';
import { Refusal } from '../core/refusal.ts';
import { head, listed } from '../core/text/excerpt.ts';
import { asDoneByUser } from '../core/text/to-parent.ts';
import { cancel } from './cancel.ts';
import type { Continued } from './continue.ts';
import { continueTaskOrGroup } from './retry-group.ts';

export const tell = (draft: Draft, text: string): void =>
  post(draft, undefined, { text, wake: 'never' });

/** The user spoke or set work going. Notices may wake the parent again, and `maxDispatches` restarts. */
export function userReturned(draft: Draft): void {
  const { muted, dispatches } = draft.board.head;
  if (muted || dispatches > 0) draft.emit({ type: 'user_returned' });
}

export function userStoppedParent(draft: Draft): void {
  const { muted, revision } = draft.board.head;
  if (revision > 0 && !muted) draft.emit({ type: 'parent_muted' });
}

export function userCancels(draft: Draft, id: string): Words {
  const account = cancel(draft, id, 'user');
  if (account) tell(draft, asDoneByUser(account));
  return account ?? say('did.cancelNothing');
}

/** Cancels everything, and refuses further dispatches: the orchestrator may be in the middle of a request. */
export function userStops(draft: Draft): Words {
  const account = userCancels(draft, 'all');
  if (!draft.board.head.halted) draft.emit({ type: 'parent_muted', halts: true });
  return coded(account, say('did.stop'));
}

const VERBS: Readonly<Record<Continued | 'retried', string>> = {
  retried: 'retried the failures of',
  judged: 'replaced the check of',
  amended: 'changed the terms of',
  answered: 'answered the help request of',
  reopened: 'sent back',
  steered: 'wrote to',
};

export function userContinues(draft: Draft, id: string, prompt: string): Words {
  const { plan: own } = named(draft, id);
  const plan = isUnattended(own) ? own : `user:${draft.board.head.revision}`;
  const { task, how } = continueTaskOrGroup(draft, { id, prompt, from: 'user', plan });
  userReturned(draft);
  tell(draft, `The user ${VERBS[how]} ${task.id}: ${head(prompt, SHOWN.reason)}`);
  return say('did.send', task);
}

export function userPauses(draft: Draft): Words {
  if (draft.board.head.paused) return say('did.pauseAgain');
  draft.emit({ type: 'queue_paused', cause: 'user' });
  tell(draft, 'The user paused the queue.');
  return say('did.pause');
}

export function userResumes(draft: Draft): Words {
  userReturned(draft);
  if (!draft.board.head.paused) return say('did.resumeAgain');
  draft.emit({ type: 'queue_resumed' });
  tell(draft, 'The user resumed the queue.');
  return say('did.resume');
}

/** Sets the session's budget to absolute values, which may be lower than now but not below the configured limits. */
export function userRaisesBudget(draft: Draft, budget: Budget): Words {
  if (Object.keys(budget).length === 0)
    throw new Refusal('bad_argument', 'Give a limit for tokens, seconds or cost.');
  const current = parentBudget(draft.board, draft.rules);
  const changes = MEASURES.flatMap((measure) => {
    const [least, from = 0, to] = [
      draft.rules.budget?.[measure],
      current[measure],
      budget[measure],
    ];
    if (to === undefined || to === from) return [];
    if (least === undefined) throw new Refusal('bad_argument', say('no.limit'));
    if (to < least) throw new Refusal('bad_argument', say('no.belowSettings', { limit: least }));
    return { isRaise: to > from, measure, to };
  });
  if (changes.length === 0) return 'The budget is at that already.';
  draft.emit({ type: 'budget_raised', budget });
  if (changes.some(({ isRaise }) => isRaise)) userReturned(draft);
  goOnWithinBudget(draft);
  const verb = changes.every(({ isRaise }) => isRaise) ? 'raised' : 'changed';
  const limits = changes.map(({ measure, to }) => `${measure} to ${to}`).join(', ');
  tell(draft, `The user ${verb} the session's budget: ${limits}.`);
  return say('did.budget', {
    limits: changes.map(({ measure, to }) => `${measure} ${to}`).join(', '),
  });
}

/**
 * Only the user can approve: no tool calls this. With `shown`, it approves only those tasks, and
 * only if their terms are unchanged.
 */
export function userApproves(draft: Draft, shown?: readonly ShownTask[]): Words {
  const all = openTasks(draft.board).filter((task) => task.needsApproval);
  const seen = new Set<string | undefined>(
    all
      .filter(
        (task) => shown?.some(({ id, terms }) => id === task.id && terms === termsOf(task)) ?? true,
      )
      .map(({ id }) => id),
  );
  const waiting = all.filter(({ id, group }) => seen.has(id) || seen.has(group));
  if (waiting.length === 0)
    return say(all.length > 0 ? 'did.approveChanged' : 'did.approveNothing');
  for (const { id } of waiting) draft.emit({ type: 'approval_set', id });
  userReturned(draft);
  const ids = waiting
    .filter(({ group }) => !waiting.some(({ id }) => id === group))
    .map(({ id }) => id);
  tell(draft, `The user approved ${listed(ids)}.`);
  return say('did.approve', { ids: listed(ids) });
}
