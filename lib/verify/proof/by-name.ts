/** The proof of a change whose tests could be read: a test is fixed, again when repeated, and it notices a fault. */

import { say, type Words } from '../../contract/messages.ts';
import type { Mutants } from '../../contract/records.ts';
import { LIMITS } from '../../core/limits.ts';
import { type CheckResult, testsOf } from '../../core/model/check.ts';
import { traitsOf } from '../../core/model/kinds.ts';
import type { Task } from '../../core/model/task.ts';
import {
  countRun,
  failedIn,
  flakyAmong,
  isPassing,
  labelsOf,
  leafOf,
  skippedIn,
  type Tests,
} from '../../core/model/tests.ts';
import type { Job } from '../../engine/job.ts';
import type { Repository } from '../../git/repository.ts';
import type { Variation } from '../request.ts';
import { flakesOf, rememberFlakes } from '../results/flakes.ts';
import { candidatesOf, type Sides } from './candidates.ts';
import { faultsToPlant, type Noticed, plantFaults } from './mutants.ts';

const REPEATS_ON_BASE = 2;
/** More names may not fit on a command line. */
export const MOST_IN_FOCUS = 200;
/** A fault may make a loop endless. Its run gets this long, beyond three times that of one without. */
const SPARE_SECONDS = 10;

export interface Comparison extends Sides {
  readonly repository: Repository;
  readonly trees: {
    readonly withoutChange: string;
    readonly tip: string;
    readonly withOldTests?: string;
  };
  /** The check has used the network or a server, and may need it. */
  readonly reachesOut: boolean;
  readonly run: (tree: string, variation: Variation) => Promise<CheckResult>;
}

export interface Shown {
  /** Absent if the change is proven. */
  readonly obstacle?: Words;
  readonly fixed?: readonly string[];
  /** None of the fixed tests could so much as load on the old code. */
  readonly wereUnloaded?: true;
  readonly flaky?: readonly string[];
  readonly mutants?: Mutants;
  readonly isByExitCode?: true;
}

/** The user who asks for a proof of their own change wants to know which lines no test pins. */
const triesEachLine = (task: Task): boolean => task.gates.prove === true || traitsOf(task).staysOut;

/** A refactor fixes no test. Whether the tests notice faults in it still tells it from untested code. */
async function ofRefactor(
  job: Job,
  comparison: Comparison,
  flakes: ReadonlySet<string>,
): Promise<Mutants | undefined> {
  const { repository, survey, trees, old, now, reachesOut, run } = comparison;
  // Each fault would cost a run of the whole suite, to say little more.
  const isSuite = job.task.gates.areFound && job.task.gates.check === undefined;
  const isThorough = traitsOf(job.task).staysOut;
  const faults = reachesOut || (isSuite && !isThorough) ? [] : faultsToPlant(survey.code);
  if (faults.length === 0) return undefined;
  const passing = labelsOf(now, ({ status }, label) => status === 'passed' && !flakes.has(label));
  const seconds = SPARE_SECONDS + 3 * (old.seconds ?? 0);
  const { mutants } = await plantFaults(job, {
    ...{ raw: repository.raw, tree: trees.tip, faults, passing, witnesses: passing },
    ...{ isThorough, ...LIMITS.faults[isThorough ? 'thorough' : 'refactor'] },
    run: (tree) => run(tree, { seconds, isCutOff: true }),
  });
  return mutants;
}

interface Repeat {
  readonly tests: Tests;
  /** How it ran, and how the faults are to run. */
  readonly variation: Variation;
  /** A fault could do harm to a server, so one is planted only if the tests pass with none in reach. */
  readonly isSafe: boolean;
}

/** Runs the change again, as narrowly as still lets the tests of `labels` run. */
async function repeatOnTip(
  { trees, now, reachesOut, run }: Comparison,
  labels: readonly string[],
  mayFocus: boolean,
): Promise<Repeat> {
  const runWith = async (variation: Variation): Promise<Repeat> => {
    const result = await run(trees.tip, variation);
    const { seconds = 0, reachedOut = false } = 'error' in result ? {} : result;
    return {
      tests: testsOf(result),
      variation: { ...variation, seconds: SPARE_SECONDS + 3 * seconds },
      isSafe: variation.isCutOff === true && !reachedOut,
    };
  };
  const focus =
    mayFocus && labels.length <= MOST_IN_FOCUS
      ? labels.flatMap((label) => now.get(label) ?? [])
      : undefined;
  const narrow = await runWith({ focus, isCutOff: true });
  // A test may need those before it, or a server.
  const isEnough = labels.every(isPassing(narrow.tests)) || (!focus && !reachesOut);
  if (isEnough) return narrow;
  const wide = await runWith({ isCutOff: !reachesOut });
  // Maven and Gradle fetch as they build, so the network may have been needed only once.
  const hasFetched = reachesOut && !labels.some((label) => narrow.tests.has(label));
  const again = hasFetched && (await runWith({ focus, isCutOff: true }));
  return again && labels.every(isPassing(again.tests)) ? again : wide;
}

/** `isSuspect`: the tests would have failed on the old code even if the change were a stub. */
function whyNot(noticed: Noticed | undefined, isSuspect: boolean): Words | undefined {
  const count = noticed ? noticed.mutants.killed + noticed.mutants.survived.length : 0;
  if (count > 0) return noticed?.isWitnessed ? undefined : say('unproven.unnoticed', { count });
  return isSuspect ? say('unproven.noFault') : undefined;
}

function whyNoneIsFixed({ survey, old, now }: Comparison): Words {
  const skipped = skippedIn(now).filter((label) =>
    survey.ownTests.includes(leafOf(now.get(label)?.name ?? '')),
  );
  if (skipped.length > 0) return say('unproven.skipped', { count: skipped.length });
  const hasFailed = old.exitCode !== 0 || failedIn(testsOf(old)).length > 0;
  return say(hasFailed ? 'unproven.noneFixed' : 'unproven.passes');
}

export async function proveByName(job: Job, comparison: Comparison): Promise<Shown> {
  const { repository, survey, trees, old, now, run } = comparison;
  if (countRun(now) === 0) return { obstacle: say('unproven.noTest') };
  const flakes = flakesOf(repository, job.clock.now());
  const { failed, all, doubtful, passedOnBase } = await candidatesOf(comparison);
  if (all.length === 0)
    return {
      obstacle: whyNoneIsFixed(comparison),
      mutants: await ofRefactor(job, comparison, flakes),
    };
  const flaky = new Set(all.filter((label) => flakes.has(label)));
  const steady = (labels: readonly string[]): string[] =>
    labels.filter((label) => !flaky.has(label));
  const note = (runs: readonly Tests[]): void => {
    const found = flakyAmong(runs);
    rememberFlakes(repository, job.clock.now(), found);
    for (const label of found) flaky.add(label);
  };
  const onlyFlaky = (): Shown => ({ obstacle: say('unproven.flaky'), flaky: [...flaky] });
  if (steady(all).length === 0) return onlyFlaky();
  if (survey.isCommentOnly) return { obstacle: say('unproven.comments') };

  const isThorough = triesEachLine(job.task);
  const { tests, variation, isSafe } = await repeatOnTip(comparison, steady(all), !isThorough);
  note([now, tests]);
  const witnesses = steady(all).filter(isPassing(tests));
  if (witnesses.length === 0)
    return flaky.size > 0 ? onlyFlaky() : { obstacle: say('unproven.unrepeated') };

  const faults = isSafe ? faultsToPlant(survey.code) : [];
  const noticed =
    faults.length > 0
      ? await plantFaults(job, {
          ...{ raw: repository.raw, tree: trees.tip, faults, witnesses, isThorough },
          passing: steady(
            labelsOf(tests, ({ status }, label) => status === 'passed' && !flakes.has(label)),
          ),
          ...LIMITS.faults[isThorough ? 'thorough' : 'usual'],
          run: (tree) => run(tree, variation),
          doubt: {
            labels: doubtful,
            tree: trees.withOldTests,
            passing: passedOnBase,
            run: (tree) => run(tree, { isCutOff: true }),
          },
        })
      : undefined;

  // What did not load on the old code will not load there now.
  const repeats = [testsOf(old)];
  while (steady(failed).length > 0 && repeats.length <= REPEATS_ON_BASE) {
    repeats.push(testsOf(await run(trees.withoutChange, { focus: variation.focus })));
    note(repeats);
  }
  const fixed = steady(witnesses);
  if (fixed.length === 0) return onlyFlaky();
  const wereUnloaded = steady(failed).length === 0 || undefined;
  const isIdle = fixed.every((label) =>
    survey.idleTests.includes(leafOf(now.get(label)?.name ?? '')),
  );
  const obstacle =
    whyNot(noticed, !!wereUnloaded || (isSafe && survey.callsNewCode)) ??
    (isIdle ? say('unproven.idle') : undefined);
  return { obstacle, fixed, wereUnloaded, flaky: [...flaky], mutants: noticed?.mutants };
}
