/** The project's checks: on one change, or once on several that are stacked. */

import {
  type CheckResult,
  complaintsOf,
  type Ended,
  inTurn,
  isMachinesFault,
  isPass,
  NOTHING_RAN,
  testsOf,
} from '../core/model/check.ts';
import { unlessRegressed, whyUnfit } from '../core/model/regressions.ts';
import { type Gates, suiteOf } from '../core/model/spec.ts';
import { countRun, failedIn } from '../core/model/tests.ts';
import type { JobContext } from '../engine/job.ts';
import {
  type BlameRequest,
  evaluateAsBase,
  evaluateFairly,
  type Judge,
  runOnBase,
} from './blame.ts';
import { evaluateBeside } from './build-need.ts';
import { evaluate } from './evaluate.ts';
import { asGitIsAsked } from './excuses/held-changes.ts';
import { withSoundExcuses } from './excuses/sound.ts';

/** What runs in one checkout. A setting's first command may build for its second, while found ones are apart. */
export function suiteParts(gates: Gates, dropped: readonly string[] = []): string[][] {
  const commands = suiteOf(gates).filter((command) => !dropped.includes(command));
  if (gates.areFound) return commands.map((command) => [command]);
  return commands.length > 0 ? [commands] : [];
}

export interface SuiteRequest extends Omit<BlameRequest, 'commands'> {
  /** Whether a failing test that the base lacks is no regression. */
  readonly mayFail: (label: string) => boolean;
}

const dropping = (command: string, reason: string, isSlow?: boolean): Ended => ({
  ...NOTHING_RAN,
  dropped: [{ command, reason, isSlow: isSlow || undefined }],
});

const beforeAndAfter = (
  context: JobContext,
  request: BlameRequest,
): Promise<[CheckResult, CheckResult]> =>
  Promise.all([
    runOnBase(context, request, request.commands),
    evaluate(context, { ...request, isLenient: true }),
  ]);

/** Undefined if the command works on the base. A change that makes it work has passed it. */
function unlessFit(
  base: CheckResult,
  now: CheckResult,
  { commands: [command = ''], terms: { setup } }: BlameRequest,
): CheckResult | undefined {
  const reason = whyUnfit(base);
  if (!reason) return undefined;
  const tests = testsOf(now);
  if (isPass(now) && countRun(tests) > 0 && failedIn(tests).length === 0) return now;
  if (isMachinesFault(base)) return base;
  // Somebody has asked for it, so its failure is no reason to go without the tests.
  if (setup && setup !== command && base.command === setup)
    return {
      output: base.output,
      error: `the project's setup, \`${setup}\`, does not work: ${reason}. Mend that and retry`,
    };
  const { keptFrom, exitCode } = 'error' in base ? NOTHING_RAN : base;
  return {
    ...dropping(command, reason, exitCode === null),
    keptFrom,
    complaints: complaintsOf(base),
    output: base.output ?? '',
  };
}

/** Nobody has asked for a found command, so all that it holds against a change is a regression. */
const judgeFound =
  (mayFail: SuiteRequest['mayFail']): Judge =>
  async (context, request) => {
    const [base, now] = await beforeAndAfter(context, request);
    const tolerance = { mayFail, byNamesAlone: true, mayRename: true };
    const against = (before: CheckResult): CheckResult | undefined =>
      unlessFit(before, now, request) ?? unlessRegressed(before, now, tolerance);
    let verdict = against(base);
    // The base's run may be an earlier one, from before the user gave an old test what it needs to start.
    if (verdict && 'blame' in verdict && verdict.blame?.added?.length) {
      const tree = request.base ?? request.onto;
      verdict = against(await evaluateAsBase(context, request, tree, { purpose: 'check' }));
    }
    if (verdict || context.signal.aborted) return verdict ?? now;
    // A test must fail again to be blamed, and only a strict run has the runner's own account of it.
    const result = await evaluateFairly(context, request);
    const blame = 'error' in result ? undefined : result.blame;
    const isOnlyFlaky = !isPass(base) && blame?.broken.length === 0 && blame.flaky.length > 0;
    return isOnlyFlaky ? { ...result, blame: { ...blame, isExcused: true } } : result;
  };

type Evaluate = (request: BlameRequest, judge: Judge) => Promise<CheckResult>;

/** Gives each unit to `judge`, up to the first that does not pass. */
function inUnits(
  context: JobContext,
  request: Omit<BlameRequest, 'commands'>,
  judge: (unit: BlameRequest) => Promise<CheckResult>,
): Promise<CheckResult> {
  const { boards, parent } = context;
  const { gates } = request.terms;
  const dropped = (gates.areFound && boards.held(parent.id)?.head.foundTests?.dropped) || [];
  const judgeUnit = async (unit: BlameRequest): Promise<CheckResult> => {
    const [command = ''] = unit.commands;
    const slow = dropped.find((each) => each.isSlow && each.command === command);
    if (slow) return dropping(command, slow.reason, true);
    const result = await withSoundExcuses(context, unit, judge);
    const isUnfit = gates.areFound && 'error' in result && result.isUnfit;
    return isUnfit ? dropping(command, result.error) : result;
  };
  return inTurn(...suiteParts(gates).map((commands) => () => judgeUnit({ ...request, commands })));
}

export function evaluateSuite(
  context: JobContext,
  request: SuiteRequest,
  run: Evaluate = (each, judge) => judge(context, each),
): Promise<CheckResult> {
  const { gates } = request.terms;
  const judge = asGitIsAsked(gates.areFound ? judgeFound(request.mayFail) : evaluateFairly);
  return inUnits(context, request, (unit) => run(unit, judge));
}

/**
 * One verdict on all the changes between two trees, or undefined unless each is beyond doubt. `withOldTests`
 * is the top with the base's tests, so that no change can hide what another breaks by editing a test.
 */
export async function evaluateTogether(
  context: JobContext,
  request: Omit<BlameRequest, 'commands'>,
  withOldTests: string | undefined,
): Promise<Ended | undefined> {
  const { onto, tree, terms } = request;
  const byNamesAlone = terms.gates.areFound === true;
  const tolerance = { mayFail: () => false, mayRename: false, byNamesAlone };
  const inDoubt = { error: 'some change may have broken a test' };
  const judge: Judge = async (_, each) => {
    const [base, now] = await beforeAndAfter(context, each);
    const unfit = byNamesAlone && unlessFit(base, now, each);
    if (unfit) return unfit;
    const verdict = unlessRegressed(base, now, tolerance);
    if (!verdict || !withOldTests) return verdict ?? inDoubt;
    const old = await evaluate(context, {
      ...each,
      after: undefined,
      tree: withOldTests,
      packagesOf: tree,
      isLenient: true,
    });
    return unlessRegressed(base, old, tolerance) ? verdict : inDoubt;
  };
  const result = await inUnits(context, { ...request, withOldTests }, (unit) =>
    evaluateBeside(context, unit, asGitIsAsked(judge)),
  );
  return 'error' in result || !isPass(result) ? undefined : { ...result, shared: { onto, tree } };
}
