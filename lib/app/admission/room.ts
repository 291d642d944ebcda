/** Whether the session may take on more work. */

import { describePressure, parentPressure, shareOf } from '../../core/budget.ts';
import type { Draft } from '../../core/draft.ts';
import { LIMITS } from '../../core/limits.ts';
import { openTasks } from '../../core/model/board.ts';
import { progressOf } from '../../core/model/group.ts';
import type { Task } from '../../core/model/task.ts';
import { Refusal } from '../../core/refusal.ts';
import { budgetSpent } from '../../core/text/to-parent.ts';
import type { Origin } from '../call.ts';

/** Counts a command that can start a run, or refuses it past `maxDispatches` or the budget. */
export function countDispatch(draft: Draft, { workspace }: Origin): void {
  const { board, rules } = draft;
  if (board.head.halted)
    throw new Refusal(
      'not_allowed',
      'The user stopped all work. Start none until they speak again.',
    );
  const pressure = parentPressure(board, rules, draft.now);
  if (pressure && shareOf(pressure) >= 1) {
    throw new Refusal('over_budget', budgetSpent(describePressure(pressure)));
  }
  if (board.head.dispatches >= rules.maxDispatches) {
    throw new Refusal(
      'dispatch_limit',
      `You have dispatched ${rules.maxDispatches} times since the user last spoke, which is the ` +
        'limit (maxDispatches). Stop, and tell the user where things stand.',
    );
  }
  draft.emit({ type: 'dispatch_counted', workspace });
}

function weightOf(task: Task): number {
  const { size = 0, done = 0, failed = 0, cancelled = 0 } = progressOf(task) ?? {};
  return task.fanOut ? size - done - failed - cancelled : 1;
}

/** `items` is given for a group. */
export function requireRoom(draft: Draft, items?: number): void {
  const open = openTasks(draft.board).filter((task) => !task.owner && !task.group);
  const count = open.reduce((sum, task) => sum + weightOf(task), items ?? 1);
  if (open.length >= LIMITS.singleTasks)
    throw new Refusal(
      'over_limit',
      `${LIMITS.singleTasks} tasks are open, which is the limit. Wait for some, or cancel_work.`,
    );
  if (count > LIMITS.openTasks)
    throw new Refusal(
      'over_limit',
      `That would make ${count} open tasks, with those of groups; the limit is ${LIMITS.openTasks}. Wait for some, or cancel_work.`,
    );
}
