/** Where a task works: in a checkout, or in place in the user's tree. */

import type { TaskId } from '../../contract/vocabulary.ts';
import { traitsOf } from './kinds.ts';
import type { TaskSpec } from './spec.ts';
import type { Task } from './task.ts';
import { attemptOf, isOpen, isUnderWay, stageOf } from './task.ts';

/** The task whose checkout this one works in, which may be itself. */
export const holderOf = (task: TaskSpec): TaskId | undefined =>
  task.isolated ? task.id : task.inCheckoutOf;

export const writesInPlace = (task: TaskSpec): boolean =>
  task.access === 'write' && !holderOf(task);

/** Nothing lands while such a task is at work or in its gates. */
export const isUsingTree = (task: Task): boolean => attemptOf(task).claimed && isUnderWay(task);

/**
 * A change that needs no review joins the merge queue for its first check already. That check then
 * runs on the merged result, and need not run again.
 */
export function isInMergeQueue(task: Task): boolean {
  const { kind } = stageOf(task);
  const isEarly = (kind === 'check' || kind === 'prove') && task.gates.review === 'none';
  // Tries at one task are never stacked on each other. The one that wins lands as its owner.
  return (
    isOpen(task) &&
    !(stageOf(task).wasHeld && !isUnderWay(task)) &&
    task.isolated === true &&
    (kind === 'land' || isEarly) &&
    !traitsOf(task).competes
  );
}

/** The name that the task's checkout goes by. A child's folder is fixed for life, so it outlasts a try. */
export const checkoutNameOf = (holder: Task): TaskId => holder.adoptedFrom ?? holder.id;
