import type { Wait } from '../contract/views.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import type { Draft } from '../core/draft.ts';
import { openTask } from '../core/model/board.ts';
import type { Task } from '../core/model/task.ts';
import { advancing, waitOf } from '../core/schedule.ts';
import type { Call } from './call.ts';

/** Where a task stands just after a use case has set it going. */
export interface Placement {
  readonly task: Task;
  /** What holds it back, if it is queued. */
  readonly wait?: Wait;
}

export const placementOf = ({ board, rules, now }: Draft, task: Task): Placement => ({
  task,
  wait: waitOf(board, rules, now, task),
});

/** Whether the task needs a decision first, so that waiting for it would never end. */
export const isStuck = (call: Call, id: TaskId): boolean =>
  call.execute(({ board, rules, now }) => {
    const isOpen = openTask(board, id) !== undefined;
    return (
      isOpen && !advancing(board, rules, now, { ifApproved: true }).some((task) => task.id === id)
    );
  });
