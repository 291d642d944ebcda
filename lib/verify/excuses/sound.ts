/**
 * A failure that the base has too blocks nothing, and nor does a found command that cannot run there. But a test that
 * fails for the machine's sake, or for the way that we run it, would excuse any change. So each new excuse is looked into.
 */

import { hash } from 'node:crypto';
import {
  type CheckResult,
  complaintsOf,
  type Ended,
  hasFailure,
  isMachinesFault,
  isPass,
  testsOf,
} from '../../core/model/check.ts';
import { gistOf } from '../../core/model/complaints.ts';
import { compareRuns, excusesOf, lostSince, meritsOf } from '../../core/model/regressions.ts';
import { failedIn, skippedIn } from '../../core/model/tests.ts';
import { listed } from '../../core/text/excerpt.ts';
import type { JobContext } from '../../engine/job.ts';
import { isWhole } from '../../git/trees.ts';
import { stampOf } from '../../system/logins.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import {
  allAdjustments,
  betterThan,
  keepAdjustments,
  keptAdjustments,
  OWN_FOLDER,
} from './adjustments.ts';
import { unlessBrokenInClosedRun } from './closed-runs.ts';
import { lastPassOf, rememberPass } from './last-pass.ts';
import { learnMissed, missedBy } from './missed-files.ts';
import { lackedIn, withThoseOfFetched } from './package-secrets.ts';
import { type Questions, questionsIn } from './questions.ts';
import { hasTimedOut, terminalRunOf, tryInTerminal, withTerminalRun } from './terminal-run.ts';
import { unlessAccepted, unlessCallingServer, unmetNeeds } from './unmet-needs.ts';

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
  const better =
    !hasTimedOut(usual) &&
    (await betterThan(usual, (adjustments) =>
      evaluateAsBase(context, request, tree, { adjustments, purpose: 'check' }),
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
    'So a package, a service or something else on this machine has changed. Mend that and retry. If it is meant, `sisyphus doctor --accept` accepts it',
});

/** The excuses that rest on the base. A flaky test is excused for passing, and one that is new for being so. */
function excusedByBase(verdict: Ended): Set<string> {
  const { known = [], flaky = [], added = [] } = verdict.blame ?? {};
  const leans = verdict.dropped || (verdict.blame && (known.length > 0 || flaky.length === 0));
  return new Set(leans ? excusesOf(verdict) : []).difference(new Set([...flaky, ...added]));
}

const shortDigestOf = (text: string): string => hash('sha1', text).slice(0, 10);

/** What must have been looked into, and with what means. A test that fails in another way may do so for another cause. */
function doubtsOf(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
  skipped: readonly string[],
  { lines, hooks, secrets, mayNeedOwnFolder }: Questions,
): string[] {
  const excuses = excusedByBase(verdict);
  const today = new Date(context.clock.now()).toDateString();
  const asked = [
    ...lines,
    ...hooks,
    ...secrets.map((secret) => secret + stampOf(secret)),
    ...missedBy(context, request),
    ...(mayNeedOwnFolder ? [OWN_FOLDER] : []),
  ];
  // A second run must earn its cost anew each day.
  if (excuses.size + skipped.length === 0)
    return (asked.length > 0 || terminalRunOf(context, request) ? [...asked, today] : []).map(
      shortDigestOf,
    );
  const complaints = excuses.size > 0 ? complaintsOf(verdict) : [];
  const means = [
    ...allAdjustments(),
    ...lackedIn(context).map((secret) => `without ${secret}`),
    today,
  ];
  return [...excuses, ...skipped, ...asked, ...complaints.map(gistOf), ...means].map(shortDigestOf);
}

type Judging = (request: BlameRequest) => Promise<CheckResult>;

interface Finding {
  readonly result: CheckResult;
  readonly tried?: string[];
}

/** Looks for tests that pass only as in the user's terminal, and then for needs that no run can meet. */
async function investigate(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
  { judge, questions }: { judge: Judging; questions: Questions },
): Promise<Finding> {
  const { onto, base = onto } = request;
  const usual = await evaluateAsBase(context, request, base);
  const { run: best, adjustments } = await tryInTerminal(context, request, base, usual, questions);
  if (isMachinesFault(best)) return { result: best };
  const result = await withTerminalRun(context, request, verdict, judge);
  if (!isPass(result)) return { result };
  const ran = verdict.dropped ? [usual, best] : [usual, best, verdict];
  const merits = new Set(ran.flatMap((run) => [...meritsOf(run)]));
  const excusesChange = excusedByBase(verdict).size > 0 && hasFailure(best);
  const runs = { tree: base, usual, best, adjustments, merits, excusesChange, questions };
  const refusal = unlessAccepted(context, request, await unmetNeeds(context, request, runs));
  const idle = [...testsOf(usual).keys()].filter((label) => !merits.has(label));
  // A skip that the change brings is yet to be looked into, and so is one that it ends.
  const passing = meritsOf(verdict);
  const skipped = skippedIn(testsOf(usual)).filter((label) => !passing.has(label));
  return {
    result: refusal
      ? {
          ...refusal,
          output: idle.length > 0 ? `These fail or are skipped in a check: ${listed(idle)}` : '',
        }
      : result,
    tried: doubtsOf(context, request, verdict, skipped, questions),
  };
}

/** Undefined if the change is to be judged again. */
async function lookIntoPass(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
  { judge, mayRepeat, asked }: { judge: Judging; mayRepeat: boolean; asked: Promise<Questions> },
): Promise<Finding | undefined> {
  const { repository, onto, base = onto } = request;
  const last = lastPassOf(repository, keyOf(context, request), context.clock.now());
  const tried = last?.tried ?? [];
  const excuses = excusedByBase(verdict);
  const skipped = skippedIn(testsOf(verdict));
  const read = await asked;
  await learnMissed(context, request, verdict);
  // The verdict's run may have installed packages since.
  const questions = { ...read, secrets: withThoseOfFetched(context, repository, read.secrets) };
  const doubts = new Set(doubtsOf(context, request, verdict, skipped, questions));
  const isUntried = !doubts.isSubsetOf(new Set(tried));
  const fresh = excuses.difference(new Set(last?.excuses));
  const earlier =
    last && fresh.size > 0 && (await isWhole(repository.raw, last.tree))
      ? await evaluateAsBase(context, request, last.tree, { purpose: 'check' })
      : undefined;
  const mayRecover = mayRepeat && excuses.size > 0 && (isUntried || !!earlier);
  if (mayRecover && (await hasRecovered(context, request, base, !!earlier))) return undefined;
  const callsServer =
    excuses.size + skipped.length > 0 && (await unlessCallingServer(context, request, verdict));
  if (callsServer) return { result: callsServer };
  const lost = last && earlier ? lostSince(last.excuses, earlier, fresh, verdict) : [];
  if (earlier && lost.length > 0)
    return {
      result: isMachinesFault(earlier) ? earlier : machineHasChanged(request, lost, earlier),
    };
  const finding = isUntried
    ? await investigate(context, request, verdict, { judge, questions })
    : { result: await withTerminalRun(context, request, verdict, judge), tried };
  return {
    ...finding,
    result: await unlessBrokenInClosedRun(context, request, finding.result, questions),
  };
}

/** The change may bring the first test that needs an adjustment. Undefined if it is to be judged again. */
async function lookIntoFailure(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
  { mayRepeat }: { mayRepeat: boolean },
): Promise<Finding | undefined> {
  const isNew = verdict.blame?.broken.length === 0 && failedIn(testsOf(verdict)).length > 0;
  return mayRepeat && isNew && (await hasRecovered(context, request, request.tree))
    ? undefined
    : { result: verdict };
}

/** The verdict of `judge`, unless it rests on a failure that the project's code has not caused. */
export async function withSoundExcuses(
  context: JobContext,
  request: BlameRequest,
  judge: Judging,
): Promise<CheckResult> {
  const { repository, tree, onto, base = onto } = request;
  // Read while the check runs. Only a pass waits for them, and so hears of an error.
  const asked = questionsIn(context, request, base);
  asked.catch(() => {});
  const waysOfRunning = (): string => String(keptAdjustments(repository));
  for (let mayRepeat = true; ; mayRepeat = false) {
    const ways = waysOfRunning();
    const verdict = await judge(request);
    if ('error' in verdict || context.signal.aborted) return verdict;
    const lookInto = isPass(verdict) ? lookIntoPass : lookIntoFailure;
    const finding = await lookInto(context, request, verdict, { judge, mayRepeat, asked });
    // Another task's check may have found new adjustments meanwhile.
    if (!finding || waysOfRunning() !== ways) continue;
    const { result, tried = [] } = finding;
    if (isPass(result) && !verdict.dropped && !context.signal.aborted) {
      const excuses = excusesOf(verdict);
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
