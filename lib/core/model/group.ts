/** A group stands for one task per item. */

import type { TaskPreview } from '../../contract/views.ts';
import { asTaskId, type Status, type TaskId } from '../../contract/vocabulary.ts';
import { inBranch, inCommand, inPrompt } from '../text/item.ts';
import type { TaskSpec } from './spec.ts';
import { statusOf, type Task } from './task.ts';

export type FanOut = NonNullable<TaskSpec['fanOut']>;
export type Item = FanOut['items'][number];
type Tally = NonNullable<Task['tally']>;

export const NO_TALLY: Tally = { begun: 0, hasStarted: false, done: 0, cancelled: 0, failed: [] };

export const memberId = (group: TaskId, { number }: Item): TaskId => asTaskId(`${group}/${number}`);

export function progressOf({ fanOut, tally = NO_TALLY, outcome }: Task): TaskPreview['progress'] {
  if (!fanOut) return undefined;
  const [size, { done }, failed] = [fanOut.items.length, tally, tally.failed.length];
  return { size, done, failed, cancelled: outcome ? size - done - failed : tally.cancelled };
}

/** How many of a group's items have not ended, whether or not they have a task yet. */
export function itemsLeft(group: Task): number {
  const { size = 0, done = 0, failed = 0, cancelled = 0 } = progressOf(group) ?? {};
  return size - done - failed - cancelled;
}

export function memberSpec(group: Task, entry: Item): TaskSpec {
  const { agent, access, priority, after, budget, isolated, setup, tests, tries, model } = group;
  const { role, images, needsApproval, fanOut, target, inPlaceBecause, takesTurns } = group;
  const { item, writes = group.writes } = entry;
  const { check } = group.gates;
  return {
    agent,
    access,
    priority,
    after,
    budget,
    isolated,
    target: target?.commitsTo ? { ...target, commitsTo: inBranch(target.commitsTo, item) } : target,
    inPlaceBecause,
    takesTurns,
    setup,
    tests,
    tries,
    model,
    role,
    item,
    writes,
    images,
    protected: group.protected,
    reports: group.reports,
    usersRequest: group.usersRequest,
    needsApproval,
    id: memberId(group.id, entry),
    kind: 'work',
    group: group.id,
    prompt: inPrompt(group.prompt, item),
    gates: { ...group.gates, check: check && fanOut ? inCommand(check, item, fanOut) : check },
  };
}

/** A failure that was given up counts as cancelled. */
export const countsAs = (task: Task): Status => (task.isDismissed ? 'cancelled' : statusOf(task));

/** `by` is 1 when the member ends, and -1 when it is opened again. */
export function tallied(tally: Tally, { id, outcome, isDismissed }: Task, by: 1 | -1): Tally {
  if (!outcome) return tally;
  const status = isDismissed ? 'cancelled' : outcome.status;
  if (status !== 'failed') return { ...tally, [status]: tally[status] + by };
  return {
    ...tally,
    failed: by > 0 ? [...tally.failed, id] : tally.failed.filter((other) => other !== id),
  };
}
