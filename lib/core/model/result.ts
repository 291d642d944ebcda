/** What a task has to show for itself, over all its attempts. */

import type { CheckView, ReviewView } from '../../contract/views.ts';
import type { Attempt } from './attempt.ts';
import { isRejected, reportOf } from './attempt.ts';
import type { Task } from './task.ts';
import { attemptOf, stagesOf } from './task.ts';

/** The attempt whose report is the result: the standing one, or else the latest. */
export const resultAttemptOf = (task: Task): Attempt =>
  task.attempts[task.standing ?? -1] ?? attemptOf(task);

export const resultOf = (task: Task): string => reportOf(resultAttemptOf(task));

/** The attempts that no gate has accepted: all since the standing one. */
export const unacceptedAttempts = ({ attempts, standing = -1 }: Task): readonly Attempt[] =>
  attempts.slice(standing + 1);

/**
 * Gates vouch only for the files that they saw. They no longer do once a later attempt, which failed
 * or was cancelled, may have written, or was itself rejected by a gate.
 */
export const gatesStillHold = (task: Task): boolean =>
  unacceptedAttempts(task).every((later) => !later.change.mayHaveWritten && !isRejected(later));

export const filesOf = (attempts: readonly Attempt[], which: 'files' | 'strayed'): string[] => [
  ...new Set(attempts.flatMap(({ change }) => change[which])),
];

/** What one attempt changed, between two marks. Without `to`, up to the workspace as it is now. */
export interface Span {
  readonly from: string;
  readonly to?: string;
  readonly files: readonly string[];
}

/**
 * What a reviewer must see. Each attempt is measured from its own start, so that what other tasks
 * changed between two attempts is left out.
 */
export const unacceptedSpans = (task: Task): Span[] =>
  unacceptedAttempts(task).flatMap((attempt) => {
    const { base, tip, files } = attempt.change;
    return base ? { from: base, to: attempt === attemptOf(task) ? undefined : tip, files } : [];
  });

export const checksOf = (task: Task): CheckView[] =>
  stagesOf(task, 'check').flatMap(({ outcome, evidence }) => {
    const { ending, exitCode = null, output = '' } = evidence;
    return ending === undefined ? [] : { passed: outcome === 'passed', ending, exitCode, output };
  });

export const reviewsOf = (task: Task): ReviewView[] =>
  stagesOf(task, 'review').flatMap(({ evidence: { by, verdict, findings = [] } }) =>
    by && verdict ? { by, verdict, findings } : [],
  );
