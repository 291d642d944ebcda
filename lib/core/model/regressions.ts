/** Compares a lenient run of the project's checks with one on the base. */

import { inEnglish, say } from '../../contract/messages.ts';
import { head } from '../text/excerpt.ts';
import { type CheckResult, type Ended, isPass, testsOf } from './check.ts';
import { failedIn, goneBetween, hasRun, labelsOf, RUNNER } from './tests.ts';

/** These stand among the labels of tests, for a command as a whole. */
const [EXIT_CODE, UNFIT] = ['(its exit code)', '(all its tests)'];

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

/** What has passed in a run. */
export const meritsOf = (result: CheckResult): Set<string> =>
  new Set([...passedIn(result), ...(isPass(result) && !whyUnfit(result) ? [EXIT_CODE] : [])]);

/** How `run` differs from another of the same tree. */
export function compareRuns(run: CheckResult, other: CheckResult): 'worse' | 'same' | 'better' {
  const [own, others] = [meritsOf(run), meritsOf(other)];
  if (!own.isSupersetOf(others)) return 'worse';
  return own.size > others.size ? 'better' : 'same';
}

/** What a verdict has let pass, or what would have to be for a run to pass. */
export function excusesOf(result: CheckResult): string[] {
  if ('error' in result || result.dropped?.length) return [UNFIT];
  const { known = failedIn(testsOf(result)), flaky = [] } = result.blame ?? {};
  const isUnfit = !result.blame && whyUnfit(result);
  return [
    ...known,
    ...flaky,
    ...(result.exitCode === 0 ? [] : [EXIT_CODE]),
    ...(isUnfit ? [UNFIT] : []),
  ];
}

/** Those of a verdict's `excuses` that `again` needs too, be it for a whole suite. Its tree once passed on those in `had`. */
export function lostSince(
  had: readonly string[],
  again: CheckResult,
  excuses: ReadonlySet<string>,
  verdict: Ended,
): string[] {
  const [now, tests] = [new Set(excusesOf(again)).difference(new Set(had)), testsOf(verdict)];
  return [...excuses].filter((label) =>
    [label, tests.get(label)?.suite ?? label, UNFIT].some((each) => now.has(each)),
  );
}
