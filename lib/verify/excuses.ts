/**
 * A failure that the base has too blocks nothing, and nor does a found command that cannot run there. But a test that
 * fails for the machine's sake, or for the way that we run it, would excuse any change. So each new excuse is looked into.
 */

import { hash } from 'node:crypto';
import { type CheckResult, type Ended, isPass, testsOf } from '../core/model/check.ts';
import { compareRuns, excusesOf } from '../core/model/regressions.ts';
import { failedIn } from '../core/model/tests.ts';
import { listed } from '../core/text/excerpt.ts';
import type { JobContext } from '../engine/job.ts';
import { isWhole } from '../git/trees.ts';
import { allAdjustments, betterThan, keepAdjustments, keptAdjustments } from './adjustments.ts';
import { type BlameRequest, evaluateAsBase } from './blame.ts';
import { evaluate } from './evaluate.ts';

import { lastPassOf, rememberPass } from './results/last-pass.ts';

const keyOf = ({ parent }: JobContext, { commands }: BlameRequest): string =>
  JSON.stringify([parent.workspace, commands]);

/** Whether more tests pass on the tree by now, with adjustments or since the machine has recovered. */
async function hasRecovered(
  context: JobContext,
  request: BlameRequest,
  tree: string,
  mayHaveBeenDown = false,
): Promise<boolean> {
  const usual = await evaluateAsBase(context, request, tree);
  // Each trial would take as long to time out.
  const isSlow = 'exitCode' in usual && usual.exitCode === null;
  const better =
    !isSlow &&
    (await betterThan(usual, (adjustments) =>
      evaluateAsBase(context, request, tree, { adjustments }),
    ));
  if (!better && !mayHaveBeenDown) return false;
  const again = await evaluateAsBase(context, request, tree, { purpose: 'check' });
  if (!better || compareRuns(better.run, again) !== 'better')
    return compareRuns(again, usual) === 'better';
  keepAdjustments(request.repository, better.adjustments);
  return true;
}

const machineHasChanged = (
  { commands }: BlameRequest,
  lost: readonly string[],
  { output }: CheckResult,
): CheckResult => ({
  output,
  error:
    `\`${commands.join('; ')}\` now fails on code on which it has passed: ${listed(lost)}. ` +
    'So a package, a service or something else on this machine has changed. Mend that and retry. If it is meant, `sisyphus doctor` accepts it',
});

/** An error if the tests call a server that is kept from them. */
async function unlessCallingServer(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<CheckResult> {
  const { keptFrom: decoys } = verdict;
  if (!decoys) return verdict;
  const key = JSON.stringify([keyOf(context, request), decoys, excusesOf(verdict)]);
  const run = await context.runs.share(key, true, context.signal, (signal) =>
    evaluate({ ...context, signal }, { ...request, isLenient: true, variation: { decoys } }),
  );
  return 'error' in run ? run : verdict;
}

/** The excuses that rest on the base. A flaky test is excused for passing, and one that is new for being so. */
function excusedByBase(verdict: Ended): Set<string> {
  const { known = [], flaky = [], added = [] } = verdict.blame ?? {};
  const leans = verdict.dropped || (verdict.blame && (known.length > 0 || flaky.length === 0));
  return new Set(leans ? excusesOf(verdict) : []).difference(new Set([...flaky, ...added]));
}

const trialOf = (excuses: ReadonlySet<string>): string =>
  hash('sha1', JSON.stringify([[...excuses].sort(), allAdjustments()]));

/** Undefined if the change is to be judged again. */
async function lookIntoPass(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
  mayRepeat: boolean,
): Promise<CheckResult | undefined> {
  const { repository, onto, base = onto } = request;
  const excuses = excusedByBase(verdict);
  if (excuses.size === 0) return verdict;
  const last = lastPassOf(repository, keyOf(context, request), context.clock.now());
  const fresh = excuses.difference(new Set(last?.excuses));
  const earlier =
    last && fresh.size > 0 && (await isWhole(repository.raw, last.tree))
      ? await evaluateAsBase(context, request, last.tree, { purpose: 'check' })
      : undefined;
  const isUntried = mayRepeat && last?.tried !== trialOf(excuses);
  if (isUntried && (await hasRecovered(context, request, base, !!earlier))) return undefined;
  const result = await unlessCallingServer(context, request, verdict);
  if (!earlier || !isPass(result)) return result;
  const lost = excusesOf(earlier).filter((each) => fresh.has(each));
  return lost.length > 0 ? machineHasChanged(request, lost, earlier) : result;
}

/** The change may bring the first test that needs an adjustment. Undefined if it is to be judged again. */
async function lookIntoFailure(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
  mayRepeat: boolean,
): Promise<CheckResult | undefined> {
  const isNew = verdict.blame?.broken.length === 0 && failedIn(testsOf(verdict)).length > 0;
  return mayRepeat && isNew && (await hasRecovered(context, request, request.tree))
    ? undefined
    : verdict;
}

/** The verdict of `judge`, unless it rests on a failure that the project's code has not caused. */
export async function withSoundExcuses(
  context: JobContext,
  request: BlameRequest,
  judge: (request: BlameRequest) => Promise<CheckResult>,
): Promise<CheckResult> {
  const { repository, tree } = request;
  for (let mayRepeat = true; ; mayRepeat = false) {
    const adjustments = keptAdjustments(repository).join();
    const verdict = await judge(request);
    if ('error' in verdict || context.signal.aborted) return verdict;
    const lookInto = isPass(verdict) ? lookIntoPass : lookIntoFailure;
    const result = await lookInto(context, request, verdict, mayRepeat);
    // Another task's check may have found new adjustments meanwhile.
    if (!result || keptAdjustments(repository).join() !== adjustments) continue;
    if (isPass(result) && !verdict.dropped && !context.signal.aborted) {
      const [excuses, tried] = [excusesOf(verdict), trialOf(excusedByBase(verdict))];
      rememberPass(repository, keyOf(context, request), {
        at: context.clock.now(),
        tree,
        excuses,
        tried,
      });
    }
    return result;
  }
}
