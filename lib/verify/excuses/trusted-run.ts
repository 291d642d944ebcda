/**
 * Which of the user's secrets and logins make a difference to the tests. Only the base is given them to find out, with
 * no network and no port of the machine. Nothing of such a run is shown, and its checkout is thrown away.
 */

import { type CheckResult, gistsOf, testsOf } from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import { failedIn, hasRun } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import type { Variation } from '../request.ts';
import type { Adjustments } from './adjustments.ts';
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
}

/** The tests that fail in `run`, and that the usual run has skipped or lacked. */
export function startedIn(run: CheckResult, { usual, merits }: Runs): string[] {
  const before = testsOf(usual);
  return failedIn(testsOf(run)).filter((label) => !merits.has(label) && !hasRun(before.get(label)));
}

/** Some tests need two secrets at once, and then neither half shows anything. */
async function causesAmong(
  suspects: readonly string[],
  showsNeed: (trusted: readonly string[]) => Promise<boolean>,
): Promise<readonly string[]> {
  if (!(await showsNeed(suspects))) return [];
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

export async function secretsThatMatter(
  context: JobContext,
  request: BlameRequest,
  runs: Runs,
  suspects: readonly string[],
): Promise<readonly string[]> {
  if (suspects.length === 0 || hasTimedOut(runs.usual)) return [];
  const how = {
    adjustments: runs.adjustments.filter((each) => !suspects.includes(each)),
    seconds: patienceFor(runs.usual),
  };
  const runWith = (trusted: readonly string[], variation?: Variation): Promise<CheckResult> =>
    evaluateAsBase(context, request, runs.tree, { ...how, trusted, variation });
  // It is not shared, so what differs by chance is not found a second time.
  const first = await runWith(suspects, {});

  if ('error' in first || newsIn(first, runs, runs.excusesChange).size === 0) return [];
  const control = await runWith([]);
  // The errors of a test that a secret upsets say nothing about the others.
  const failsAnyway = new Set(failedIn(testsOf(control)));
  const withErrors =
    runs.excusesChange && failedIn(testsOf(first)).every((label) => failsAnyway.has(label));
  const signs = newsIn(first, runs, withErrors).difference(newsIn(control, runs, withErrors));
  if (signs.size === 0) return [];
  return causesAmong(
    suspects,
    async (trusted) => !newsIn(await runWith(trusted), runs, withErrors).isDisjointFrom(signs),
  );
}
