/** The rules for a writer that has no checkout. lib/in-place has what it takes to run one. */

import { overlap } from '../scope.ts';
import type { FileChanges } from './attempt.ts';
import { traitsOf } from './kinds.ts';
import type { TaskSpec } from './spec.ts';
import type { Task } from './task.ts';
import { attemptOf, isUnderWay } from './task.ts';

export const writesInPlace = (task: TaskSpec): boolean =>
  task.access === 'write' && !task.isolated && !task.inCheckoutOf && !traitsOf(task).isOwnEdit;

export const hasClaim = (task: Task): boolean => attemptOf(task).claimed;

/** Nothing lands while such a task is at work or in its gates. */
export const isUsingTree = (task: Task): boolean => hasClaim(task) && isUnderWay(task);

/** The writer whose claim keeps this one from starting. */
export const rivalAmong = (claims: readonly Task[], { writes }: Task): Task | undefined =>
  claims.find((other) => overlap(writes, other.writes));

/** Notes the paths of a writer that runs beside this one, so that its changes are not taken for this one's. */
export function withNeighbour(change: FileChanges, { writes = [] }: Task): FileChanges {
  // Sorted, since a board's tasks come in another order once it has been reloaded.
  return { ...change, neighbours: [...new Set([...change.neighbours, ...writes])].sort() };
}
