/**
 * A failure that the base has too blocks nothing, and nor does a found command that cannot run there. But a test that
 * fails for the machine's sake, or for the way that we run it, would excuse any change. So each new excuse is looked into.
 */

import { type CheckResult, type Ended, isPass } from '../core/model/check.ts';
import { compareRuns, excusesOf } from '../core/model/regressions.ts';
import { listed } from '../core/text/excerpt.ts';
import type { JobContext } from '../engine/job.ts';
import { type BlameRequest, runOnBase } from './blame.ts';
import {
  ENVIRONMENTS,
  type Environment,
  keepEnvironment,
  keptEnvironment,
} from './environments.ts';
import { evaluate } from './evaluate.ts';
import type { TreeRequest } from './request.ts';
import { lastPassOf, rememberPass } from './results/last-pass.ts';

const keyOf = ({ parent }: JobContext, { commands }: BlameRequest): string =>
  JSON.stringify([parent.workspace, commands]);

/** With the purpose `check`, it takes no earlier result and replaces that. */
const runOn = (
  context: JobContext,
  { repository, terms, commands, onto, base = onto }: BlameRequest,
  how: Pick<TreeRequest, 'purpose' | 'environment'>,
  tree = base,
): Promise<CheckResult> =>
  evaluate(context, { repository, terms, commands, tree, onto: tree, isLenient: true, ...how });

interface Trial {
  readonly environment: Environment;
  readonly run: CheckResult;
}

/** The most usual of those in which the most tests pass, if that is more than in `base`. */
async function betterEnvironment(
  context: JobContext,
  request: BlameRequest,
  base: CheckResult,
): Promise<Trial | undefined> {
  // Each try would take as long as the base did to time out.
  if ('exitCode' in base && base.exitCode === null) return undefined;
  const kept = keptEnvironment(request.repository);
  let best: Trial | undefined;
  for (const environment of ENVIRONMENTS.filter((each) => each !== kept)) {
    const run = await runOn(context, request, { purpose: 'proof', environment });
    const outcome = compareRuns(run, best?.run ?? base);
    if (outcome === 'same' && !best) break;
    if (outcome !== 'worse') best = { environment, run };
  }
  return best;
}

/** Whether more passes on the base by now, in another environment or since the machine has recovered. */
async function hasRecovered(
  context: JobContext,
  request: BlameRequest,
  mayHaveBeenDown: boolean,
): Promise<boolean> {
  const base = await runOnBase(context, request, request.commands);
  const better = await betterEnvironment(context, request, base);
  if (!better && !mayHaveBeenDown) return false;
  const again = await runOn(context, request, { purpose: 'check' });
  if (better && compareRuns(better.run, again) === 'better') {
    keepEnvironment(request.repository, better.environment);
    return true;
  }
  return compareRuns(again, base) === 'better';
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

/** A flaky test is excused for passing, and not for failing on the base. */
const leansOnBase = ({ blame, dropped }: Ended): boolean =>
  !!dropped || (!!blame && (blame.known.length > 0 || blame.flaky.length === 0));

/** Undefined if the change is to be judged again. */
async function lookInto(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
  mayRepeat: boolean,
): Promise<CheckResult | undefined> {
  const last = await lastPassOf(request.repository, keyOf(context, request), context.clock.now());
  const old = new Set([
    ...(last?.excuses ?? []),
    ...(verdict.blame?.added ?? []),
    ...(verdict.blame?.flaky ?? []),
  ]);
  const fresh = new Set(excusesOf(verdict)).difference(old);
  if (fresh.size === 0) return unlessCallingServer(context, request, verdict);
  const earlier = last && (await runOn(context, request, { purpose: 'check' }, last.tree));
  const lost = earlier ? excusesOf(earlier).filter((each) => fresh.has(each)) : [];
  if (mayRepeat && (await hasRecovered(context, request, !!earlier))) return undefined;
  const result = await unlessCallingServer(context, request, verdict);
  return earlier && lost.length > 0 && isPass(result)
    ? machineHasChanged(request, lost, earlier)
    : result;
}

/** The verdict of `judge`, unless it rests on a failure that the base's code has not caused. */
export async function withSoundExcuses(
  context: JobContext,
  request: BlameRequest,
  judge: (request: BlameRequest) => Promise<CheckResult>,
): Promise<CheckResult> {
  for (let mayRepeat = true; ; mayRepeat = false) {
    const verdict = await judge(request);
    if ('error' in verdict || !isPass(verdict)) return verdict;
    const result = leansOnBase(verdict)
      ? await lookInto(context, request, verdict, mayRepeat)
      : verdict;
    if (result === verdict && !verdict.dropped && !context.signal.aborted) {
      const pass = { at: context.clock.now(), tree: request.tree, excuses: excusesOf(verdict) };
      rememberPass(request.repository, keyOf(context, request), pass);
    }
    if (result) return result;
  }
}
