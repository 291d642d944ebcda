/** What the user does without a model turn. The parent learns of each at its next step. */

import { say } from '../contract/messages.ts';
import type { Budget } from '../contract/records.ts';
import { MEASURES } from '../contract/vocabulary.ts';
import { parentBudget } from '../core/budget.ts';
import { named } from '../core/commands/groups.ts';
import { goOnWithinBudget } from '../core/commands/usage.ts';
import type { Draft } from '../core/draft.ts';
import { post } from '../core/inbox.ts';
import { SHOWN } from '../core/limits.ts';
import { openTasks } from '../core/model/board.ts';
import { isUnattended } from '../core/model/plan.ts';
import { Refusal } from '../core/refusal.ts';
import { head, lines, listed } from '../core/text/excerpt.ts';
import { cancel } from './cancel.ts';
import type { Continued } from './continue.ts';
import { continueTaskOrGroup } from './retry-group.ts';

export function tell(draft: Draft, text: string): string {
  post(draft, undefined, { text, wake: 'never' });
  return text;
}

/** The user spoke or set work going. Notices may wake the parent again, and `maxDispatches` restarts. */
export function userReturned(draft: Draft): void {
  const { muted, dispatches } = draft.board.head;
  if (muted || dispatches > 0) draft.emit({ type: 'user_returned' });
}

export function userStoppedParent(draft: Draft): void {
  const { muted, revision } = draft.board.head;
  if (revision > 0 && !muted) draft.emit({ type: 'parent_muted' });
}

export function userCancels(draft: Draft, id: string): string {
  const account = cancel(draft, id, 'user');
  return account ? tell(draft, account) : 'Nothing is open.';
}

/** The orchestrator may be in the middle of a request, whose calls must not start work anew. */
export function userStops(draft: Draft): string {
  const account = userCancels(draft, 'all');
  if (!draft.board.head.halted) draft.emit({ type: 'parent_muted', halts: true });
  return lines(account, say('did.stop'));
}

const VERBS: Readonly<Record<Continued | 'retried', string>> = {
  retried: 'retried the failures of',
  judged: 'replaced the check of',
  amended: 'changed the terms of',
  answered: 'answered the help request of',
  reopened: 'sent back',
  steered: 'wrote to',
};

export function userContinues(draft: Draft, id: string, prompt: string): string {
  const { plan: own } = named(draft, id);
  const plan = isUnattended(own) ? own : `user:${draft.board.head.revision}`;
  const { task, how } = continueTaskOrGroup(draft, { id, prompt, from: 'user', plan });
  userReturned(draft);
  return tell(draft, `The user ${VERBS[how]} ${task.id}: ${head(prompt, SHOWN.reason)}`);
}

export function userPauses(draft: Draft): string {
  if (draft.board.head.paused) return 'The queue is already paused.';
  draft.emit({ type: 'queue_paused', cause: 'user' });
  return tell(draft, 'The user paused the queue.');
}

export function userResumes(draft: Draft): string {
  userReturned(draft);
  if (!draft.board.head.paused) return 'The queue is not paused.';
  draft.emit({ type: 'queue_resumed' });
  return tell(draft, 'The user resumed the queue.');
}

/** Also takes a raise back, as far as the configured limit. The same request twice does no more than once. */
export function userRaisesBudget(draft: Draft, budget: Budget): string {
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
    return { isRaise: to > from, text: `${measure} to ${to}` };
  });
  if (changes.length === 0) return 'The budget is at that already.';
  draft.emit({ type: 'budget_raised', budget });
  if (changes.some(({ isRaise }) => isRaise)) userReturned(draft);
  goOnWithinBudget(draft);
  const verb = changes.every(({ isRaise }) => isRaise) ? 'raised' : 'changed';
  const limits = changes.map(({ text }) => text).join(', ');
  return tell(draft, `The user ${verb} the session's budget: ${limits}.`);
}

/** No tool leads here, so no model can approve. */
export function userApproves(draft: Draft): string {
  const waiting = openTasks(draft.board).filter((task) => task.needsApproval);
  if (waiting.length === 0) return 'Nothing is waiting for approval.';
  for (const { id } of waiting) draft.emit({ type: 'approval_set', id });
  userReturned(draft);
  const ids = waiting
    .filter(({ group }) => !waiting.some(({ id }) => id === group))
    .map(({ id }) => id);
  return tell(draft, `The user approved ${listed(ids)}.`);
}
