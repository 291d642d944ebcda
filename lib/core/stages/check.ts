/** The `check` stage: the task's commands, on its change as that would land. */

import { say } from '../../contract/messages.ts';
import { noteDropped } from '../commands/found-tests.ts';
import type { Draft } from '../draft.ts';
import { type CheckResult, endingOf, isPass, testsOf } from '../model/check.ts';
import { traitsOf } from '../model/kinds.ts';
import { suiteOf } from '../model/spec.ts';
import type { StageRef } from '../model/stage.ts';
import type { Task } from '../model/task.ts';
import { refOf, reworksOf } from '../model/task.ts';
import { countRun, firstNames } from '../model/tests.ts';
import { endStage } from './flow.ts';
import type { EvidenceOf } from './table.ts';

/** What a check in a checkout ran on. */
type CheckedOn = Pick<EvidenceOf<'check'>, 'tree' | 'onto' | 'isMerged'>;

/**
 * Ends a check whose commands were all dropped. It passes, unless the task needs a proof or is a
 * try with no review.
 */
function endWithoutRun(
  draft: Draft,
  task: Task,
  evidence: EvidenceOf<'check'>,
  problem?: string,
): void {
  const needsVerdict =
    task.gates.prove || (traitsOf(task).competes && task.gates.review === 'none');
  if (problem && needsVerdict) endCheck(draft, refOf(task), { error: problem });
  else endStage(draft, refOf(task), { kind: 'check', outcome: 'passed', evidence });
}

export function endCheck(
  draft: Draft,
  ref: StageRef,
  result: CheckResult,
  on: CheckedOn = {},
): void {
  const task = draft.taskAt(ref);
  if (!task) return;
  const failure = { kind: 'check', cause: 'check_failed' } as const;
  const { command, output } = result;
  if ('error' in result) {
    const reason = say('why.checkNotRun', { problem: result.error });
    const evidence = { ...endingOf(say('end.notRun')), command, output };
    endStage(draft, ref, { ...failure, outcome: 'not_run', evidence, reason });
    return;
  }
  const { ending, exitCode, readings, reachedOut, blame, shared, sibling } = result;
  const { broken, known, flaky, added = [], ...findings } = blame ?? {};
  noteDropped(draft, suiteOf(task.gates), result.dropped ?? []);
  const dropped = result.dropped?.length ? result.dropped.map((each) => each.command) : undefined;
  if (result.isEmpty) {
    endWithoutRun(draft, task, { dropped, ...on }, result.dropped?.[0]?.reason);
    return;
  }
  const tests = readings && {
    ran: countRun(testsOf(result)),
    broken: firstNames(broken),
    known: firstNames(known),
    flaky: firstNames(flaky),
  };
  const evidence = {
    command,
    output,
    exitCode,
    tests,
    reachedOut,
    dropped,
    shared,
    sibling,
    newFailures: added.length > 0 ? firstNames(added) : undefined,
    ...findings,
    ...endingOf(ending),
    ...on,
  };
  const reason = say(traitsOf(task).hasChild ? 'why.check' : 'why.ownCheck', {
    command: command ?? task.gates.check ?? '',
    ending,
    rounds: reworksOf(task),
  });
  if (isPass(result)) endStage(draft, ref, { kind: 'check', outcome: 'passed', evidence });
  else endStage(draft, ref, { ...failure, outcome: 'failed', evidence, reason });
}
