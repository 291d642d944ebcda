/** How results are put to another agent. */

import { traitsOf } from '../model/kinds.ts';
import { gatesStillHold, resultOf } from '../model/result.ts';
import type { Task } from '../model/task.ts';
import { attemptOf, statusOf } from '../model/task.ts';
import { stageKindsOf } from '../stages/table.ts';
import { viewOf } from '../stages/views.ts';
import { type Attributes, envelope } from './envelope.ts';
import { lines, page } from './excerpt.ts';

/** What passing its gates lets a task claim, such as `check passed`. */
export const gateClaims = (task: Task): string[] =>
  stageKindsOf(task).flatMap((kind) => viewOf({ kind }).passed?.(task) ?? []);

/** What stands behind a done task's result. Helpers and reviews make no such claim. */
export function verification(task: Task): string | undefined {
  if (statusOf(task) !== 'done' || !traitsOf(task).isWork) return undefined;
  return (gatesStillHold(task) && gateClaims(task).join(', ')) || 'unverified';
}

export function resultEnvelope(task: Task, content: string, more: Attributes = {}): string {
  const { id, outcome } = task;
  const { verdict } = attemptOf(task);
  if (verdict) return envelope('review-report', { id, verdict }, content);
  const standing = { status: statusOf(task), cause: outcome?.cause, gates: verification(task) };
  return envelope('task-result', { id, ...standing, ...more }, content);
}

export const restOf = (task: Task, offset: number): string =>
  `The rest: orchestration_status(id: "${task.id}", offset: ${offset}).`;

/** One page of the result, and how to get the next. */
export function resultPage(task: Task, offset: number, size: number, more?: Attributes): string {
  const { text, next } = page(resultOf(task), offset, size);
  return lines(resultEnvelope(task, text, more), next !== undefined && restOf(task, next));
}
