/** What a task's tests have shown, in a few lines for a notice, a commit or a pull request. */

import type { Mutants, Suspicion } from '../../contract/records.ts';
import { SHOWN } from '../limits.ts';
import { type TestEvidence, testEvidenceOf } from '../model/evidence.ts';
import { sinceWork } from '../model/gates.ts';
import { attemptOf, type Task } from '../model/task.ts';
import { envelope } from './envelope.ts';
import { lines, listed } from './excerpt.ts';

export const placeOf = ({ path, line }: Pick<Suspicion, 'path' | 'line'>): string =>
  line ? `${path}:${line}` : path;

const BY_EXIT_CODE =
  'No test could be read, so it is judged by exit code: the check fails on the old code.';

function faultsLine({ killed, survived }: Mutants): string | false {
  const unpinned =
    survived.length > 0 ? `; not at ${listed(survived.map(placeOf), SHOWN.tests)}` : '';
  return (
    killed + survived.length > 0 &&
    `planted faults noticed: ${killed} of ${killed + survived.length}${unpinned}`
  );
}

/** Test names are a child's words: the caller puts the text in an envelope or a fence. */
export function describeTests(
  { tests, newFailures, mutants, oldCode }: TestEvidence,
  most: number = SHOWN.tests,
): string {
  const some = (title: string, names: readonly string[] = []): string | false =>
    names.length > 0 && `${title}: ${listed(names, most)}`;
  return lines(
    oldCode === 'exit_code' && BY_EXIT_CODE,
    some(
      `fixed (${oldCode === 'unloaded' ? 'did not load' : 'failed'} on the old code)`,
      tests?.fixed,
    ),
    some('broken (passed on the old code)', tests?.broken),
    some('gone (ran on the old code)', tests?.gone),
    some(
      'known (failed on the old code too)',
      tests?.known.filter((name) => !newFailures?.includes(name)),
    ),
    some('new, and failing', newFailures),
    some('flaky', tests?.flaky),
    (mutants && faultsLine(mutants)) || (!!tests?.fixed.length && 'no fault could be planted'),
  );
}

export function testsEnvelope(task: Task, most?: number): string | false {
  const evidence = testEvidenceOf(task);
  const text = describeTests(evidence, most);
  return text !== '' && envelope('tests', { task: task.id, ran: evidence.tests?.ran }, text);
}

export const failedBefore = (task: Task): string | undefined =>
  sinceWork(attemptOf(task), 'check')?.evidence.failedBefore
    ? 'It failed in the same way before this change.'
    : undefined;
