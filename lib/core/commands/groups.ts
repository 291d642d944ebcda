/** Makes a group's tasks, a few ahead of those that are running. */

import type { TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { openParts, openTask } from '../model/board.ts';
import type { Item } from '../model/group.ts';
import { memberId, memberSpec } from '../model/group.ts';
import type { Task } from '../model/task.ts';
import { stageOf } from '../model/task.ts';
import { addTask } from './tasks.ts';

const AHEAD = 64;

function begin(draft: Draft, group: Task, entry: Item): void {
  if (!draft.find(memberId(group.id, entry))) addTask(draft, memberSpec(group, entry), group.plan);
}

export function fillGroup(draft: Draft, id: TaskId | undefined): void {
  const group = openTask(draft.board, id);
  // Its stage has an outcome while it is being cancelled.
  if (!group?.fanOut || stageOf(group).outcome) return;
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
  if (!group || !entry) return known;
  begin(draft, group, entry);
  return draft.find(id);
}

/** The task that a caller names. Refuses an id that names none. */
export const named = (draft: Draft, id: string): Task => findOrBegin(draft, id) ?? draft.task(id);

/** Those of a group's tasks that have been made. */
export const membersOf = (draft: Draft, group: Task): Task[] =>
  (group.fanOut?.items ?? []).flatMap((entry) => draft.find(memberId(group.id, entry)) ?? []);
