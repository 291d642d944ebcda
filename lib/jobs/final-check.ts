/** Runs a plan's distinct checks once more, on the tree that all its writers have left. */

import type { Plan } from '../contract/records.ts';
import type { TaskPreview } from '../contract/views.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import type { FinalFailure } from '../core/commands/final-check.ts';
import { endFinalCheck } from '../core/commands/final-check.ts';
import type { Command } from '../core/draft.ts';
import { gatesOf, sinceWork } from '../core/model/gates.ts';
import { resultAttemptOf } from '../core/model/result.ts';
import { NO_GATES } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { statusOf } from '../core/model/task.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import type { Errand } from '../engine/job.ts';
import { treeOf } from '../workspace/marks.ts';
import { pace } from '../workspace/pace.ts';
import type { Repository } from '../workspace/repository.ts';
import { holdAt } from './holds.ts';
import { checkInWorkspace } from './in-place.ts';
import { evaluate } from './verdict.ts';

/** As many as run while every slot's writer is checked and proved. */
const RUNS_PER_SLOT = 2;
const MOST_LOOKED_BACK = 200;

/** The tree on which the task's checks last passed. Outside git there is none. */
function treePassedOn(task: Task): string | undefined {
  const attempt = resultAttemptOf(task);
  if (task.isolated)
    return sinceWork(attempt, 'land')?.evidence.tree ?? sinceWork(attempt, 'check')?.evidence.tree;
  return attempt.change.tip && treeOf(attempt.change.tip);
}

interface Check {
  /** They run in turn in one checkout, since the project's first command may build for its second. */
  readonly commands: readonly string[];
  /** Those whose check it is, in the order in which they ended. */
  readonly tasks: readonly Task[];
}

function checksOfPlan(tasks: readonly Task[]): Check[] {
  const pairs = tasks.flatMap((task) => {
    const { check, projectChecks = [] } = gatesOf(task, resultAttemptOf(task));
    const own = check === undefined || projectChecks.includes(check) ? [] : [check];
    return [own, projectChecks].flatMap((commands) => (commands.length ? { commands, task } : []));
  });
  const grouped = Map.groupBy(pairs, ({ commands }) => JSON.stringify(commands));
  return [...grouped.values()].map((same) => ({
    commands: same[0]?.commands ?? [],
    tasks: same.map(({ task }) => task),
  }));
}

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

type Run = (commands: readonly string[]) => Promise<CheckResult | undefined>;

/** A failure may be down to the load, so it counts only once the check has failed alone too. */
async function runAll(
  signal: AbortSignal,
  checks: readonly Check[],
  atOnce: number,
  run: Run,
): Promise<Map<Check, CheckResult>> {
  const failures = new Map<Check, CheckResult>();
  const waiting = checks.values();
  const takeTurns = async (): Promise<void> => {
    for (const check of waiting) {
      const result = signal.aborted ? undefined : await run(check.commands);
      if (result && !isPass(result)) failures.set(check, result);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, takeTurns));
  if (Math.min(atOnce, checks.length) < 2) return failures;
  const failed = checks.filter((check) => failures.has(check));
  return runAll(signal, failed, 1, run);
}

function asFailures({ ledger, parent }: Errand, failed: Map<Check, CheckResult>): FinalFailure[] {
  if (failed.size === 0) return [];
  const history = ledger.history(parent.id, { limit: MOST_LOOKED_BACK }).tasks;
  return [...failed].map(([{ commands, tasks }, result]) => {
    const last = tasks.at(-1);
    const later = last ? writersAfter(history, last) : [];
    const command = result.command ?? commands.join('; ');
    return { command, result, later, tasks: tasks.map(({ id }) => id) };
  });
}

/** If the user has gone to another branch or begun a rebase, it is the tree that the last landing left. */
async function finalTree(repository: Repository, landed: readonly Task[]): Promise<string> {
  const { tree, head } = await repository.look();
  const last = landed.at(-1);
  const tip = last && resultAttemptOf(last).change.tip;
  return tip && (await holdAt(repository, last, head)) ? treeOf(tip) : tree;
}

export async function runFinalCheck(errand: Errand, plan: Plan): Promise<Command> {
  const { ledger, parent, repositories, signal } = errand;
  const tasks: Task[] = [];
  for (const id of plan.checked ?? []) {
    await pace();
    const task = ledger.recall(parent.id, keyOf(id));
    if (task && statusOf(task) === 'done') tasks.push(task);
  }
  const repository = await repositories.open(parent.workspace);
  const isolated = tasks.filter((task) => task.isolated);
  const tree = repository && (await finalTree(repository, isolated));
  const hasMoved = (task: Task): boolean =>
    task.id !== plan.lastWriter && (!tree || treePassedOn(task) !== tree);
  const checks = checksOfPlan(tasks);
  const due = checks.filter((check) => check.tasks.every(hasMoved));
  const { check: own } = plan;
  if (own && !checks.some(({ commands }) => commands.includes(own)))
    due.push({ commands: [own], tasks: [] });
  const shared = {
    setup: isolated.at(-1)?.setup,
    takesTurns: tasks.some((task) => task.takesTurns),
  };
  const failed =
    repository && tree && isolated.length > 0
      ? await runAll(signal, due, RUNS_PER_SLOT * errand.settings.config.slots, (commands) => {
          const terms = { ...shared, gates: { ...NO_GATES, projectChecks: commands } };
          const trial = { repository, terms, commands, tree, onto: tree };
          return evaluate(errand, { ...trial, purpose: 'final check' });
        })
      : await runAll(signal, due, 1, (commands) => checkInWorkspace(errand, shared, commands));
  const failures = asFailures(errand, failed);
  return (draft) => {
    if (!signal.aborted) endFinalCheck(draft, plan, failures);
  };
}
