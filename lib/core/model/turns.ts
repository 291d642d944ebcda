/**
 * Changes that conflict resolve in turn, so each does so once, against all that lands before it. From its
 * conflict until it lands, a change keeps later ones in the same files waiting. They hold no slot meanwhile.
 */

import type { Attempt } from './attempt.ts';
import { isInMergeQueue, takesPartInQueue } from './isolation.ts';
import { branchOf } from './spec.ts';
import { attemptOf, isUnderWay, type Task } from './task.ts';

export const turnOf = (task: Task): Attempt['turn'] => attemptOf(task).turn;

function sharesFile(task: Task, other: Task): boolean {
  if (other.id === task.id || branchOf(other) !== branchOf(task)) return false;
  const files = new Set(attemptOf(task).change.files);
  return attemptOf(other).change.files.some((file) => files.has(file));
}

/** The change that must land before this one may resolve its conflict, or join the merge queue. */
export function aheadInTurn(open: readonly Task[], task: Task): Task | undefined {
  const turn = turnOf(task);
  if (turn === 'held' || (turn !== 'wanted' && !takesPartInQueue(task))) return undefined;
  const isAhead = (other: Task): boolean =>
    turnOf(other) === 'held' ||
    (turn === 'wanted' ? isInMergeQueue(other) && isUnderWay(other) : turnOf(other) === 'wanted');
  return open.find((other) => !other.hold && isAhead(other) && sharesFile(task, other));
}
