/** Tests by name, and what follows from comparing their results between runs. */

import { LIMITS } from '../limits.ts';

export type TestStatus = 'passed' | 'failed' | 'skipped';

export interface TestResult {
  /** The file, package or class that holds it. */
  readonly suite: string;
  /** Empty for the suite as a whole: a plain script, or a file that did not load. */
  readonly name: string;
  readonly status: TestStatus;
}

/** The suite under which probes report a runner's other failures, such as a missed coverage threshold. */
export const RUNNER = '(runner)';

/** By label, which is how a test is named to users and models. */
export type Tests = ReadonlyMap<string, TestResult>;

/** What was read of one command. One that started no runner that we know has no reading. */
export interface Reading {
  readonly command: string;
  readonly output: string;
  readonly tests: Tests;
}

export const hasRun = (test: TestResult | undefined): boolean =>
  test !== undefined && test.status !== 'skipped';

export const labelsOf = (
  tests: Tests,
  isWanted: (test: TestResult, label: string) => boolean,
): string[] => [...tests].flatMap(([label, test]) => (isWanted(test, label) ? label : []));

export const failedIn = (tests: Tests): string[] =>
  labelsOf(tests, ({ status }) => status === 'failed');

export const skippedIn = (tests: Tests): string[] => labelsOf(tests, (test) => !hasRun(test));

export const countRun = (tests: Tests): number => labelsOf(tests, hasRun).length;

/** Cuts a list of tests to the number that a task stores. */
export const firstNames = (labels: readonly string[] = []): string[] =>
  labels.slice(0, LIMITS.testsNamed);

const WEIGHT: Readonly<Record<TestStatus, number>> = { skipped: 0, passed: 1, failed: 2 };

/** A test that was run several times has failed if it ever did. */
export function joined(all: Iterable<Iterable<readonly [string, TestResult]>>): Tests {
  const tests = new Map<string, TestResult>();
  for (const each of all)
    for (const [label, test] of each)
      if (WEIGHT[test.status] >= WEIGHT[tests.get(label)?.status ?? 'skipped'])
        tests.set(label, test);
  return tests;
}

/** The tests that both passed and failed in these runs of one tree. */
export function flakyAmong(runs: readonly Tests[]): string[] {
  const hasPassed = (label: string): boolean =>
    runs.some((tests) => tests.get(label)?.status === 'passed');
  return failedIn(joined(runs)).filter(hasPassed);
}

/** What failed in these runs of one tree, and never passed. A suite that loads later has passed. */
export function alwaysFailing(runs: readonly Tests[]): string[] {
  const [all, flaky] = [joined(runs), new Set(flakyAmong(runs))];
  const hasLoaded = (label: string): boolean =>
    all.get(label)?.name === '' && !runs.at(-1)?.has(label);
  return failedIn(all).filter((label) => !flaky.has(label) && !hasLoaded(label));
}

interface Fixed {
  /** They ran on the old code, and failed. */
  readonly failed: readonly string[];
  /** Their suites did not load or compile on the old code. */
  readonly unloaded: readonly string[];
}

/** `endedBadly`: the run on the old code failed in a way that no test accounts for, as a compiler does. */
export function fixedBetween(old: Tests, now: Tests, endedBadly: boolean): Fixed {
  const [loaded, failedToLoad] = [new Set<string>(), new Set<string>()];
  for (const { suite, name, status } of old.values())
    (name === '' && status === 'failed' ? failedToLoad : loaded).add(suite);
  const isUnloaded = (suite: string): boolean =>
    failedToLoad.has(suite) || (endedBadly && !loaded.has(suite));
  return {
    failed: labelsOf(
      now,
      ({ status }, label) => status === 'passed' && old.get(label)?.status === 'failed',
    ),
    unloaded: labelsOf(
      now,
      ({ status, suite }, label) => status === 'passed' && !old.has(label) && isUnloaded(suite),
    ),
  };
}

export const isPassing =
  (tests: Tests) =>
  (label: string): boolean =>
    tests.get(label)?.status === 'passed';

/** A test's own name, without the groups or modules that it is in. */
export const leafOf = (name: string): string =>
  name.split(/ > |::|(?<=^\w+)\.(?=test)/).at(-1) ?? name;

/**
 * The tests that ran before, and are missing or skipped now. One that is missing has only been moved if a
 * new test has its name, and renamed if new names outnumber `written`, the tests whose code is new.
 */
export function goneBetween(old: Tests, now: Tests, written: number): string[] {
  const appeared = [...now].filter(([label, test]) => hasRun(test) && !hasRun(old.get(label)));
  const free = Map.groupBy(appeared, ([, { name }]) => leafOf(name));
  const suites = new Set([...now.values()].map(({ suite }) => suite));
  const skipped = labelsOf(
    old,
    (test, label) => hasRun(test) && now.get(label)?.status === 'skipped',
  );
  const missing = labelsOf(
    old,
    ({ suite, name, status }, label) =>
      status !== 'skipped' &&
      suite !== RUNNER &&
      !now.has(label) &&
      !(name === '' && suites.has(suite)) &&
      !free.get(leafOf(name))?.pop(),
  );
  const areRenamed = [...free.values()].flat().length - written >= missing.length;
  return areRenamed ? skipped : [...skipped, ...missing];
}
