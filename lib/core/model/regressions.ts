/** Compares a lenient run of the project's checks with one on the base. */

import { inEnglish, say } from '../../contract/messages.ts';
import { head } from '../text/excerpt.ts';
import { type CheckResult, type Ended, isPass, testsOf } from './check.ts';
import { failedIn, goneBetween, hasRun, labelsOf, RUNNER } from './tests.ts';

const passedIn = (result: CheckResult): string[] =>
  labelsOf(testsOf(result), ({ status }) => status === 'passed');

/** Why the command cannot show a regression, given its result without the change. Undefined if it can. */
export function whyUnfit(base: CheckResult): string | undefined {
  if ('error' in base) return `it cannot run (${head(base.error, 300)})`;
  const failed = [...testsOf(base).values()].filter(({ status }) => status === 'failed');
  const hasLoaded = failed.length === 0 || failed.some(({ name }) => name !== '');
  if (base.exitCode !== null && (passedIn(base).length > 0 || (isPass(base) && hasLoaded)))
    return undefined;
  return isPass(base)
    ? 'none of its tests loads'
    : `it ends with ${inEnglish(base.ending)} without any change`;
}

interface Tolerance {
  /** Whether a failing test that did not run on the base is no regression. */
  readonly mayFail: (label: string) => boolean;
  /** A command that fails on the base for more than its tests is judged by those alone. */
  readonly byNamesAlone: boolean;
  /** A missing test may have been renamed. The change's proof then looks closer. */
  readonly mayRename: boolean;
}

/** `now` as a pass, with its known failures. Undefined if anything in it may be a regression. */
export function unlessRegressed(
  base: CheckResult,
  now: CheckResult,
  tolerance: Tolerance,
): Ended | undefined {
  if ('error' in now || now.exitCode === null) return undefined;
  const [before, tests] = [testsOf(base), testsOf(now)];
  const known = failedIn(tests);
  const added = known.filter((label) => before.get(label)?.status !== 'failed');
  const isTolerated = (label: string): boolean =>
    !hasRun(before.get(label)) && tests.get(label)?.suite !== RUNNER && tolerance.mayFail(label);
  // A new failure may be an old test under another name.
  const lost =
    tolerance.mayRename && added.length === 0
      ? goneBetween(before, tests, 0)
      : passedIn(base).filter((label) => !hasRun(tests.get(label)));
  const endsAsWell = isPass(now) || (tolerance.byNamesAlone && !isPass(base));
  if (!endsAsWell || lost.length > 0 || !added.every(isTolerated)) return undefined;
  if (known.length === 0 && isPass(now)) return now;
  const blame = { broken: [], flaky: [], known, added, isExcused: true } as const;
  return { ...now, ending: say('end.excused'), blame };
}
