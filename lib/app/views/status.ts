/** What a parent's tasks are doing, in words. */

import type { Coded } from '../../contract/messages.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import { named } from '../../core/commands/groups.ts';
import type { Draft } from '../../core/draft.ts';
import { post, topics, withdraw } from '../../core/inbox.ts';
import { plansInFinalCheck } from '../../core/model/plan.ts';
import { restatedToParent } from '../../core/text/restate.ts';
import { children, overview, taskStatus } from '../../core/text/status.ts';
import { statusForUser } from '../../core/text/to-user.ts';
import { boardView } from '../../core/views.ts';
import type { Ledger } from '../../store/ledger.ts';
import { placementOf } from '../placement.ts';

const LATEST_CHILDREN = 50;
const LATEST_FAILURES = 500;

/** `latest` is how many finished tasks it lists. */
export const overviewOf = (ledger: Ledger, { board, rules, now }: Draft, latest: number): string =>
  overview(boardView(board, rules, now), ledger.history(board.parentId, { limit: latest }).tasks);

/** Names every failure that is still to be dealt with, however old. */
export function overviewForUser(ledger: Ledger, draft: Draft, limit: number): Coded {
  const { board, rules, now } = draft;
  const failures = ledger.history(board.parentId, { only: 'failures', limit: LATEST_FAILURES });
  const latest = ledger.history(board.parentId, { only: 'top', limit });
  return statusForUser(boardView(board, rules, now), {
    finished: [...failures.tasks, ...latest.tasks.filter(({ status }) => status !== 'failed')],
    hasEarlier: latest.next !== undefined,
    isInFinalCheck: plansInFinalCheck(board).length > 0,
    broken: board.head.broken ?? [],
  });
}

export function statusOfTask(
  draft: Draft,
  id: string,
  offset: number,
  withBrief: boolean,
): { id: TaskId; text: string } {
  const { task, wait } = placementOf(draft, named(draft, id));
  return { id: task.id, text: taskStatus(task, wait, offset, withBrief) };
}

export function childrenOf(ledger: Ledger, { board, rules, now }: Draft): string {
  const { active, queue } = boardView(board, rules, now);
  const { tasks } = ledger.history(board.parentId, { limit: LATEST_CHILDREN });
  return children([...active, ...queue, ...tasks]);
}

const LATEST_RESTATED = 30;

/** Call after the orchestrator's conversation was compacted. */
export function restate(ledger: Ledger, draft: Draft): void {
  const { board, rules, now } = draft;
  const { tasks } = ledger.history(board.parentId, { limit: LATEST_RESTATED });
  const text = restatedToParent(boardView(board, rules, now), tasks);
  withdraw(draft, undefined, topics.compaction);
  if (text) post(draft, undefined, { text, wake: 'never', topic: topics.compaction });
}
