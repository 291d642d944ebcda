/** What a task has to show for itself, over all its attempts. */

import { MESSAGES } from '../../contract/messages.ts';
import type { CheckView, ReviewView, TaskDetail } from '../../contract/views.ts';
import { type Attempt, isRejected, reportOf } from './attempt.ts';
import { writesInPlace } from './in-place.ts';
import { branchOf } from './spec.ts';
import { isKind } from './stage.ts';
import { attemptOf, stagesOf, type Task } from './task.ts';

/** The attempt whose report is the result: the standing one, or else the latest. */
export const resultAttemptOf = (task: Task): Attempt =>
  task.attempts[task.standing ?? -1] ?? attemptOf(task);

export const resultOf = (task: Task): string => reportOf(resultAttemptOf(task));

/** The attempts that no gate has accepted: all since the standing one. */
export const unacceptedAttempts = ({ attempts, standing = -1 }: Task): readonly Attempt[] =>
  attempts.slice(standing + 1);

/**
 * False if an attempt after the standing one may have changed the user's files, or was rejected by
 * a gate. Always true with a checkout.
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

/** The changes that the task has made to the user's tree, or to its branch, oldest first, each with its time. */
export const spansInTree = (task: Task): (Span & { readonly at: number })[] =>
  task.attempts.flatMap((attempt) => {
    const { files, inTreeAt } = attempt.change;
    const isInTree = files.length > 0 && (inTreeAt !== undefined || writesInPlace(task));
    return isInTree
      ? spanOf(attempt).map((span) => ({ ...span, at: inTreeAt ?? task.createdAt }))
      : [];
  });

/** The changes of all these tasks, oldest first. */
export const spansInOrder = (tasks: readonly Task[]): Span[] =>
  tasks.flatMap(spansInTree).sort((a, b) => a.at - b.at);

/** All that the task has to show, landed or not. */
export function allSpans(task: Task): Span[] {
  if (!task.isolated) return task.attempts.flatMap((attempt) => spanOf(attempt));
  const latest = attemptOf(task);
  return [...spansInTree(task), ...(latest.change.inTreeAt === undefined ? spanOf(latest) : [])];
}

/** Ledger format 2 kept a recheck in the `land` stage. */
export const checksOf = ({ attempts }: Task): CheckView[] =>
  attempts
    .flatMap(({ stages }) => stages)
    .flatMap((stage) => {
      const evidence = isKind(stage, 'check') || isKind(stage, 'land') ? stage.evidence : {};
      const { command, ending, codedEnding, exitCode = null, output = '', isExcused } = evidence;
      return ending === undefined
        ? []
        : {
            round: stage.round,
            passed: exitCode === 0 || !!isExcused,
            command,
            ending,
            codedEnding,
            exitCode,
            output,
          };
    });

export const reviewsOf = (task: Task): ReviewView[] =>
  stagesOf(task, 'review').flatMap(({ round, evidence: { by, verdict, findings = [], unseen } }) =>
    by && verdict ? { round, by, verdict, findings, unseen } : [],
  );

export const mergedWhileAtWork = ({ stages }: Attempt): string[] =>
  stages.flatMap((stage) => (isKind(stage, 'work') && stage.evidence.mergedByCode) || []);

/** Its commits on its branch, oldest first. */
export const commitsOf = (task: Task): string[] =>
  stagesOf(task, 'land').flatMap(
    ({ outcome, evidence }) => (outcome === 'landed' && evidence.commit) || [],
  );

export const deliveryOf = (task: Task): Pick<TaskDetail, 'branch' | 'commit'> => ({
  branch: branchOf(task),
  commit: task.outcome?.undone ? undefined : commitsOf(task).at(-1),
});

type Aftermath = Pick<
  TaskDetail,
  | 'leftBehind'
  | 'noLongerIgnored'
  | 'updatePackages'
  | 'inPlaceBecause'
  | 'mergedByCode'
  | 'branch'
  | 'commit'
>;

/** What the user must know of the task's work that its diff does not show. */
export function aftermathOf(task: Task): Aftermath {
  const landings = task.outcome?.undone ? [] : stagesOf(task, 'land').map((each) => each.evidence);
  const merged = [
    ...new Set([
      ...landings.flatMap((each) => each.mergedByCode ?? []),
      ...mergedWhileAtWork(resultAttemptOf(task)),
    ]),
  ];
  const exposed = [...new Set(landings.flatMap((each) => each.exposed ?? []))];
  return {
    ...deliveryOf(task),
    mergedByCode: merged.length > 0 ? merged : undefined,
    leftBehind: attemptOf(task).change.leftBehind,
    noLongerIgnored: exposed.length > 0 ? exposed : undefined,
    updatePackages: landings.findLast((each) => each.updatePackages)?.updatePackages,
    inPlaceBecause: task.inPlaceBecause && MESSAGES[task.inPlaceBecause],
  };
}

/** The task's change, as its latest run left it. */
export function changeOf(holder: Task): { base: string; tip: string } {
  const { base, tip } = attemptOf(holder).change;
  if (base && tip) return { base, tip };
  throw new Error(`The change of ${holder.id} was not recorded.`);
}
