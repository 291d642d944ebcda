/** Which ids a new task may take, and which tasks it may wait for. */

import { asTaskId, keyOf, type TaskId } from '../../contract/vocabulary.ts';
import { findOrBegin } from '../../core/commands/groups.ts';
import type { Draft } from '../../core/draft.ts';
import { LIMITS } from '../../core/limits.ts';
import { type FanOut, memberId } from '../../core/model/group.ts';
import { statusOf, type Task } from '../../core/model/task.ts';
import { quote, Refusal } from '../../core/refusal.ts';

/** `#` is left out, so that a caller's id never collides with a part's. */
const ID_PATTERN = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .:/-]*$/u;
/** A task named `sisyphus` could sign its notes as the orchestrator. */
const RESERVED_ID = /^(all|sisyphus|help-\d+)$/;

export const isReservedId = (id: string): boolean => RESERVED_ID.test(keyOf(id));

export function chooseId(draft: Draft, wanted: string | undefined): TaskId {
  if (wanted === undefined) {
    let number = draft.board.head.taskCount + 1;
    while (draft.find(`t${number}`)) number += 1;
    return asTaskId(`t${number}`);
  }
  const id = wanted.trim();
  if (id.length > LIMITS.id || !ID_PATTERN.test(id) || isReservedId(id)) {
    throw new Refusal(
      'bad_argument',
      `The id ${quote(wanted)} cannot be used. Take up to ${LIMITS.id} letters, digits and ` +
        '"_-.:/", other than "all", "sisyphus" and "help-<number>".',
    );
  }
  const taken = findOrBegin(draft, id);
  if (taken) {
    throw new Refusal(
      'duplicate_id',
      `The id ${quote(id)} is taken by a task that is ${statusOf(taken)}. ` +
        'Choose another id, or continue that task.',
    );
  }
  return asTaskId(id);
}

export function upstreamOf(draft: Draft, ids: readonly string[]): Task[] {
  const tasks = ids.map((id) => {
    const task = findOrBegin(draft, id);
    if (task && !task.owner && statusOf(task) !== 'cancelled') return task;
    const problem = !task
      ? 'is no earlier task'
      : task.owner
        ? 'is part of a task'
        : 'was cancelled';
    throw new Refusal(
      task ? 'wrong_state' : 'unknown_id',
      `after names ${quote(id)}, which ${problem}. Dispatch it first, or leave it out.`,
    );
  });
  return [...new Set(tasks)];
}

/** A group's tasks are named after it, so those names must be free too. */
export function requireFreeIds(draft: Draft, group: TaskId, fanOut: FanOut | undefined): void {
  const taken = fanOut?.items.map((entry) => memberId(group, entry)).find((id) => draft.find(id));
  if (taken)
    throw new Refusal(
      'duplicate_id',
      `The id ${quote(taken)} is taken, and a task of this group needs it. Choose another id.`,
    );
}
