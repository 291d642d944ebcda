/** A test that returns at once without a secret passes in any check. So a change meets it in a trusted run too. */

import { say } from '../../contract/messages.ts';
import { type CheckResult, isMachinesFault, isPass } from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';

import type { JobContext } from '../../engine/job.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import type { Questions } from './questions.ts';
import { patienceFor, terminalRunOf } from './terminal-run.ts';

/** Code that has read a secret could spell it out by which tests it fails. */
const MOST_NAMED = 3;

/** How a run gets the secrets that a test may turn on. Undefined if there are none, or no run can be cut off. */
export const trustingRunOf = (
  context: JobContext,
  request: Pick<BlameRequest, 'repository' | 'commands'>,
  { secrets }: Questions,
): Pick<BlameRequest, 'adjustments' | 'trusted'> | undefined =>
  secrets.length > 0 && context.sandbox.canCutOff
    ? { adjustments: terminalRunOf(context, request), trusted: secrets }
    : undefined;

export async function unlessBrokenWithSecrets(
  context: JobContext,
  request: BlameRequest,
  verdict: CheckResult,
  questions: Questions,
): Promise<CheckResult> {
  const { tree, onto, base = onto, withOldTests } = request;
  const way = trustingRunOf(context, request, questions);
  if (!way || 'error' in verdict || !isPass(verdict) || verdict.dropped || tree === base)
    return verdict;
  const how = { ...way, seconds: patienceFor(await evaluateAsBase(context, request, tree)) };
  for (const changed of withOldTests ? [tree, withOldTests] : [tree]) {
    const [before, now] = await Promise.all([
      evaluateAsBase(context, request, base, how),
      evaluateAsBase(context, request, changed, how),
    ]);
    const fault = [before, now].find(isMachinesFault);
    if (fault) return fault;
    const lost = meritsOf(before).difference(meritsOf(now));
    if (lost.size === 0) continue;
    // The test may be flaky, or may have come to need a server.
    const again = await evaluateAsBase(context, request, changed, { ...how, purpose: 'check' });
    const control = await evaluateAsBase(context, request, changed, { ...how, trusted: [] });
    const broken = [...lost.difference(meritsOf(again)).intersection(meritsOf(control))];
    if (broken.length > 0)
      return {
        ...verdict,
        exitCode: null,
        ending: say('end.tests'),
        output:
          "They fail only in a run that has the user's real secrets, whose output is never shown.",
        blame: {
          broken: broken.slice(0, MOST_NAMED),
          known: verdict.blame?.known ?? [],
          flaky: [],
        },
      };
  }
  return verdict;
}
