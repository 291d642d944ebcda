/** A task's stages, as a list shows them. */

import type { TaskPreview } from '../contract/views.ts';
import { STEPS, type Step, type StepState } from '../contract/vocabulary.ts';
import { proofOf, provedAttemptOf, stagesDue } from './model/gates.ts';
import { type Stage, sequelOf } from './model/stage.ts';
import { isUnderWay, statusOf, type Task } from './model/task.ts';
import { firstGateOf, ruleOf } from './stages/table.ts';

const isStep = (kind: string): kind is Step => STEPS.some((step) => step === kind);

function stateOf(task: Task, stage: Stage): StepState {
  if (!stage.outcome) return isUnderWay(task) ? 'current' : 'due';
  if (sequelOf(stage) === 'next')
    return stage.kind === 'prove' && proofOf(task) !== 'proven' ? 'inconclusive' : 'passed';
  return statusOf(task) === 'failed' && sequelOf(stage) !== 'recheck' ? 'failed' : 'due';
}

/** What passed before the child last worked has to pass again, so it is due. */
export function stepsOf(task: Task): TaskPreview['steps'] {
  const attempt = provedAttemptOf(task);
  const kinds = stagesDue(task, attempt).filter(isStep);
  if (kinds.length < 2 || task.outcome?.undone) return undefined;
  const worked = attempt.stages.findLastIndex(({ kind }) => kind === 'work');
  const latest = attempt.stages.slice(Math.max(0, worked));
  return kinds.map((kind) => {
    if (kind === 'check' && attempt.isBroken) return { kind, state: 'failed' };
    const stage = latest.findLast((each) => each.kind === kind);
    if (stage) return { kind, state: stateOf(task, stage) };
    // An attempt that begins at the gates reuses the work of the attempt before it.
    return {
      kind,
      state: kind === 'work' && latest[0]?.kind === firstGateOf(task) ? 'passed' : 'due',
    };
  });
}

/**
 * When the task's gates ran. Reviews are left out: a review stage stays open while the host is
 * down, so its times mislead.
 */
export function gateRunsOf({ attempts }: Task, most: number): TaskPreview['gateRuns'] {
  const runs = attempts
    .flatMap(({ stages }) => stages)
    .flatMap(({ kind, startedAt, endedAt, outcome }) =>
      isStep(kind) && kind !== 'work' && !ruleOf({ kind }).delegates && startedAt !== undefined
        ? { kind, startedAt, endedAt, outcome }
        : [],
    );
  return runs.length > 0 ? runs.slice(-most) : undefined;
}
