/** A task's checkout, and its way from there through the merge queue. */

import type { TaskId } from '../../contract/vocabulary.ts';
import { recheckedFor } from './attempt.ts';
import { traitsOf } from './kinds.ts';
import type { TaskSpec } from './spec.ts';
import { hasOwnChange } from './spec.ts';
import { attemptOf, isOpen, isUnderWay, stageOf, type Task } from './task.ts';

/** The task whose checkout this one works in, which may be itself. */
export const holderOf = (task: TaskSpec): TaskId | undefined =>
  task.isolated ? task.id : task.inCheckoutOf;

/** It has passed its gates, and is landing or being checked again for that. */
export function isLanding(task: Task): boolean {
  const { kind } = stageOf(task);
  return kind === 'land' || (kind === 'check' && recheckedFor(attemptOf(task))?.kind === 'land');
}

/**
 * A change that needs no review joins the merge queue for its first check already. That check then
 * runs on the merged result, and need not run again.
 */
export function takesPartInQueue(task: Task): boolean {
  const { kind } = stageOf(task);
  const isEarly = (kind === 'check' || kind === 'prove') && task.gates.review === 'none';
  // Tries at one task are never stacked on each other. The one that wins lands as its owner.
  return hasOwnChange(task) && (isLanding(task) || isEarly) && !traitsOf(task).competes;
}

export const isInMergeQueue = (task: Task): boolean =>
  isOpen(task) && !(stageOf(task).wasHeld && !isUnderWay(task)) && takesPartInQueue(task);

/**
 * The task id under which the checkout is leased. A child's folder cannot change, so an owner that
 * adopts a try keeps the try's id.
 */
export const checkoutNameOf = (holder: Task): TaskId => holder.adoptedFrom ?? holder.id;
