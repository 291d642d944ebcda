/** The task's check, as a stage of its own and again before a landing. */

import type { CheckView } from '../../contract/views.ts';
import type { Draft } from '../draft.ts';
import type { StageRef } from '../model/stage.ts';
import { stageOf } from '../model/task.ts';
import { endStage } from './flow.ts';
import type { EvidenceOf } from './table.ts';

export type CheckResult =
  | Omit<CheckView, 'passed'>
  /** The command never ran, which no rework can mend. */
  | { readonly error: string; readonly command?: string; readonly output?: string };

export const isPass = (result: CheckResult): boolean =>
  'exitCode' in result && result.exitCode === 0;

/** What a check in a checkout ran on. */
export type CheckedOn = Pick<EvidenceOf<'check'>, 'tree' | 'onto' | 'isMerged'>;

/** Ends a `check` or a `land` stage on a check that did not pass. */
export function failCheck(
  draft: Draft,
  ref: StageRef,
  result: CheckResult,
  on: CheckedOn = {},
): void {
  const task = draft.taskAt(ref);
  if (!task) return;
  const kind = stageOf(task).kind === 'land' ? 'land' : 'check';
  const cause = 'check_failed';
  if ('error' in result) {
    const { command, output } = result;
    const reason = `The check could not run: ${result.error}`;
    endStage(draft, ref, {
      kind,
      cause,
      outcome: 'not_run',
      evidence: { ending: 'not run', command, output },
      reason,
    });
    return;
  }
  const reason = `The check \`${result.command ?? task.gates.check}\` ended with ${result.ending}`;
  endStage(draft, ref, { kind, cause, outcome: 'failed', evidence: { ...result, ...on }, reason });
}

export function endCheck(
  draft: Draft,
  ref: StageRef,
  result: CheckResult,
  on: CheckedOn = {},
): void {
  if ('error' in result || !isPass(result)) failCheck(draft, ref, result, on);
  else endStage(draft, ref, { kind: 'check', outcome: 'passed', evidence: { ...result, ...on } });
}
