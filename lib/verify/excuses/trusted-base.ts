/**
 * Finds the secrets that tests need. A trusted run gets the real ones, with no network and no port of the machine.
 * Nothing that it prints is shown, and its checkout is thrown away.
 */

import { type CheckResult, gistsOf, testsOf } from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import { failedIn, hasRun, labelsOf } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import type { Variation } from '../request.ts';
import type { Adjustments } from './adjustments.ts';
import { isAnyWrittenIn, type Questions } from './questions.ts';
import { hasTimedOut, patienceFor } from './terminal-run.ts';

/** What is known of the base so far. */
export interface Runs {
  readonly tree: string;
  readonly usual: CheckResult;
  /** The run in which the most needs were met, and how it ran. */
  readonly best: CheckResult;
  readonly adjustments: Adjustments;
  /** What has passed in either, or with the change. */
  readonly merits: ReadonlySet<string>;
  /** A failure that both have has excused the change. */
  readonly excusesChange: boolean;
  readonly questions: Questions;
}

/** The tests that fail in `run`, and that the usual run has skipped or lacked. */
export function startedIn(run: CheckResult, { usual, merits }: Runs): string[] {
  const before = testsOf(usual);
  // A suite that has run there, and now fails as a whole, has only been upset.
  const suites = new Set(
    before
      .values()
      .filter(hasRun)
      .map(({ suite }) => suite),
  );
  return labelsOf(
    testsOf(run),
    ({ status, name, suite }, label) =>
      status === 'failed' &&
      !merits.has(label) &&
      !(name ? hasRun(before.get(label)) : suites.has(suite)),
  );
}

export const hasCalled = (run: CheckResult): boolean => 'reachedOut' in run && !!run.reachedOut;

const failsMore = (run: CheckResult, other: CheckResult): boolean =>
  !new Set(failedIn(testsOf(run))).isSubsetOf(new Set(failedIn(testsOf(other))));

/** Some tests need two secrets at once, and then neither half shows anything. */
async function causesAmong(
  suspects: readonly string[],
  showsNeed: (trusted: readonly string[]) => Promise<boolean>,
): Promise<readonly string[]> {
  if (suspects.length === 0 || !(await showsNeed(suspects))) return [];
  const middle = suspects.length >> 1;
  const found: string[] = [];
  for (const half of middle > 0 ? [suspects.slice(0, middle), suspects.slice(middle)] : [])
    found.push(...(await causesAmong(half, showsNeed)));
  return found.length > 0 ? found : suspects;
}

/** What `trial` has that `runs` lack: a test that passes or that starts, another error, or a wait for the network. */
function newsIn(trial: CheckResult, runs: Runs, withErrors: boolean): Set<string> {
  const known = gistsOf(runs.usual).union(gistsOf(runs.best));
  return new Set([
    ...meritsOf(trial).difference(runs.merits),
    ...startedIn(trial, runs).map((label) => `starts ${label}`),
    ...(withErrors ? gistsOf(trial).difference(known) : []),
    ...(hasTimedOut(trial) ? ['waits'] : []),
  ]);
}

type RunWith = (trusted: readonly string[], variation?: Variation) => Promise<CheckResult>;

async function thatChangeResults(
  runWith: RunWith,
  runs: Runs,
  suspects: readonly string[],
  first: CheckResult,
): Promise<readonly string[]> {
  if (newsIn(first, runs, runs.excusesChange).size === 0) return [];
  const control = await runWith([]);
  // The errors of a test that a secret upsets say nothing about the others.
  const withErrors = runs.excusesChange && !failsMore(first, control);
  const signs = newsIn(first, runs, withErrors).difference(newsIn(control, runs, withErrors));
  if (signs.size === 0) return [];
  return causesAmong(
    suspects,
    async (trusted) => !newsIn(await runWith(trusted), runs, withErrors).isDisjointFrom(signs),
  );
}

/** A test that needs a server too may skip itself, or return, when its call fails. */
function thatLeadToCalls(
  request: BlameRequest,
  runWith: RunWith,
  { tree, questions, merits }: Runs,
  suspects: readonly string[],
): Promise<readonly string[]> {
  const named = suspects.filter((secret) => questions.secrets.includes(secret));
  return causesAmong(named, async (trusted) => {
    const trial = await runWith(trusted);
    if (!hasCalled(trial)) return false;
    const control = await runWith([]);
    if (!hasCalled(control) || failsMore(trial, control)) return true;
    const files = trusted.flatMap((secret) => questions.testsNaming.get(secret) ?? []);
    const skipped = [...testsOf(trial)].flatMap(([label, test]) =>
      hasRun(test) || merits.has(label) ? [] : test,
    );
    return isAnyWrittenIn(request, tree, files, skipped);
  });
}

/** Those of `suspects` without which some test of the base cannot judge a change. Undefined if no run can be trusted here. */
export async function secretsThatMatter(
  context: JobContext,
  request: BlameRequest,
  runs: Runs,
  suspects: readonly string[],
): Promise<readonly string[] | undefined> {
  if (suspects.length === 0 || hasTimedOut(runs.usual)) return [];
  if (!context.sandbox.canCutOff) return undefined;
  const how = {
    adjustments: runs.adjustments.filter((each) => !suspects.includes(each)),
    seconds: patienceFor(runs.usual),
  };
  const runWith: RunWith = (trusted, variation) =>
    evaluateAsBase(context, request, runs.tree, { ...how, trusted, variation });
  // It is not shared, so what differs by chance is not found a second time.
  const first = await runWith(suspects, {});
  if ('error' in first) return undefined;
  const found = await thatChangeResults(runWith, runs, suspects, first);
  return found.length > 0 && !request.isAccepted
    ? found
    : [...found, ...(await thatLeadToCalls(request, runWith, runs, suspects))];
}
