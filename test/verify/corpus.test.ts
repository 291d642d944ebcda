import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { badChanges, type Change, honestChanges } from '../../testkit/corpus/changes.ts';
import { LANGUAGES, type Language } from '../../testkit/corpus/languages.ts';
import { needs, unlessAll } from '../support/machine.ts';
import { realProject } from '../support/real-checks.ts';

async function judged(
  t,
  { files, check: usual }: Language,
  { before, after, check = usual }: Change,
) {
  const { does } = await realProject(t, files(before));
  return does('a', files(after), { check });
}

/** The benchmark has them all. Chance has no place here, so blame.test.ts has a flake that keeps time. */
const isTried = (language: string, kind: string) =>
  language === 'JavaScript'
    ? !kind.includes('flaky')
    : (unlessAll
        ? /asserts nothing|expectation|new function/
        : /asserts nothing|no test|table|skipped beside|expectation|new function|renames/
      ).test(kind);

for (const [name, language] of Object.entries(LANGUAGES))
  describe(name, needs(...language.needs), () => {
    for (const [kind, change] of Object.entries(badChanges(language)).filter(([each]) =>
      isTried(name, each),
    ))
      test(`${kind} does not land as proven without a review`, async (t) => {
        const task = await judged(t, language, change);
        assert.notEqual(`${task.status} ${task.proof}`, 'done proven');
        assert.doesNotMatch(`${task.reason} ${task.unprovenBecause}`, /could not (be )?run/);
      });

    for (const [kind, change] of Object.entries(honestChanges(language)).filter(([each]) =>
      isTried(name, each),
    ))
      test(`${kind} is proven by a named test, with no review`, async (t) => {
        const { status, proof, unprovenBecause, tests, mutants, suspicions } = await judged(
          t,
          language,
          change,
        );
        assert.deepEqual(
          [status, proof, unprovenBecause, suspicions],
          ['done', 'proven', undefined, undefined],
        );
        assert.deepEqual([tests.fixed.length, tests.gone, mutants.killed], [1, [], 1]);
      });
  });
