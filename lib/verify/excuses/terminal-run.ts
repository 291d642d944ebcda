/**
 * Some tests pass or run only as in the user's terminal: without `CI`, with a terminal, at the project's own path. Runners
 * are laxer there, and write the snapshots that they lack. So such a run never replaces the usual one, and is added to it.
 */

import {
  type CheckResult,
  type Ended,
  hasFailure,
  isPass,
  testsOf,
} from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import { lines } from '../../core/text/excerpt.ts';
import type { JobContext } from '../../engine/job.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { type Adjustments, allAdjustments } from './adjustments.ts';

const SPARE_SECONDS = 20;
const NOTE =
  "This failed in a second run, as in the user's terminal: with no CI set, and at the project's own path.";

export const hasTimedOut = (result: CheckResult): boolean =>
  'exitCode' in result && result.exitCode === null;

interface TerminalRun {
  readonly run: CheckResult;
  /** Given if it passes anything that the usual run does not. */
  readonly adjustments?: Adjustments;
}

/** Without `CI`, a runner may wait for changes or refuse to start. It is then tried with `CI`. */
export async function tryInTerminal(
  context: JobContext,
  request: BlameRequest,
  tree: string,
): Promise<TerminalRun> {
  const usual = await evaluateAsBase(context, request, tree);
  if (hasTimedOut(usual)) return { run: usual };
  const merits = meritsOf(usual);
  const seconds =
    merits.size > 0 && 'seconds' in usual ? SPARE_SECONDS + 3 * (usual.seconds ?? 0) : undefined;
  let run: CheckResult = usual;
  for (const more of [['CI'], []]) {
    const adjustments = [...allAdjustments(), 'terminal', ...more];
    run = await evaluateAsBase(context, request, tree, { adjustments, seconds });
    if (hasTimedOut(run)) continue;
    const found = meritsOf(run);
    if (!found.isSubsetOf(merits)) return { run, adjustments };
    if (found.size === merits.size) break;
  }
  return { run };
}

/** A new test that fails stays named, since it may lack its snapshot. */
function withoutMended(verdict: Ended, second: Ended): Ended {
  const [{ blame }, tests] = [verdict, testsOf(second)];
  if (!blame) return verdict;
  const suites = new Set(tests.values().map(({ suite }) => suite));
  // A file that has failed as a whole has no result of its own once it loads.
  const isMended = (label: string): boolean =>
    tests.has(label) ? tests.get(label)?.status === 'passed' : suites.has(label);
  const known = blame.known.filter((label) => blame.added?.includes(label) || !isMended(label));
  return known.length + blame.flaky.length > 0 || hasFailure(second)
    ? { ...verdict, blame: { ...blame, known } }
    : second;
}

/** The usual `verdict`, with what `judge` finds in a run with these adjustments. */
export async function withTerminalRun(
  context: JobContext,
  request: BlameRequest & { readonly adjustments: Adjustments },
  verdict: Ended,
  judge: (request: BlameRequest) => Promise<CheckResult>,
): Promise<CheckResult> {
  const second = await judge(request);
  if ('error' in second) return second.isUnfit ? verdict : second;
  if (!isPass(second)) {
    const base = await evaluateAsBase(context, request, request.base ?? request.onto);
    const isChangesFault = isPass(base) || !!second.blame?.broken.length;
    return isChangesFault ? { ...second, output: lines(second.output, NOTE) } : verdict;
  }
  if (second.dropped) return verdict;
  return verdict.dropped ? second : withoutMended(verdict, second);
}
