/** Finds the tests that a change has lost, or that pass only because it has edited them. */

import { type CheckResult, isPass, testsOf } from '../../core/model/check.ts';
import { alwaysFailing, goneBetween, RUNNER, type Tests } from '../../core/model/tests.ts';
import type { ProofRunOutcome, ProofRuns } from '../../core/stages/prove.ts';
import { runOnBase } from '../blame.ts';
import { evaluate } from '../evaluate.ts';
import { closedRunsOf } from '../excuses/closed-runs.ts';
import { questionsIn } from '../excuses/questions.ts';
import { terminalRunOf } from '../excuses/terminal-run.ts';
import { flakesOf } from '../results/flakes.ts';
import { suiteParts } from '../suite.ts';
import { holdsSettings } from './loosened.ts';
import { haveSamePackages } from './packages.ts';
import { checkedRun, outcomeOf, type Subject } from './runs.ts';

/** A test that fails with the change as well, or that passes when it is repeated, was not edited to pass. */
async function outcomeOfOldTests(
  { job, request, trees, own: commands }: Subject,
  tree: string,
  first: CheckResult,
  passed: CheckResult | undefined,
): Promise<ProofRunOutcome> {
  const now = passed ? testsOf(passed) : new Map();
  // A found command may fail for more than its tests, with or without the change.
  const byExit = (run: CheckResult): ProofRunOutcome =>
    passed && !isPass(passed) ? 'passes' : outcomeOf(run, commands);
  // The old tests cannot cover the new code, but the old threshold must hold.
  const counts = (label: string): boolean =>
    !label.startsWith(`${RUNNER} > coverage`) || !!trees.oldTests?.files.some(holdsSettings);
  const failing = (runs: readonly CheckResult[]): string[] =>
    alwaysFailing(runs.map((each) => testsOf(each))).filter(
      (label) => counts(label) && now.get(label)?.status !== 'failed',
    );
  const suspects = failing([first]);
  if (suspects.length === 0) return byExit(first);
  const flakes = flakesOf(request.repository, job.clock.now());
  const mayBeFlaky = suspects.every((label) => flakes.has(label));
  const runs = [first];
  while (runs.length < (mayBeFlaky ? 4 : 2) && failing(runs).length > 0)
    runs.push(await evaluate(job, { ...request, tree, commands, variation: {} }));
  return failing(runs).length > 0 ? 'fails' : byExit(runs.at(-1) ?? first);
}

/** The same tests ran on the old code. So what failed there, and has no name now, was a hook or the like. */
const withoutHooks = (old: CheckResult | undefined, now: Tests): Tests =>
  new Map(
    [...(old ? testsOf(old) : [])].filter(
      ([label, { status }]) => status === 'passed' || now.has(label),
    ),
  );

type Losses = Pick<ProofRuns, 'gone' | 'oldTests'>;

export const runOldTests = ({
  job,
  request,
  trees,
  own,
}: Subject): Promise<CheckResult> | undefined =>
  trees.oldTests && evaluate(job, { ...request, tree: trees.oldTests.tree, commands: own });

/** `old` has the tests that there were: the run with the old tests, or else one on the old code. */
export async function lossesIn(
  subject: Subject,
  old: CheckResult | undefined,
  passed: CheckResult | undefined,
): Promise<Losses> {
  const { oldTests } = subject.trees;
  const now = passed ? testsOf(passed) : new Map();
  const outcome = oldTests && old && (await outcomeOfOldTests(subject, oldTests.tree, old, passed));
  return {
    gone: goneBetween(
      oldTests && old ? testsOf(old) : withoutHooks(old, now),
      now,
      subject.survey.written,
    ),
    oldTests: outcome && { files: oldTests.files, outcome },
  };
}

const WORST_FIRST: readonly ProofRunOutcome[] = ['fails', 'nothing', 'passes'];

/** The searches for lost tests that a change with no shared run needs, besides that of its own check. */
async function searchesOf(
  subject: Subject,
  onto: string,
  dropped?: readonly string[],
): Promise<Subject[]> {
  const { job, request, trees } = subject;
  const { gates } = job.task;
  // A task's own check may be narrow.
  const isApart = gates.check !== undefined && (trees.oldTests || gates.areFound);
  const parts = suiteParts(gates, dropped);
  const questions = trees.oldTests && parts.length > 0 && (await questionsIn(job, request, onto));
  const searches: Subject[] = [];
  for (const own of parts) {
    const part = { ...request, commands: own };
    const adjustments = trees.oldTests && terminalRunOf(job, part);
    const ways = [
      ...(isApart ? [{}] : []),
      ...(questions ? await closedRunsOf(job, part, questions) : []),
      ...(adjustments ? [{ adjustments }] : []),
    ];
    searches.push(...ways.map((way) => ({ ...subject, own, request: { ...request, ...way } })));
  }
  return searches;
}

/**
 * The other runs have the change's packages, and any part of its build files that cannot be told from the code.
 * A test that is lost to those is lost in all of them.
 */
async function searchesSinceBase(
  subject: Subject,
  onto: string,
  dropped?: readonly string[],
): Promise<Subject[]> {
  const { job, request, trees } = subject;
  const { check } = job.task.gates;
  if (trees.withoutChange && (await haveSamePackages(job, request, onto))) return [];
  return [...(check ? [[check]] : []), ...suiteParts(job.task.gates, dropped)].map((own) => ({
    ...subject,
    own,
    trees: { ...trees, oldTests: undefined },
  }));
}

export async function withSuite(
  subject: Subject,
  onto: string,
  runs: ProofRuns,
  dropped?: readonly string[],
): Promise<ProofRuns> {
  const all: Losses[] = [runs];
  const searches = [
    ...(await searchesOf(subject, onto, dropped)),
    ...(await searchesSinceBase(subject, onto, dropped)),
  ];
  for (const each of searches) {
    const { job, request, own } = each;
    const old = await (runOldTests(each) ??
      runOnBase(job, { ...request, onto, commands: own }, own));
    all.push(await lossesIn(each, old, await checkedRun(each, onto)));
  }
  return {
    ...runs,
    gone: [...new Set(all.flatMap(({ gone = [] }) => gone))],
    oldTests: WORST_FIRST.flatMap((worst) =>
      all.flatMap(({ oldTests }) => (oldTests?.outcome === worst ? oldTests : [])),
    )[0],
  };
}
