/** How results are put to another agent. */

import { SHOWN } from '../limits.ts';
import { commandsMet, hasPassed, proofOf, stagesDue } from '../model/gates.ts';
import { traitsOf } from '../model/kinds.ts';
import { gatesStillHold, resultAttemptOf, resultOf, spansInTree } from '../model/result.ts';
import { attemptOf, statusOf, type Task } from '../model/task.ts';
import { viewOf } from '../stages/views.ts';
import { type Attributes, envelope } from './envelope.ts';
import { ends, head, lines, listed, page, tail } from './excerpt.ts';

/** What passing its gates lets a task claim, such as `check passed`. */
export function gateClaims(task: Task): string[] {
  const attempt = resultAttemptOf(task);
  return stagesDue(task, attempt)
    .filter((kind) => hasPassed(attempt, kind))
    .flatMap((kind) => viewOf({ kind }).passed?.(task, attempt) ?? []);
}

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
  return envelope('task-result', { id, ...standing, proof: proofOf(task), ...more }, content);
}

export const restOf = (task: Task, offset: number): string =>
  `The rest: orchestration_status(id: "${task.id}", offset: ${offset}).`;

/** A result from before the task was sent back must not pass for what it has done since. */
export function fullReport(task: Task): string {
  if (task.standing === undefined || statusOf(task) === 'done' || task.outcome?.undone)
    return resultOf(task);
  return lines(attemptOf(task).report, '[Its earlier result, which is kept:]', resultOf(task));
}

/** One page of the result, and how to get the next. */
export function resultPage(task: Task, offset: number, size: number, more?: Attributes): string {
  const { text, next } = page(fullReport(task), offset, size);
  return lines(resultEnvelope(task, text, more), next !== undefined && restOf(task, next));
}

/** The result for an agent that did not ask for it page by page. */
export function resultInShort(task: Task, size: number): string {
  const { text, next } = ends(resultOf(task), size);
  return lines(resultEnvelope(task, text), next !== undefined && restOf(task, next));
}

const OPEN_POINTS_TITLES = [
  '(open|unresolved|remaining) (points?|issues?|questions?|items?)',
  '(未决|遗留|待解决|未解决|待确认|开放|待办|未完成|未尽)的?(问题|事项|事宜|项|点)?',
].join('|');
/** A heading or a label, with any marks and numbers before it. A sentence that starts so is neither. */
const OPEN_POINTS = new RegExp(
  `^[ \\t#*_>\\d.)一二三四五、（）【-]*(${OPEN_POINTS_TITLES})[ *_】]*([:：(（/]|$)`,
  'im',
);

export const hasOpenPoints = (report: string): boolean => OPEN_POINTS.test(report);

/** A report from "Open points" onwards or, if it has no such heading, its end. */
export function openPointsOf(report: string): string {
  const start = report.search(OPEN_POINTS);
  return start < 0
    ? tail(report, SHOWN.ending)
    : ends(report.slice(start).trim(), SHOWN.openPoints).text;
}

/** The files that a done writer changed, and the commands that passed. */
export function changesLine(task: Task): string | false {
  const files = [...new Set(spansInTree(task).flatMap((span) => span.files))];
  const check = commandsMet(task, resultAttemptOf(task))
    .map((each) => head(each, SHOWN.passedCheck))
    .join('; ');
  const attributes = { task: task.id, check: check || undefined };
  return (files.length > 0 || check !== '') && envelope('changes', attributes, listed(files));
}
