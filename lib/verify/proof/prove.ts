/** Runs a task's check without its change, and with the old tests. No model is asked anything. */

import { say } from '../../contract/messages.ts';
import type { Suspicion } from '../../contract/records.ts';
import { LIMITS } from '../../core/limits.ts';
import {
  type CheckResult,
  hasFailure,
  isPass,
  readingsOf,
  testsOf,
} from '../../core/model/check.ts';
import { whyUnfit } from '../../core/model/regressions.ts';
import { spansInTree } from '../../core/model/result.ts';
import type { Gates } from '../../core/model/spec.ts';
import { suiteOf } from '../../core/model/spec.ts';
import {
  alwaysFailing,
  goneBetween,
  labelsOf,
  RUNNER,
  type Tests,
} from '../../core/model/tests.ts';
import type { ProofRuns } from '../../core/stages/prove.ts';
import { judgeProof, type ProofRunOutcome, type Proven } from '../../core/stages/prove.ts';
import type { EvidenceOf } from '../../core/stages/table.ts';
import type { Job } from '../../engine/job.ts';
import { toWorkspace } from '../../git/changes.ts';
import type { Repository } from '../../git/repository.ts';
import { runOnBase } from '../blame.ts';
import { evaluate } from '../evaluate.ts';
import { closedRunsOf } from '../excuses/closed-runs.ts';
import { questionsIn } from '../excuses/questions.ts';
import { terminalRunOf } from '../excuses/terminal-run.ts';
import type { TreeRequest, Variation } from '../request.ts';
import { flakesOf } from '../results/flakes.ts';
import { suiteParts } from '../suite.ts';
import { Workbench } from '../workbench.ts';
import { MOST_IN_FOCUS, proveByName, type Shown, writtenAmong } from './by-name.ts';
import { holdsSettings } from './loosened.ts';
import { droppedForGuards, haveSamePackages } from './packages.ts';
import { proofSubjectOf, withoutEarlierWork } from './subject.ts';
import { type Survey, surveyChange } from './survey.ts';
import { type ProofTrees, proofTrees } from './trees.ts';

/** Ended by `timeout`, never started, or killed from outside, as for lack of memory. */
const UNFINISHED = [null, 124, 126, 127, 130, 137, 143];
const NOTHING_TESTED =
  /^No tests? (files )?found|\bno tests ran in\b|^(=+ )?\d+ deselected in\b|No space left on device/m;
/** How often tests that cannot be read are repeated without the change. */
const REPEATS = { usual: 2, commentOnly: 8 };

/** Only the commands' own failure shows anything, and not that of an install or of `setup`. */
function outcomeOf(result: CheckResult, commands: readonly string[]): ProofRunOutcome {
  if ('error' in result) return 'nothing';
  if (result.exitCode === 0) return 'passes';
  const isVoid =
    !commands.includes(result.command ?? '') ||
    UNFINISHED.includes(result.exitCode) ||
    NOTHING_TESTED.test(result.output);
  return isVoid ? 'nothing' : 'fails';
}

export interface CheckedTrees {
  readonly onto: string;
  readonly tree: string;
}

/** One proof: its trees, and the checkout in which all but the old tests run. */
interface Subject {
  readonly job: Job;
  readonly request: Omit<TreeRequest, 'commands'>;
  readonly trees: ProofTrees;
  readonly survey: Survey;
  /** The commands that are to fail without the change. */
  readonly own: readonly string[];
  readonly run: (tree: string, variation?: Variation) => Promise<CheckResult>;
}

/** `tsc` or `grep` give the same answer each time. A script of tests may not. */
async function byExitCode(
  { trees, survey, own, run }: Subject,
  tree: string,
  old: CheckResult,
): Promise<Shown> {
  if (outcomeOf(old, own) === 'passes') return { obstacle: say('unproven.passes') };
  if (trees.addsInlineTests) return { obstacle: trees.addsInlineTests };
  const repeats = !/test|spec/i.test(own.join())
    ? 0
    : REPEATS[survey.isCommentOnly ? 'commentOnly' : 'usual'];
  for (let count = 0; count < repeats; count += 1)
    if (outcomeOf(await run(tree, {}), own) !== 'fails') return { obstacle: say('unproven.flaky') };
  return {};
}

/** The proof's runs have the change's packages, with which the old code may fail where it used to pass. */
async function withOwnPackages(
  { job, request, own }: Subject,
  tree: string,
): Promise<CheckResult | undefined> {
  if (await haveSamePackages(job, request, tree)) return undefined;
  return evaluate(job, { ...request, tree, packagesOf: undefined, commands: own });
}

async function withoutChange(
  subject: Subject,
  first: CheckResult | undefined,
  passed: CheckResult | undefined,
  reachesOut: boolean,
): Promise<Shown> {
  const { job, request, trees, survey, own, run } = subject;
  const { withoutChange: tree } = trees;
  if (!tree || !first) return { obstacle: trees.obstacle };
  const asItWas = hasFailure(first) ? await withOwnPackages(subject, tree) : undefined;
  const old = asItWas && !hasFailure(asItWas) ? asItWas : first;
  const isRead = passed !== undefined && readingsOf(passed, own).length > 0;
  if ('error' in old || outcomeOf(old, own) === 'nothing')
    return { obstacle: say('unproven.unfinished') };
  if (!isRead) return { ...(await byExitCode(subject, tree, old)), isByExitCode: true };
  const { repository, tree: tip } = request;
  return proveByName(job, {
    repository,
    survey,
    old,
    asItWas: asItWas && testsOf(asItWas),
    run,
    reachesOut,
    now: testsOf(passed, own),
    trees: { tip, withoutChange: tree },
  });
}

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

type Passing = () => Promise<EvidenceOf<'check'>>;
type Losses = Pick<ProofRuns, 'gone' | 'oldTests'>;

const runOldTests = ({ job, request, trees, own }: Subject): Promise<CheckResult> | undefined =>
  trees.oldTests && evaluate(job, { ...request, tree: trees.oldTests.tree, commands: own });

/** `old` has the tests that there were: the run with the old tests, or else one on the old code. */
async function lossesIn(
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

/** The scheduler has kept the check's run, unless the host has been restarted since. */
const checkedRun = ({ job, request, own }: Subject, onto: string): Promise<CheckResult> =>
  evaluate(job, { ...request, onto, commands: own });

async function byOwnRuns(subject: Subject, onto: string, passing: Passing): Promise<ProofRuns> {
  const { trees, run } = subject;
  const [old, withOldTests] = await Promise.all([
    trees.withoutChange ? run(trees.withoutChange) : undefined,
    runOldTests(subject),
  ]);
  const { tests, reachedOut = false } = await passing();
  const passed = tests && (await checkedRun(subject, onto));
  const [shown, losses] = await Promise.all([
    withoutChange(subject, old, passed, reachedOut),
    lossesIn(subject, withOldTests ?? old, passed),
  ]);
  return { ...shown, ...losses };
}

/**
 * For a change that has only the project's checks, and has shared their run. That run has shown that no test
 * is lost, so all that is left is to try the tests which this change may have fixed.
 */
async function bySharedRun(
  subject: Subject,
  { shared, reachedOut = false }: EvidenceOf<'check'>,
): Promise<Shown> {
  const { job, request, trees, survey, own, run } = subject;
  if (!trees.withoutChange || !shared) return { obstacle: trees.obstacle };
  const runOn = (tree: string): Promise<CheckResult> =>
    evaluate(job, { ...request, tree, onto: shared.onto, packagesOf: undefined, commands: own });
  const [base, top] = await Promise.all([runOn(shared.onto), runOn(shared.tree)]);
  const [before, now] = [testsOf(base), testsOf(top)];
  const written = writtenAmong([...now.keys()], now, survey);
  const hasTestEdits = trees.withoutChange !== request.onto;
  const labels = [
    ...written,
    ...labelsOf(
      now,
      ({ status }, label) => status === 'passed' && before.get(label)?.status === 'failed',
    ),
  ];
  const isNarrow = !whyUnfit(base) && (written.length > 0 || !hasTestEdits);
  if (isNarrow && labels.length === 0) return { obstacle: say('unproven.passes') };
  const variation =
    isNarrow && labels.length <= MOST_IN_FOCUS
      ? { focus: labels.flatMap((label) => now.get(label) ?? []) }
      : undefined;
  const old = await run(trees.withoutChange, variation);
  return withoutChange(subject, old, await run(request.tree, variation), reachedOut);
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
async function lossesSinceBase(
  subject: Subject,
  onto: string,
  dropped?: readonly string[],
): Promise<Losses[]> {
  const { job, request, trees } = subject;
  const { check } = job.task.gates;
  if (trees.withoutChange && (await haveSamePackages(job, request, onto))) return [];
  const losses: Losses[] = [];
  for (const own of [...(check ? [[check]] : []), ...suiteParts(job.task.gates, dropped)]) {
    const each = { ...subject, own, trees: { ...trees, oldTests: undefined } };
    const old = await runOnBase(job, { ...request, onto, commands: own }, own);
    losses.push(await lossesIn(each, old, await checkedRun(each, onto)));
  }
  return losses;
}

async function withSuite(
  subject: Subject,
  onto: string,
  runs: ProofRuns,
  dropped?: readonly string[],
): Promise<ProofRuns> {
  const all: Losses[] = [runs];
  for (const each of await searchesOf(subject, onto, dropped)) {
    const { job, request, own } = each;
    const old = await (runOldTests(each) ??
      runOnBase(job, { ...request, onto, commands: own }, own));
    all.push(await lossesIn(each, old, await checkedRun(each, onto)));
  }
  all.push(...(await lossesSinceBase(subject, onto, dropped)));
  return {
    ...runs,
    gone: [...new Set(all.flatMap(({ gone = [] }) => gone))],
    oldTests: WORST_FIRST.flatMap((worst) =>
      all.flatMap(({ oldTests }) => (oldTests?.outcome === worst ? oldTests : [])),
    )[0],
  };
}

async function judge(
  subjectOf: (own: readonly string[]) => Subject,
  gates: Gates,
  onto: string,
  passing: Passing,
): Promise<Proven> {
  const { check } = gates;
  if (check !== undefined) {
    const subject = subjectOf([check]);
    const runs = await byOwnRuns(subject, onto, passing);
    const { shared, dropped } = await passing();
    return judgeProof(shared ? runs : await withSuite(subject, onto, runs, dropped));
  }
  const evidence = await passing();
  const subject = subjectOf(
    suiteOf(gates).filter((command) => !evidence.dropped?.includes(command)),
  );
  if (subject.own.length === 0) return { proof: 'unverified' };
  if (evidence.shared) return judgeProof(await bySharedRun(subject, evidence));
  return judgeProof(
    await withSuite(subject, onto, await byOwnRuns(subject, onto, passing), evidence.dropped),
  );
}

/** `passing` settles once the check has passed on these trees. */
export async function prove(
  job: Job,
  repository: Repository,
  { onto, tree: tip }: CheckedTrees,
  passing: () => Promise<EvidenceOf<'check'>>,
): Promise<Proven> {
  const { task: terms } = job;
  const { workspace } = job.parent;
  const local = (paths: readonly string[]): string[] => toWorkspace(repository, workspace, paths);
  const base = await withoutEarlierWork(job, repository, onto);
  const subject = proofSubjectOf(job, repository, { base, onto, tip });
  const { isTest } = subject;
  const [trees, survey] = await Promise.all([
    proofTrees(repository.raw, subject),
    surveyChange(repository.raw, [base, tip], isTest),
  ]);
  if (!trees)
    return spansInTree(terms).length > 0
      ? judgeProof({ obstacle: say('unproven.nothingLeft') })
      : { proof: 'unchanged' };

  // New tests may need a package that the change adds, and would fail for want of it alone.
  const request = {
    purpose: 'proof',
    repository,
    terms,
    tree: tip,
    onto: base,
    packagesOf: tip,
    isLenient: true,
  } as const;
  const bench = new Workbench(job.runs.benches);
  const subjectOf = (own: readonly string[]): Subject => ({
    ...{ job, request, trees, survey, own },
    run: (tree, variation) => evaluate(job, { ...request, tree, commands: own, bench, variation }),
  });

  const proven = await judge(subjectOf, terms.gates, onto, passing).finally(() => bench.close());
  // What the task has landed before has had its review.
  const latest = base === onto ? survey : await surveyChange(repository.raw, [onto, tip], isTest);
  const suspicions = [...latest.suspicions, ...(await droppedForGuards(job, request, onto))];
  const located = <Each extends Pick<Suspicion, 'path'>>(each: Each): Each => ({
    ...each,
    path: local([each.path])[0] ?? each.path,
  });
  const { mutants, tests } = proven;
  return {
    ...proven,
    tests: tests && local(tests),
    mutants: mutants && { ...mutants, survived: mutants.survived.map(located) },
    suspicions:
      suspicions.length > 0 ? suspicions.slice(0, LIMITS.testsNamed).map(located) : undefined,
  };
}
