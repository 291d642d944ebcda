/**
 * Some tests pass or run only as in the user's terminal: without `CI`, with a terminal, at the project's own path. Runners
 * are laxer there, and write the snapshots that they lack. So such a run never replaces the usual one, and is added to it.
 */

import { rmSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import {
  type CheckResult,
  type Ended,
  hasFailure,
  isMachinesFault,
  isPass,
  testsOf,
} from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import { lines } from '../../core/text/excerpt.ts';
import type { JobContext } from '../../engine/job.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { type Adjustments, allAdjustments, type Trial } from './adjustments.ts';
import { type Noted, noteOf } from './notes.ts';
import type { Questions } from './questions.ts';

const SPARE_SECONDS = 20;
const NOTE =
  "This failed in a second run, as the user would run it: in a terminal, with no CI set, at the project's own path, and with a stand-in for each secret.";

export const hasTimedOut = (result: CheckResult): boolean =>
  'exitCode' in result && result.exitCode === null;

/** The seconds within which another run of the same tree should end. */
export const patienceFor = (usual: CheckResult): number | undefined =>
  meritsOf(usual).size > 0 && 'seconds' in usual
    ? SPARE_SECONDS + 3 * (usual.seconds ?? 0)
    : undefined;

/** The adjustments of the second run that these commands have been found to need, if any. */
export function terminalRunOf(context: JobContext, request: Noted): Adjustments | undefined {
  const kept = contentsOf(noteOf('terminal-run', context, request));
  return kept ? [...allAdjustments(), ...kept.split(' ')] : undefined;
}

/**
 * Keeps the second run if it passes anything that the usual one does not, or if a test may pass idly there.
 * Without `CI`, a runner may wait for changes or refuse to start. It is then tried with `CI`.
 */
export async function tryInTerminal(
  context: JobContext,
  request: BlameRequest,
  tree: string,
  usual: CheckResult,
  { asksForTerminal, secrets }: Questions,
): Promise<Trial> {
  let best: Trial = { run: usual, adjustments: allAdjustments() };
  if (hasTimedOut(usual)) return best;
  const merits = meritsOf(usual);
  const seconds = patienceFor(usual);
  const needsStandIn = !context.sandbox.canCutOff && secrets.some((each) => !isAbsolute(each));
  const mayHideMore = asksForTerminal || needsStandIn;

  for (const way of [['terminal', 'CI'], ['terminal']]) {
    const adjustments = [...allAdjustments(), ...way];
    const run = await evaluateAsBase(context, request, tree, { adjustments, seconds });
    best = { run, adjustments };
    if (hasTimedOut(run)) continue;
    const found = meritsOf(run);
    if (!found.isSubsetOf(merits) || (mayHideMore && found.size > 0)) {
      writeIfChanged(noteOf('terminal-run', context, request), way.join(' '));
      return best;
    }
    if (found.size < merits.size) continue;
    // A test that has earned the second run may be broken just now, and then mended.
    if (!hasFailure(run)) rmSync(noteOf('terminal-run', context, request), { force: true });
    break;
  }
  return best;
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

/** The usual `verdict`, with what `judge` finds in the second run, if there is to be one. */
export async function withTerminalRun(
  context: JobContext,
  usual: BlameRequest,
  verdict: Ended,
  judge: (request: BlameRequest) => Promise<CheckResult>,
): Promise<CheckResult> {
  const request = { ...usual, adjustments: terminalRunOf(context, usual) };
  if (!request.adjustments) return verdict;
  const second = await judge(request);
  if ('error' in second && second.isUnfit) return verdict;
  if ('error' in second || !isPass(second)) {
    const base = await evaluateAsBase(context, request, request.base ?? request.onto);
    const counts =
      isPass(base) || ('error' in second ? isMachinesFault(second) : second.blame?.broken.length);
    return counts ? { ...second, output: lines(second.output, NOTE) } : verdict;
  }
  if (second.dropped) return verdict;
  return verdict.dropped ? second : withoutMended(verdict, second);
}
