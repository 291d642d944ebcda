/** How results and findings are put to another agent. */

import { type Attributes, envelope } from '../envelope.ts';
import { type Finding, fullResult, type Task } from '../task.ts';
import { lines, page } from './excerpt.ts';

/** What stands behind a done task's claim. Help and review parts make no such claim. */
export function verification(task: Task): string | undefined {
  if (task.status !== 'done' || task.purpose.kind !== 'work') return undefined;
  const passed = [
    task.check && 'check passed',
    task.review !== 'none' && `${task.review} review passed`,
  ].filter(Boolean);
  return passed.length > 0 ? passed.join(', ') : 'unverified';
}

export function resultEnvelope(task: Task, content: string, more: Attributes = {}): string {
  if (task.verdict)
    return envelope('review-report', { id: task.id, verdict: task.verdict }, content);
  const { id, status, cause } = task;
  return envelope(
    'task-result',
    { id, status, cause, gates: verification(task), ...more },
    content,
  );
}

export const restOf = (task: Task, offset: number): string =>
  `The rest: orchestration_status(id: "${task.id}", offset: ${offset}).`;

/** One page of the result, and how to get the next. */
export function resultPage(task: Task, offset: number, size: number, more?: Attributes): string {
  const { text, next } = page(fullResult(task), offset, size);
  return lines(resultEnvelope(task, text, more), next !== undefined && restOf(task, next));
}

export function findingsEnvelope(from: string, findings: readonly Finding[]): string {
  const rows = findings.map(
    ({ kind, confidence, location, issue }, index) =>
      `${index + 1}. [${kind}, ${confidence} confidence] ${location}: ${issue}`,
  );
  return envelope('findings', { from }, rows.join('\n'));
}
