/** Runs a plan's distinct checks once more, and those of earlier work, on the tree that all its writers have left. */

import { landedTasks, noteDiscarded } from '../app/labels.ts';
import type { Plan } from '../contract/records.ts';
import type { TaskPreview } from '../contract/views.ts';
import { keyOf, type TaskId } from '../contract/vocabulary.ts';
import type { FinalVerdict } from '../core/commands/final-check.ts';
import { endFinalCheck, type FinalFailure } from '../core/commands/final-check.ts';
import type { Command } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import type { Board } from '../core/model/board.ts';
import { emptyBoard } from '../core/model/board.ts';
import { type CheckResult, isPass, testsOf } from '../core/model/check.ts';
import { testEvidenceOf } from '../core/model/evidence.ts';
import { isJudgedOnTrees, traitsOf } from '../core/model/kinds.ts';
import { hasChecks } from '../core/model/labels.ts';
import { resultAttemptOf } from '../core/model/result.ts';
import type { Target } from '../core/model/spec.ts';
import { branchOf, commandsOf, NO_GATES, suiteOf } from '../core/model/spec.ts';
import { isOpen, statusOf, type Task } from '../core/model/task.ts';
import { joined } from '../core/model/tests.ts';
import type { JobContext } from '../engine/job.ts';
import { atTarget, tipOfBranch } from '../git/branches.ts';
import type { Head } from '../git/head.ts';
import { treeOf } from '../git/marks.ts';
import type { Repository } from '../git/repository.ts';
import { holdAt } from '../landing/target.ts';
import { pace } from '../system/pace.ts';
import { evaluateFairly } from '../verify/blame.ts';
import { evaluate } from '../verify/evaluate.ts';
import type { Terms, TreeRequest } from '../verify/request.ts';
import { evaluateSuite, suiteParts } from '../verify/suite.ts';
import type { FinalCheck, Subjects } from './final-checks.ts';
import { baseOf, checkOf, dueChecks } from './final-checks.ts';

/** Final checks run two per slot, the same load as a writer's check and proof side by side. */
const RUNS_PER_SLOT = 2;
const MOST_LOOKED_BACK = 200;

/** `tasks` are the session's, newest first. */
function writersAfter(tasks: readonly TaskPreview[], task: Task): TaskId[] {
  const index = tasks.findIndex(({ id }) => id === task.id);
  const mayHaveChanged = ({ access, landed, isolated, proof }: TaskPreview): boolean =>
    !!landed || (access === 'write' && !isolated && proof !== 'unchanged');
  return tasks
    .slice(0, index < 0 ? undefined : index)
    .filter(mayHaveChanged)
    .map(({ id }) => id)
    .reverse();
}

type Run = (check: FinalCheck) => Promise<CheckResult>;

/** A failure may be down to the load, so it counts only once the check has failed alone too. */
async function runAll(
  signal: AbortSignal,
  checks: readonly FinalCheck[],
  atOnce: number,
  run: Run,
): Promise<Map<FinalCheck, CheckResult>> {
  const failures = new Map<FinalCheck, CheckResult>();
  const waiting = checks.values();
  const takeTurns = async (): Promise<void> => {
    for (const check of waiting) {
      const result = signal.aborted ? undefined : await run(check);
      if (result && !isPass(result)) failures.set(check, result);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, takeTurns));
  if (Math.min(atOnce, checks.length) < 2) return failures;
  const failed = checks.filter((check) => failures.has(check));
  return runAll(signal, failed, 1, run);
}

function asFailures(
  { ledger, parent }: JobContext,
  { plan, own }: Subjects,
  failed: Map<FinalCheck, CheckResult>,
): FinalFailure[] {
  if (failed.size === 0) return [];
  const history = ledger.history(parent.id, { limit: MOST_LOOKED_BACK }).tasks;
  const laterThan = ({ tasks, isSuite }: FinalCheck): TaskId[] => {
    const last = tasks.at(-1);
    if (plan.rechecks) return plan.lastWriter ? [plan.lastWriter] : [];
    const after = last ? writersAfter(history, last) : [];
    return isSuite ? [...tasks.map(({ id }) => id), ...after] : after;
  };
  const isOfPlan = ({ tasks, commands }: FinalCheck): boolean =>
    tasks.length === 0 ? commands[0] === plan.check : tasks.some((task) => own.includes(task));
  return [...failed].map(([check, result]) => ({
    result,
    command: result.command ?? check.commands.join('; '),
    later: laterThan(check),
    tasks: check.tasks.map(({ id }) => id),
    since: check.isSuite ? check.base : undefined,
    isEarlier: !plan.rechecks && !isOfPlan(check),
  }));
}

/** If the user has gone to another branch or begun a rebase, the tree that the last landing left. */
async function treeLeftBehind(
  repository: Repository,
  own: readonly Task[],
  head: Head,
): Promise<string | undefined> {
  const last = own.findLast(isJudgedOnTrees);
  const tip = last && resultAttemptOf(last).change.tip;
  return tip && (await holdAt(repository, last, head)) ? treeOf(tip) : undefined;
}

async function recall({ ledger, parent }: JobContext, ids: Iterable<TaskId>): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const id of ids) {
    await pace();
    const task = ledger.recall(parent.id, keyOf(id));
    if (task) tasks.push(task);
  }
  return tasks;
}

/**
 * The landed tasks of other plans whose checks must run again. Those of an open plan are left to
 * its own final check, unless the user asked.
 */
async function earlierTasks(context: JobContext, plan: Plan, board: Board): Promise<Task[]> {
  const { watched = [], broken = [] } = board.head;
  const isAsked = plan.rechecks === 'asked';
  const landed = isAsked ? (await landedTasks(context, board, Infinity)).filter(hasChecks) : [];
  const ids = new Set([...landed.map(({ id }) => id), ...watched, ...broken]);
  return (await recall(context, ids.difference(new Set(plan.checked)))).filter((task) => {
    const stands = broken.includes(task.id)
      ? !isOpen(task)
      : statusOf(task) === 'done' && !resultAttemptOf(task).isBroken;
    return stands && !task.isDiscarded && (isAsked || !board.plans.has(task.plan));
  });
}

interface Judging {
  readonly context: JobContext;
  readonly terms: Omit<Terms, 'gates'>;
  /** Undefined if the checks run in the user's files. */
  readonly on?: Pick<TreeRequest, 'repository' | 'tree'>;
  /** Every check runs, even one that has just passed on this tree as the last change's sibling. */
  readonly isRecheck: boolean;
}

function runOne(
  { context, terms: shared, on, isRecheck }: Judging,
  { commands, tasks, isSuite, base }: FinalCheck,
): Promise<CheckResult> {
  const areFound = isSuite && tasks.every(({ gates }) => gates.areFound);
  const terms = { ...shared, gates: { ...NO_GATES, projectChecks: [...commands], areFound } };
  const request = { purpose: 'final check', terms, commands } as const;
  if (!on) return evaluate(context, request);
  const onTree = { ...request, ...on, onto: on.tree, base: base ?? on.tree };
  const own =
    isSuite && base
      ? commands.find((command) => tasks.some(({ gates }) => gates.check === command))
      : commands[0];
  const takesEarlierPass = !isSuite && !isRecheck && tasks.length > 0;
  if (!areFound || own) return evaluateFairly(context, { ...onTree, own, takesEarlierPass });
  const named = new Set(tasks.flatMap((task) => checkOf(task).newFailures ?? []));
  return evaluateSuite(context, { ...onTree, mayFail: (label) => named.has(label) });
}

/** An earlier task needs no run of its own while the tests that proved it pass among the project's. */
async function withoutCovered(
  { context, terms, on }: Judging,
  { plan, own }: Subjects,
  checks: readonly FinalCheck[],
): Promise<FinalCheck[]> {
  const fixedBy = (task: Task): readonly string[] => testEvidenceOf(task).tests?.fixed ?? [];
  const mayBeCovered = ({ isSuite, tasks, commands }: FinalCheck): boolean =>
    !isSuite &&
    tasks.length > 0 &&
    !/[;&|\n]/.test(commands.join()) &&
    tasks.every(
      (task) => !own.includes(task) && !resultAttemptOf(task).isBroken && fixedBy(task).length > 0,
    );
  const last = own.findLast((task) => suiteOf(task.gates).length > 0 && !checkOf(task).dropped);
  if (!on || !last || plan.rechecks || !checks.some(mayBeCovered)) return [...checks];
  const request = {
    ...on,
    purpose: 'proof',
    onto: on.tree,
    terms: { ...terms, gates: last.gates },
    isLenient: true,
  } as const;
  const runs = suiteParts(last.gates).map((commands) =>
    evaluate(context, { ...request, commands }),
  );
  const tests = joined((await Promise.all(runs)).map((run) => testsOf(run)));
  const isCovered = (task: Task): boolean =>
    fixedBy(task).every((label) => tests.get(label)?.status === 'passed');
  return checks.filter((check) => !(mayBeCovered(check) && check.tasks.every(isCovered)));
}

interface AtTarget {
  readonly plan: Plan;
  readonly board: Board;
  /** Undefined outside git. */
  readonly repository?: Repository;
  readonly done: readonly Task[];
  readonly others: readonly Task[];
}

/** The verdict on one target: the user's files, or a branch. */
async function judgeTarget(
  context: JobContext,
  { plan, board, repository, done, others }: AtTarget,
): Promise<FinalVerdict> {
  const { settings, signal } = context;
  const look = await repository?.look();
  const elsewhere = repository && look && (await treeLeftBehind(repository, done, look.head));
  const own = done.filter(({ isDiscarded }) => elsewhere || !isDiscarded);
  const earlier = elsewhere ? [] : others;
  const branch = repository?.branch;
  const tasks = [...earlier, ...own];
  const subjects = { plan, own, earlier, tree: elsewhere ?? look?.tree };
  const last = tasks.findLast(isJudgedOnTrees);
  const judging: Judging = {
    context,
    isRecheck: !!plan.rechecks,
    terms: {
      setup: last?.setup,
      reports: last?.reports,
      takesTurns: tasks.some((task) => task.takesTurns),
    },
    on:
      repository && subjects.tree && (last || branch)
        ? { repository, tree: subjects.tree }
        : undefined,
  };
  // If another open plan is `midway`, it may have broken the project's tests on purpose, so its own
  // final check runs them.
  const isOthers =
    board.plans.values().some(({ id, isMidway }) => isMidway && id !== plan.id) && !plan.isMidway;
  const due = dueChecks(subjects).filter(({ isSuite }) => !(isSuite && isOthers));
  const isTasks = (command: string): boolean =>
    own.some(
      ({ gates }) =>
        commandsOf(gates).includes(command) && (gates.check === command || !gates.areFound),
    );
  for (const command of new Set([plan.check, ...((!branch && board.head.brokenChecks) || [])]))
    if (command && !isTasks(command))
      due.push({ commands: [command], tasks: [], isSuite: false, base: baseOf(plan, own) });
  const checks = await withoutCovered(judging, subjects, due);
  // In place, one check could spoil the files of another.
  const atOnce = judging.on ? RUNS_PER_SLOT * settings.config.slots : 1;
  const failed = await runAll(signal, checks, atOnce, (check) => runOne(judging, check));
  const isWhole =
    !elsewhere &&
    (plan.rechecks === 'asked' ||
      (board.head.watched?.length ?? 0) < LIMITS.watched ||
      own.length >= LIMITS.watched);
  const hasMet = checks.length > 0 || plan.rechecks;
  return {
    failures: asFailures(context, subjects, failed).map((failure) => ({ ...failure, branch })),
    judged: tasks
      .filter((task) => !(isOthers && resultAttemptOf(task).brokenSince))
      .map(({ id }) => id),
    hasRun: checks.length > 0 && own.some((task) => !traitsOf(task).isOwnEdit),
    tree: isWhole && hasMet && !branch ? look?.tree : undefined,
    isOfFiles: !branch,
  };
}

/** The targets that the plan has changed. One that only checks again looks at those of all earlier work. */
function targetsOf({ rechecks, branches, hasMovedFiles }: Plan, others: readonly Task[]): Target[] {
  const names = rechecks ? others.flatMap((task) => branchOf(task) ?? []) : (branches ?? []);
  const ofBranches = [...new Set(names)].map((commitsTo) => ({ commitsTo }));
  return rechecks || hasMovedFiles || !branches ? [{}, ...ofBranches] : ofBranches;
}

export async function runFinalCheck(context: JobContext, plan: Plan): Promise<Command> {
  const { boards, parent, repositories, signal } = context;
  const repository = await repositories.open(parent.workspace);
  if (repository && boards.peek(parent.id)?.head.judgedTree)
    await noteDiscarded(context, parent.id, repository, (await repository.look()).tree);
  const board = boards.peek(parent.id) ?? emptyBoard(parent.id);
  const done = (await recall(context, plan.checked ?? [])).filter(
    (task) => statusOf(task) === 'done',
  );
  const others = await earlierTasks(context, plan, board);
  const [doneAt, othersAt] = [Map.groupBy(done, branchOf), Map.groupBy(others, branchOf)];
  const verdicts: FinalVerdict[] = [];
  for (const target of targetsOf(plan, others)) {
    // A branch that the user has deleted has nothing to check.
    if (target.commitsTo && !(repository && (await tipOfBranch(repository, target.commitsTo))))
      continue;
    const tasks = {
      done: doneAt.get(target.commitsTo) ?? [],
      others: othersAt.get(target.commitsTo) ?? [],
    };
    verdicts.push(
      await judgeTarget(context, {
        plan,
        board,
        repository: repository && atTarget(repository, target),
        ...tasks,
      }),
    );
  }
  const ofFiles = verdicts.find(({ isOfFiles }) => isOfFiles);
  return (draft) => {
    if (signal.aborted) return;
    // A change that has landed meanwhile has a final check of its own.
    const isLatest = draft.board.head.judgedTree === board.head.judgedTree;
    endFinalCheck(draft, plan, {
      failures: verdicts.flatMap(({ failures }) => failures),
      judged: verdicts.flatMap(({ judged = [] }) => judged),
      hasRun: verdicts.some(({ hasRun }) => hasRun),
      tree: isLatest ? ofFiles?.tree : undefined,
      isOfFiles: ofFiles !== undefined,
    });
  };
}
