/** Which stages an attempt must pass, and what it can claim for having passed them. */

import type { Proof } from '../../contract/vocabulary.ts';
import type { StageKind } from '../stages/table.ts';
import { stageKindsOf } from '../stages/table.ts';
import type { Attempt } from './attempt.ts';
import { traitsOf } from './kinds.ts';
import { gatesStillHold, resultAttemptOf, spansInTree } from './result.ts';
import type { Gates } from './spec.ts';
import { commandsOf } from './spec.ts';
import type { StageOf } from './stage.ts';
import { isKind } from './stage.ts';
import type { Task } from './task.ts';
import { attemptOf, stageOf, statusOf } from './task.ts';

export const gatesOf = (task: Task, attempt: Attempt): Gates => attempt.gates ?? task.gates;

/** The latest stage of a kind, unless the child has worked again since. */
export function sinceWork<Kind extends StageKind>(
  { stages }: Attempt,
  kind: Kind,
): StageOf<Kind> | undefined {
  const last = stages.findLast((stage) => stage.kind === kind || stage.kind === 'work');
  return last && isKind(last, kind) ? last : undefined;
}

/** The stages that an attempt at this task must pass, in order. */
export const stagesDue = (task: Task, attempt = attemptOf(task)): StageKind[] =>
  stageKindsOf({
    kind: task.kind,
    isolated: task.isolated,
    gates: gatesOf(task, attempt),
    proof: sinceWork(attempt, 'prove')?.evidence.proof,
  });

/** Names the work that the gates are judging. It changes with each run, and with each new check. */
export const candidateOf = (task: Task): number =>
  (
    attemptOf(task).stages.findLast(({ kind }) => kind === 'work' || kind === 'check') ??
    stageOf(task)
  ).number;

/** The attempt that a proof speaks of: the standing one of a done task, and otherwise the latest. */
export const provedAttemptOf = (task: Task): Attempt =>
  statusOf(task) === 'done' ? resultAttemptOf(task) : attemptOf(task);

/** For a writer that is done, or whose change has been put to the proof. */
export function proofOf(task: Task): Proof | undefined {
  if (task.access === 'read' || task.outcome?.undone || traitsOf(task).helps || task.fanOut)
    return undefined;
  const attempt = provedAttemptOf(task);
  const shown = sinceWork(attempt, 'prove')?.evidence.proof;
  if (statusOf(task) !== 'done') return shown;
  const isTracked = task.attempts.some(({ change }) => change.base);
  if (isTracked && spansInTree(task).length === 0) return 'unchanged';
  if (commandsOf(gatesOf(task, attempt)).length === 0 || !gatesStillHold(task)) return 'unverified';
  return shown === 'tests_changed' || (shown === 'proven' && !attempt.isBroken)
    ? shown
    : 'unproven';
}

export function unprovenBecause(task: Task): string | undefined {
  if (proofOf(task) !== 'unproven') return undefined;
  const attempt = provedAttemptOf(task);
  if (attempt.isBroken) return "its check fails on the plan's final tree";
  return (
    sinceWork(attempt, 'prove')?.evidence.because ??
    'it had no checkout, so the check was not run without its change'
  );
}

export const changedTestsOf = (task: Task): readonly string[] | undefined =>
  sinceWork(provedAttemptOf(task), 'prove')?.evidence.tests;

/** The tree on which the check last passed, unless the child has worked since. */
export function passedOn(task: Task): string | undefined {
  const check = sinceWork(attemptOf(task), 'check');
  return check?.outcome === 'passed' ? check.evidence.tree : undefined;
}
