/** Which stages an attempt must pass, and what it can claim for having passed them. */

import { say, type Words } from '../../contract/messages.ts';
import type { Proof } from '../../contract/vocabulary.ts';
import { type EvidenceOf, type StageKind, stageKindsOf } from '../stages/table.ts';
import { type Attempt, recheckedFor } from './attempt.ts';
import { traitsOf } from './kinds.ts';
import { gatesStillHold, resultAttemptOf, spansInTree } from './result.ts';
import { commandsOf, type Gates } from './spec.ts';
import { isKind, type StageOf, sequelOf } from './stage.ts';
import { attemptOf, stageOf, statusOf, type Task } from './task.ts';

export const gatesOf = (task: Task, attempt: Attempt): Gates => attempt.gates ?? task.gates;

/** The latest stage of a kind, unless the child has worked again since. */
export function sinceWork<Kind extends StageKind>(
  { stages }: Attempt,
  kind: Kind,
): StageOf<Kind> | undefined {
  const last = stages.findLast((stage) => stage.kind === kind || stage.kind === 'work');
  return last && isKind(last, kind) ? last : undefined;
}

/** The attempt's commands, but for those that its check has dropped. */
function commandsKept(task: Task, attempt: Attempt): string[] {
  const { dropped = [] } = sinceWork(attempt, 'check')?.evidence ?? {};
  return commandsOf(gatesOf(task, attempt)).filter((command) => !dropped.includes(command));
}

/** Those that its check has run. The project's found tests do not run where nothing has changed. */
export function commandsMet(task: Task, attempt: Attempt): string[] {
  const { areFound, check } = gatesOf(task, attempt);
  const { onto, tree } = sinceWork(attempt, 'check')?.evidence ?? {};
  const wereSpared = areFound && onto !== undefined && onto === tree;
  return commandsKept(task, attempt).filter((command) => !wereSpared || command === check);
}

export function hasPassed(attempt: Attempt, kind: StageKind): boolean {
  const stage = attempt.stages.findLast((each) => each.kind === kind || each.kind === 'work');
  return stage?.kind === kind && sequelOf(stage) === 'next';
}

export const isSuspect = ({ proof, gone, suspicions }: EvidenceOf<'prove'> = {}): boolean =>
  proof === 'tests_changed' || gone !== undefined || suspicions !== undefined;

/** The stages that an attempt at this task must pass, in order. */
export const stagesDue = (task: Task, attempt = attemptOf(task)): StageKind[] =>
  stageKindsOf({
    ...task,
    tries: undefined,
    gates: gatesOf(task, attempt),
    isSuspect: isSuspect(sinceWork(attempt, 'prove')?.evidence),
  });

/** The stage that follows the task's present one if that passes. */
export function nextStageOf(task: Task): StageKind | undefined {
  const { kind } = stageOf(task);
  const kinds = stagesDue(task);
  const asker = kind === 'check' ? recheckedFor(attemptOf(task)) : undefined;
  return asker?.kind ?? kinds[kinds.indexOf(kind) + 1];
}

/**
 * Identifies the work that the gates are judging, by a stage's number. It changes with each run and
 * each new check, but not with a recheck.
 */
export function candidateOf(task: Task): number {
  const attempt = attemptOf(task);
  const start = attempt.stages.findLast(
    ({ kind }, index) => kind === 'work' || (kind === 'check' && !recheckedFor(attempt, index)),
  );
  return (start ?? stageOf(task)).number;
}

/** The attempt whose proof counts: the standing one of a done task, and otherwise the latest. */
export const provedAttemptOf = (task: Task): Attempt =>
  statusOf(task) === 'done' ? resultAttemptOf(task) : attemptOf(task);

/** Undefined unless the task is a writer that is done, or has been through its `prove` stage. */
export function proofOf(task: Task): Proof | undefined {
  if (task.access === 'read' || task.outcome?.undone || traitsOf(task).helps || task.fanOut)
    return undefined;
  const attempt = provedAttemptOf(task);
  const shown = sinceWork(attempt, 'prove')?.evidence.proof;
  if (statusOf(task) !== 'done') return shown;
  const isTracked = task.attempts.some(({ change }) => change.base);
  const changes = traitsOf(task).staysOut ? attempt.change.files : spansInTree(task);
  if (isTracked && changes.length === 0) return 'unchanged';
  if (commandsKept(task, attempt).length === 0 || !gatesStillHold(task)) return 'unverified';
  return shown === 'tests_changed' || (shown === 'proven' && !attempt.isBroken && !task.isDiscarded)
    ? shown
    : 'unproven';
}

export function unprovenBecause(task: Task): Words | undefined {
  if (proofOf(task) !== 'unproven') return undefined;
  const attempt = provedAttemptOf(task);
  if (task.isDiscarded) return say('unproven.discarded');
  if (attempt.isBroken) return say('unproven.broken');
  const { because, codedBecause } = sinceWork(attempt, 'prove')?.evidence ?? {};
  return codedBecause ?? because ?? say('unproven.inPlace');
}

export const changedTestsOf = (task: Task): readonly string[] | undefined =>
  sinceWork(provedAttemptOf(task), 'prove')?.evidence.tests;

/** The tree on which the check last passed, unless the child has worked since. */
export function passedOn(task: Task): string | undefined {
  const check = sinceWork(attemptOf(task), 'check');
  return check?.outcome === 'passed' ? check.evidence.tree : undefined;
}
