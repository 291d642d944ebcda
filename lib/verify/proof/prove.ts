/** Runs a task's check without its change, and with the old tests. No model is asked anything. */

import { say } from '../../contract/messages.ts';
import type { Suspicion } from '../../contract/records.ts';
import { LIMITS } from '../../core/limits.ts';
import { type CheckResult, hasFailure, readingsOf, testsOf } from '../../core/model/check.ts';
import { whyUnfit } from '../../core/model/regressions.ts';
import { spansInTree } from '../../core/model/result.ts';
import type { Gates } from '../../core/model/spec.ts';
import { suiteOf } from '../../core/model/spec.ts';
import { labelsOf } from '../../core/model/tests.ts';
import type { ProofRuns } from '../../core/stages/prove.ts';
import { judgeProof, type Proven } from '../../core/stages/prove.ts';
import type { EvidenceOf } from '../../core/stages/table.ts';
import type { Job } from '../../engine/job.ts';
import { toWorkspace } from '../../git/changes.ts';
import type { Repository } from '../../git/repository.ts';
import { runOnBase } from '../blame.ts';
import { evaluate } from '../evaluate.ts';
import { Workbench } from '../workbench.ts';
import { MOST_IN_FOCUS, proveByName, type Shown } from './by-name.ts';
import { namedAmong } from './candidates.ts';
import { lossesIn, runOldTests, withSuite } from './losses.ts';
import { droppedInUse, haveSamePackages } from './packages.ts';
import { checkedRun, outcomeOf, type Subject } from './runs.ts';
import { proofSubjectOf, withoutEarlierWork } from './subject.ts';
import { surveyChange } from './survey.ts';
import { proofTrees } from './trees.ts';

/** How often tests that cannot be read are repeated without the change. */
const REPEATS = { usual: 2, commentOnly: 8 };

export interface CheckedTrees {
  readonly onto: string;
  readonly tree: string;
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
    onBase: async () =>
      tree === request.onto ? old : runOnBase(job, { ...request, commands: own }, own),
    run,
    reachesOut,
    now: testsOf(passed, own),
    trees: { tip, withoutChange: tree, withOldTests: trees.oldTests?.tree },
  });
}

type Passing = () => Promise<EvidenceOf<'check'>>;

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
  const written = namedAmong([...now.keys()], now, survey.ownTests);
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
  const suspicions = [...latest.suspicions, ...(await droppedInUse(job, request, onto))];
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
