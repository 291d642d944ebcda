/** What a task's latest check and proof have shown of its tests. */

import type { TaskDetail } from '../../contract/views.ts';
import { provedAttemptOf, sinceWork } from './gates.ts';
import type { Task } from './task.ts';

export type TestEvidence = Pick<
  TaskDetail,
  'tests' | 'newFailures' | 'mutants' | 'oldCode' | 'suspicions'
>;

export function testEvidenceOf(task: Task): TestEvidence {
  const attempt = provedAttemptOf(task);
  const { tests: checked, newFailures } = sinceWork(attempt, 'check')?.evidence ?? {};
  const {
    proof,
    fixed = [],
    gone = [],
    flaky = [],
    wereUnloaded,
    isByExitCode,
    mutants,
    suspicions,
  } = sinceWork(attempt, 'prove')?.evidence ?? {};
  const byName = fixed.length === 0 ? undefined : wereUnloaded ? 'unloaded' : 'failed';
  return {
    tests: checked && {
      ...checked,
      fixed,
      gone,
      flaky: [...new Set([...checked.flaky, ...flaky])],
    },
    newFailures,
    oldCode: isByExitCode && proof === 'proven' ? 'exit_code' : byName,
    mutants,
    suspicions,
  };
}
