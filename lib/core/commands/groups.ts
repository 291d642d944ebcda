/** Makes a group's tasks, a few ahead of those that are running. */

import type { TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { openParts, openTask } from '../model/board.ts';
import { countsAs, type Item, memberId, memberSpec } from '../model/group.ts';
import { stageOf, type Task } from '../model/task.ts';
import { addTask, openAttempt } from './tasks.ts';

const AHEAD = 64;

/** True if a task that the group waits for was cancelled, so a new task of the group would wait for ever. */
const hasLostInput = (draft: Draft, group: Task): boolean =>
  group.after.some((id) => countsAs(draft.task(id)) === 'cancelled');

function begin(draft: Draft, group: Task, entry: Item): void {
  if (!draft.find(memberId(group.id, entry))) addTask(draft, memberSpec(group, entry), group.plan);
}

export function fillGroup(draft: Draft, id: TaskId | undefined): void {
  const group = openTask(draft.board, id);
  // The group's stage already has an outcome while the group is being cancelled.
  if (!group?.fanOut || stageOf(group).outcome || hasLostInput(draft, group)) return;
  const { items } = group.fanOut;
  const start = group.tally?.begun ?? 0;
  let begun = start;
  const hasRoom = (): boolean => openParts(draft.board, group).length < draft.rules.slots + AHEAD;
  for (let entry = items[begun]; entry && hasRoom(); entry = items[begun]) {
    begin(draft, group, entry);
    begun += 1;
  }
  if (begun > start) draft.emit({ type: 'items_begun', id: group.id, count: begun });
}

/** As `draft.find`, but a task of a group that has not been made yet is made now. */
export function findOrBegin(draft: Draft, id: string): Task | undefined {
  const known = draft.find(id);
  const [, stem, number] = (!known && /^(.+)\/(\d+)$/.exec(id.trim())) || [];
  const group = openTask(draft.board, stem);
  const entry = group?.fanOut?.items.find((each) => String(each.number) === number);
  if (!group || !entry || hasLostInput(draft, group)) return known;
  begin(draft, group, entry);
  return draft.find(id);
}

/** Brings the task's group back onto the board if it has ended, so that its tally counts the next event. */
export function recallGroupOf(draft: Draft, { group }: Task): Task | undefined {
  return group && draft.find(group);
}

/** Dismisses a failed task. If it was its group's last failure, the group is reopened so that it can end as done. */
export function dismissFailure(draft: Draft, task: Task): void {
  recallGroupOf(draft, task);
  draft.emit({ type: 'failure_dismissed', id: task.id });
  const group = recallGroupOf(draft, task);
  if (group && countsAs(group) === 'failed' && group.tally?.failed.length === 0)
    openAttempt(draft, group.id, group.plan, { isHelping: false });
}

/** The task that a caller names. Refuses an id that names none. */
export const named = (draft: Draft, id: string): Task => findOrBegin(draft, id) ?? draft.task(id);

/** Those of a group's tasks that have been made. */
export const membersOf = (draft: Draft, group: Task): Task[] =>
  (group.fanOut?.items ?? []).flatMap((entry) => draft.find(memberId(group.id, entry)) ?? []);
