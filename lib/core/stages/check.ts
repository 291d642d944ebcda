import type { CheckView } from '../../contract/views.ts';
import type { Draft } from '../draft.ts';
import type { StageRef } from '../model/stage.ts';
import { endStage } from './flow.ts';

export type CheckResult =
  | Omit<CheckView, 'passed'>
  /** The command never ran, which no rework can mend. */
  | { readonly error: string };

export function endCheck(draft: Draft, ref: StageRef, result: CheckResult): void {
  if ('error' in result) {
    const reason = `The check could not run: ${result.error}`;
    const evidence = { ending: 'not run' };
    endStage(draft, ref, { kind: 'check', outcome: 'not_run', evidence, reason });
    return;
  }
  endStage(draft, ref, {
    kind: 'check',
    outcome: result.exitCode === 0 ? 'passed' : 'failed',
    evidence: result,
    reason: `The check \`${draft.task(ref.id).gates.check}\` ended with ${result.ending}`,
  });
}
