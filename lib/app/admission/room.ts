/** Whether the session may take on more work. */

import { say } from '../../contract/messages.ts';
import { describePressure, parentPressure, shareOf } from '../../core/budget.ts';
import type { Draft } from '../../core/draft.ts';
import { LIMITS } from '../../core/limits.ts';
import { openTasks } from '../../core/model/board.ts';
import { itemsLeft } from '../../core/model/group.ts';
import { Refusal } from '../../core/refusal.ts';
import { budgetSpent } from '../../core/text/to-parent.ts';
import type { Origin } from '../call.ts';

/** Counts a command that can start a run, or refuses it past `maxDispatches` or the budget. */
export function countDispatch(draft: Draft, { workspace }: Origin): void {
  const { board, rules } = draft;
  if (board.head.halted)
    throw new Refusal('not_allowed', say('did.stop'), {
      forModel: 'The user stopped all work. Start none until they speak again.',
    });
  const pressure = parentPressure(board, rules, draft.now);
  if (pressure && shareOf(pressure) >= 1) {
    const budget = describePressure(pressure);
    throw new Refusal(
      'over_budget',
      `Dispatch has stopped: ${budget} is spent. Raise it to go on.`,
      { forModel: budgetSpent(budget) },
    );
  }
  if (board.head.dispatches >= rules.maxDispatches) {
    throw new Refusal(
      'dispatch_limit',
      `That is more than ${rules.maxDispatches} dispatches in a row. Raise maxDispatches, or use each.`,
      {
        forModel: `You have dispatched ${rules.maxDispatches} times since the user last spoke, which is the limit (maxDispatches). Stop, and tell the user where things stand.`,
      },
    );
  }
  draft.emit({ type: 'dispatch_counted', workspace });
}

/** `items` is given for a group. */
export function requireRoom(draft: Draft, items?: number): void {
  const open = openTasks(draft.board).filter((task) => !task.owner && !task.group);
  const count = open.reduce((sum, task) => sum + (task.fanOut ? itemsLeft(task) : 1), items ?? 1);
  if (open.length >= LIMITS.singleTasks)
    throw new Refusal(
      'over_limit',
      `${LIMITS.singleTasks} tasks are open, which is the limit. Wait for some, or cancel some.`,
    );
  if (count > LIMITS.openTasks)
    throw new Refusal(
      'over_limit',
      `That would make ${count} open tasks, with those of groups; the limit is ${LIMITS.openTasks}. Wait for some, or cancel some.`,
    );
}
