/** What a task has to show for itself, over all its attempts. */

import type { CheckView, ReviewView, TaskDetail } from '../../contract/views.ts';
import type { Attempt } from './attempt.ts';
import { isRejected, reportOf } from './attempt.ts';
import { writesInPlace } from './isolation.ts';
import { isKind } from './stage.ts';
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
 * The gates vouch for the files as they were. A later attempt that came to nothing may have changed
 * them, unless it worked in a checkout.
 */
export const gatesStillHold = (task: Task): boolean =>
  task.isolated ||
  unacceptedAttempts(task).every((later) => !later.change.mayHaveWritten && !isRejected(later));

export const filesOf = (attempts: readonly Attempt[], which: 'files' | 'strayed'): string[] => [
  ...new Set(attempts.flatMap(({ change }) => change[which])),
];

/** What one attempt changed, between two marks. */
export interface Span {
  readonly from: string;
  readonly to: string;
  readonly files: readonly string[];
}

const spanOf = ({ change: { base, tip, files } }: Attempt, to = tip): Span[] =>
  base ? [{ from: base, to: to ?? base, files }] : [];

/**
 * What a reviewer must see, up to the mark `latest` if that is given. Each attempt is measured from
 * its own start, so that what other tasks changed between two attempts is left out.
 */
export function unacceptedSpans(task: Task, latest?: string): Span[] {
  // In a checkout, an attempt takes over all that is left of the one before.
  const attempts = task.isolated ? [attemptOf(task)] : unacceptedAttempts(task);
  return attempts.flatMap((attempt) =>
    spanOf(attempt, attempt === attemptOf(task) ? latest : (attempt.change.tip ?? latest)),
  );
}

/** The changes that the task has made to the user's tree, oldest first, each with its time. */
export const spansInTree = (task: Task): (Span & { readonly at: number })[] =>
  task.attempts.flatMap((attempt) => {
    const { files, inTreeAt } = attempt.change;
    const isInTree = files.length > 0 && (inTreeAt !== undefined || writesInPlace(task));
    return isInTree
      ? spanOf(attempt).map((span) => ({ ...span, at: inTreeAt ?? task.createdAt }))
      : [];
  });

/** All that the task has to show, landed or not. */
export function allSpans(task: Task): Span[] {
  if (!task.isolated) return task.attempts.flatMap((attempt) => spanOf(attempt));
  const latest = attemptOf(task);
  return [...spansInTree(task), ...(latest.change.inTreeAt === undefined ? spanOf(latest) : [])];
}

/** The check runs again before a landing, if the user's tree has moved. */
export const checksOf = ({ attempts }: Task): CheckView[] =>
  attempts
    .flatMap(({ stages }) => stages)
    .flatMap((stage) => {
      const evidence = isKind(stage, 'check') || isKind(stage, 'land') ? stage.evidence : {};
      const { command, ending, exitCode = null, output = '' } = evidence;
      return ending === undefined
        ? []
        : { passed: exitCode === 0, command, ending, exitCode, output };
    });

export const reviewsOf = (task: Task): ReviewView[] =>
  stagesOf(task, 'review').flatMap(({ evidence: { by, verdict, findings = [], unseen } }) =>
    by && verdict ? { by, verdict, findings, unseen } : [],
  );

type Aftermath = Pick<
  TaskDetail,
  'leftBehind' | 'noLongerIgnored' | 'updatePackages' | 'inPlaceBecause'
>;

/** What the user must know of the task's work that its diff does not show. */
export function aftermathOf(task: Task): Aftermath {
  const landings = task.outcome?.undone ? [] : stagesOf(task, 'land').map((each) => each.evidence);
  const exposed = [...new Set(landings.flatMap((each) => each.exposed ?? []))];
  return {
    leftBehind: attemptOf(task).change.leftBehind,
    noLongerIgnored: exposed.length > 0 ? exposed : undefined,
    updatePackages: landings.findLast((each) => each.updatePackages)?.updatePackages,
    inPlaceBecause: task.inPlaceBecause,
  };
}
