/**
 * A test that returns at once without a secret, or without something in the user's folder, passes in any check.
 * So a change meets it in a closed run too: one that has those, but no network, and whose output is never shown.
 */

import { say } from '../../contract/messages.ts';
import { type CheckResult, isMachinesFault, isPass } from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import type { JobContext } from '../../engine/job.ts';
import { keyrings } from '../../system/logins.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import {
  type Adjustments,
  keptAdjustments,
  LAID_OVER,
  OWN_FOLDER,
  UNCOMMITTED,
} from './adjustments.ts';
import { mayHaveMissed } from './missed-files.ts';
import { ifCutOff } from './own-folder.ts';
import type { Questions } from './questions.ts';
import { hasTimedOut, patienceFor, terminalRunOf } from './terminal-run.ts';

/** Code that has read a secret could spell it out by which tests it fails. */
const MOST_NAMED = 3;
const REPEATS = 2;
/** Further runs may take this many times as long, since the machine may be busy, or a cache cold. */
const MORE_PATIENT = 4;

interface ClosedRun {
  readonly adjustments: Adjustments;
  readonly trusted?: readonly string[];
}

const isOnOwnFolder = ({ adjustments }: ClosedRun): boolean => adjustments.includes(OWN_FOLDER);

const wordsFor = (closed: ClosedRun): string =>
  isOnOwnFolder(closed)
    ? "in a run in the user's own folder, with its caches, its `.git` and its files' times. Its output is never shown. " +
      "If the change only outdates a cache of the user's, they must clear that."
    : "in a run that has the user's real secrets, whose output is never shown.";

/** What passes in the checks that `tree` has met, and not in this run. */
async function missingIn(
  context: JobContext,
  request: BlameRequest,
  tree: string,
  closed: ClosedRun,
): Promise<Set<string> | CheckResult> {
  const adjustments = terminalRunOf(context, request);
  const open = await evaluateAsBase(context, request, tree, { adjustments });
  const run = await evaluateAsBase(context, request, tree, {
    ...closed,
    seconds: patienceFor(open),
  });
  return [open, run].find(isMachinesFault) ?? meritsOf(open).difference(meritsOf(run));
}

/** Those that the request's tree must meet. One in the user's folder has the secrets too, so it is enough if all tests pass there. */
export async function closedRunsOf(
  context: JobContext,
  request: BlameRequest,
  { secrets, mayNeedOwnFolder }: Questions,
): Promise<ClosedRun[]> {
  const adjustments = terminalRunOf(context, request) ?? keptAdjustments(request.repository);
  const others = await mayHaveMissed(context, request, mayNeedOwnFolder);
  // Through the session's bus, a change could start a program that has the network.
  const trusted = ifCutOff(context, [...new Set(secrets).difference(keyrings()), ...others]);
  const inCheckout = trusted?.length ? [{ adjustments, trusted }] : [];
  if (!mayNeedOwnFolder) return inCheckout;
  const own = { adjustments: [...adjustments, OWN_FOLDER, LAID_OVER], trusted };
  const missing = await missingIn(context, request, request.tree, own);
  return missing instanceof Set && missing.size === 0 ? [own] : [...inCheckout, own];
}

/** The tests that `tree` breaks in this run alone, or the fault or the time-out that has kept it from telling. */
async function brokenIn(
  context: JobContext,
  request: BlameRequest,
  tree: string,
  closed: ClosedRun,
): Promise<Set<string> | CheckResult> {
  const { onto, base = onto } = request;
  const missing = await missingIn(context, request, tree, closed);
  if (!(missing instanceof Set) || missing.size === 0) return missing;
  const patience = patienceFor(await evaluateAsBase(context, request, tree));
  const seconds = patience && patience * MORE_PATIENT;
  // In the user's folder, the change is not committed.
  const adjustments = closed.adjustments
    .filter((each) => each !== OWN_FOLDER)
    .map((each) => (each === LAID_OVER ? UNCOMMITTED : each));
  const trials = [
    // Nothing tells when the user's caches change, so no earlier run in their folder counts.
    { of: base, how: { ...closed, seconds, purpose: isOnOwnFolder(closed) ? 'check' : 'proof' } },
    // The test may have come to need a server, or be flaky, or only be slow.
    { of: tree, how: { adjustments, onto, trusted: ifCutOff(context, []), seconds } },
  ] as const;
  let broken = missing;
  for (const { of, how } of trials) {
    const run = broken.size > 0 && (await evaluateAsBase(context, request, of, how));
    if (run && isMachinesFault(run)) return run;
    if (run) broken = broken.intersection(meritsOf(run));
  }
  for (let count = 0; count < REPEATS && broken.size > 0; count += 1) {
    const run = await evaluateAsBase(context, request, tree, {
      ...closed,
      seconds,
      purpose: 'check',
    });
    if (isMachinesFault(run)) return run;
    if ('ending' in run && hasTimedOut(run))
      return {
        command: run.command,
        exitCode: null,
        ending: run.ending,
        output: `That was ${wordsFor(closed)}`,
      };
    broken = broken.difference(meritsOf(run));
  }
  return broken;
}

export async function unlessBrokenInClosedRun(
  context: JobContext,
  request: BlameRequest,
  verdict: CheckResult,
  questions: Questions,
): Promise<CheckResult> {
  const { tree, onto, base = onto, withOldTests } = request;
  if ('error' in verdict || !isPass(verdict) || verdict.dropped || tree === base) return verdict;
  for (const changed of withOldTests ? [tree, withOldTests] : [tree])
    for (const closed of await closedRunsOf(context, { ...request, tree: changed }, questions)) {
      const broken = await brokenIn(context, request, changed, closed);
      if (!(broken instanceof Set)) return broken;
      if (broken.size === 0) continue;
      return {
        ...verdict,
        exitCode: null,
        ending: say('end.tests'),
        output: `They fail only ${wordsFor(closed)}`,
        blame: {
          broken: [...broken].slice(0, MOST_NAMED),
          known: verdict.blame?.known ?? [],
          flaky: [],
        },
      };
    }
  return verdict;
}
