/** Decides whose fault a failed check is, by repeating it and by running it on the base. */

import { say } from '../contract/messages.ts';
import {
  type Blame,
  type CheckResult,
  type Ended,
  hasFailure,
  isMachinesFault,
  isPass,
  readingsOf,
  testsOf,
} from '../core/model/check.ts';
import {
  alwaysFailing,
  failedIn,
  flakyAmong,
  hasRun,
  labelsOf,
  type Tests,
} from '../core/model/tests.ts';
import { messageOf } from '../core/refusal.ts';
import type { JobContext } from '../engine/job.ts';
import { untilPackagesRest } from './disturbance.ts';
import { evaluate } from './evaluate.ts';
import type { TreeRequest } from './request.ts';
import { flakesOf, rememberFlakes } from './results/flakes.ts';

/** Runs in which a test must fail to be blamed, and in which one must that is known to be flaky. */
const RUNS_TO_BLAME = { usual: 3, flaky: 6 };
/** The base may hang where the change does not, and its run only adds a sentence to the rework. */
const PATIENCE_MS = 5_000;

export interface BlameRequest extends TreeRequest {
  /** The command that must pass even if it failed on the base: it may hold the very test to mend. */
  readonly own?: string;
  /** The tree whose failures are known, if not `onto`. */
  readonly base?: string;
  /** For a run that several changes share: `tree` with the base's tests. */
  readonly withOldTests?: string;
  /** The user accepts that what fails on the base judges nothing, whatever the cause. */
  readonly isAccepted?: boolean;
}

export type Judge = (context: JobContext, request: BlameRequest) => Promise<CheckResult>;

/**
 * Runs a tree with its own packages: a test that an upgrade breaks must not pass for one that failed before.
 * With the purpose `check`, it takes no earlier result and replaces that.
 */
export const evaluateAsBase = (
  context: JobContext,
  { repository, terms, commands, adjustments }: BlameRequest,
  tree: string,
  how: Partial<
    Pick<
      TreeRequest,
      | 'after'
      | 'commands'
      | 'onto'
      | 'isLenient'
      | 'purpose'
      | 'adjustments'
      | 'seconds'
      | 'trusted'
      | 'variation'
    >
  > = {},
): Promise<CheckResult> =>
  evaluate(context, {
    repository,
    terms,
    commands,
    adjustments,
    tree,
    onto: tree,
    isLenient: true,
    purpose: 'proof',
    ...how,
  });

const evaluateBase = (
  context: JobContext,
  request: BlameRequest,
  commands: readonly string[],
  isLenient: boolean,
): Promise<CheckResult> =>
  evaluateAsBase(context, request, request.base ?? request.onto, { commands, isLenient });

/** What fails here is not held against the change. So it must not fail for an install that is under way. */
export async function runOnBase(
  context: JobContext,
  request: BlameRequest,
  commands: readonly string[],
  isLenient = true,
): Promise<CheckResult> {
  const run = (): Promise<CheckResult> => evaluateBase(context, request, commands, isLenient);
  const first = await run();
  if (!hasFailure(first) || isMachinesFault(first) || commands[0] === request.terms.gates.check)
    return first;
  return untilPackagesRest(request.repository, context.signal).then(
    (hasWaited) => (hasWaited ? run() : first),
    (error: unknown): CheckResult => ({ error: messageOf(error) }),
  );
}

/** The commands that lead up to this one, which may need what they build. */
const wayTo = ({ commands, own }: BlameRequest, command: string): readonly string[] =>
  command === own ? [own] : commands.filter((each) => each !== own);

const isSameFailure = ({ command, exitCode, output }: Ended, before: CheckResult): boolean =>
  'exitCode' in before &&
  before.command === command &&
  before.exitCode === exitCode &&
  before.output === output;

async function withoutNames(
  context: JobContext,
  request: BlameRequest,
  failure: Ended,
  ms: number,
): Promise<Ended> {
  const { command = '', exitCode } = failure;
  if (exitCode === null || !request.commands.includes(command)) return failure;
  const signal = AbortSignal.any([
    context.signal,
    AbortSignal.timeout(Math.ceil(ms) + PATIENCE_MS),
  ]);
  const before = await evaluateBase({ ...context, signal }, request, wayTo(request, command), true);
  return {
    ...failure,
    blame: { broken: [], known: [], flaky: [], failedBefore: isSameFailure(failure, before) },
  };
}

interface Judged extends Blame {
  readonly command: string;
  /** The failures that stand against the change. */
  readonly standing: readonly string[];
}

/** `isHidden`: the command has passed though tests failed. If it does so on the base too, only broken tests count. */
function judge(
  command: string,
  { isOwn, isHidden }: { isOwn: boolean; isHidden: boolean },
  runs: readonly Tests[],
  onBase: CheckResult,
): Judged {
  const [failing, base] = [alwaysFailing(runs), testsOf(onBase, [command])];
  const having = (status: string): string[] =>
    failing.filter((label) => base.get(label)?.status === status);
  const [broken, known] = [having('passed'), new Set(having('failed'))];
  const counted = isOwn ? failing : failing.filter((label) => !known.has(label));
  return {
    command,
    broken,
    known: [...known],
    flaky: flakyAmong(runs),
    standing: isHidden && isPass(onBase) ? broken : counted,
  };
}

const allOf = (
  judged: readonly Judged[],
  key: 'broken' | 'known' | 'flaky' | 'standing',
): string[] => [...new Set(judged.flatMap((each) => each[key]))];

/** A failure that is known may hide that the runner stopped short of other tests. */
function hasLostTests(last: Ended, bases: readonly CheckResult[]): boolean {
  const suites = new Set([...testsOf(last).values()].map(({ suite }) => suite));
  return (
    last.isAssumedLenient === true &&
    bases.some(
      (base) =>
        labelsOf(testsOf(base), (test) => hasRun(test) && !suites.has(test.suite)).length > 0,
    )
  );
}

/** The run to show for a failure. Only the first has a runner's own account of its failed tests. */
function shownOf(first: Ended, last: Ended, judged: readonly Judged[]): Ended {
  const { command, standing = [] } = judged.find((each) => each.standing.length > 0) ?? {};
  if (command === undefined) return isPass(last) ? first : last;
  // A known failure may have stopped the first run before these tests.
  const hasThem = standing.some((label) => testsOf(first, [command]).has(label));
  if (command === first.command && !isPass(first) && hasThem) return first;
  const [{ output = '' } = {}] = readingsOf(hasThem ? first : last, [command]);
  return { ...first, command, output, exitCode: null, ending: say('end.tests') };
}

async function withNames(
  context: JobContext,
  request: BlameRequest,
  first: Ended,
): Promise<CheckResult> {
  const { repository, own } = request;
  const remembered = flakesOf(repository, context.clock.now());
  const isHidden = (command: string): boolean =>
    (isPass(first) || command !== first.command) && failedIn(testsOf(first, [command])).length > 0;
  const bases = new Map<string, Promise<CheckResult>>();
  const baseOf = (command: string): Promise<CheckResult> => {
    const key = String([command === own, isHidden(command)]);
    const run =
      bases.get(key) ?? runOnBase(context, request, wayTo(request, command), !isHidden(command));
    bases.set(key, run);
    return run;
  };
  if (!isPass(first)) void baseOf(first.command ?? '');
  const runs = isPass(first) ? [] : [first];
  for (;;) {
    const last =
      runs.length === 0 ? first : await evaluate(context, { ...request, isLenient: true });
    if ('error' in last) return isPass(first) ? last : first;
    runs.push(last);
    const judged: Judged[] = [];
    for (const command of request.commands) {
      const results = runs.map((run) => testsOf(run, [command]));
      const kind = { isOwn: command === own, isHidden: isHidden(command) };
      if (results.some((tests) => failedIn(tests).length > 0))
        judged.push(judge(command, kind, results, await baseOf(command)));
    }
    const standing = allOf(judged, 'standing');
    const most =
      RUNS_TO_BLAME[standing.every((label) => remembered.has(label)) ? 'flaky' : 'usual'];
    if (standing.length > 0 && runs.length < most) continue;
    const blame = {
      broken: allOf(judged, 'broken'),
      known: allOf(judged, 'known'),
      flaky: allOf(judged, 'flaky'),
    };
    rememberFlakes(repository, context.clock.now(), blame.flaky);
    if (standing.length === 0 && last === first) return { ...first, blame };
    const { readings } = last;
    if (
      standing.length === 0 &&
      isPass(last) &&
      !hasLostTests(last, await Promise.all(bases.values()))
    )
      return {
        ...first,
        readings,
        reachedOut: last.reachedOut,
        keptFrom: last.keptFrom,
        missed: last.missed,
        gitCalls: last.gitCalls,
        ending: say('end.excused'),
        blame: { ...blame, isExcused: true },
      };
    const known = new Set(blame.known);
    const failedBefore =
      standing.length > 0
        ? standing.every((label) => known.has(label))
        : isSameFailure(last, await baseOf(last.command ?? ''));
    return { ...shownOf(first, last, judged), readings, blame: { ...blame, failedBefore } };
  }
}

/** As `evaluate`, but a test that is flaky, or that failed on the base in the project's checks, fails nobody. */
export async function evaluateFairly(
  context: JobContext,
  request: BlameRequest,
): Promise<CheckResult> {
  const began = context.clock.now();
  const first = await evaluate(context, request);
  if ('error' in first || context.signal.aborted) return first;
  // A script or a setting may have kept a failure out of the exit code.
  if (isPass(first))
    return failedIn(testsOf(first)).length > 0 ? withNames(context, request, first) : first;
  const [reading] = first.exitCode === null ? [] : readingsOf(first, [first.command ?? '']);
  // Jest reports nothing when it stops at its first failure.
  if (reading && (reading.tests.size === 0 || failedIn(reading.tests).length > 0))
    return withNames(context, request, first);
  return request.purpose === 'check'
    ? withoutNames(context, request, first, context.clock.now() - began)
    : first;
}
