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
import { commandsOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { statusOf } from '../core/model/task.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import type { Errand } from '../engine/job.ts';
import { treeOf } from '../workspace/marks.ts';
import { pace } from '../workspace/pace.ts';
import { runSealed } from './command.ts';
import { runSideBySide } from './side-by-side.ts';
import { workspaceSite } from './site.ts';

const MOST_LOOKED_BACK = 200;

/** The tree on which the task's checks last passed. Outside git there is none. */
function treePassedOn(task: Task): string | undefined {
  const attempt = resultAttemptOf(task);
  if (task.isolated)
    return sinceWork(attempt, 'land')?.evidence.tree ?? sinceWork(attempt, 'check')?.evidence.tree;
  return attempt.change.tip && treeOf(attempt.change.tip);
}

/** Each command, with the tasks whose check it is, in the order in which they ended. */
function checksOfPlan(tasks: readonly Task[]): Map<string, Task[]> {
  const pairs = tasks.flatMap((task) =>
    commandsOf(gatesOf(task, resultAttemptOf(task))).map((command) => ({ command, task })),
  );
  const grouped = Map.groupBy(pairs, ({ command }) => command);
  return new Map(grouped.entries().map(([command, own]) => [command, own.map(({ task }) => task)]));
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

async function runInWorkspace(
  errand: Errand,
  commands: readonly string[],
): Promise<Map<string, CheckResult>> {
  const results = new Map<string, CheckResult>();
  for (const command of commands) {
    errand.signal.throwIfAborted();
    results.set(
      command,
      await runSealed(errand, workspaceSite(errand.parent), command, errand.signal),
    );
  }
  return results;
}

function failuresAmong(
  { ledger, parent }: Errand,
  checks: ReadonlyMap<string, Task[]>,
  results: ReadonlyMap<string, CheckResult>,
): FinalFailure[] {
  const failed = [...checks].flatMap(([command, tasks]) => {
    const result = results.get(command);
    return result && !isPass(result) ? [{ command, result, tasks }] : [];
  });
  if (failed.length === 0) return [];
  const history = ledger.history(parent.id, { limit: MOST_LOOKED_BACK }).tasks;
  return failed.map(({ command, result, tasks }) => {
    const last = tasks.at(-1);
    const later = last ? writersAfter(history, last) : [];
    return { command, result, later, tasks: tasks.map(({ id }) => id) };
  });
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
  const mark = await repository?.mark();
  const hasMoved = (task: Task): boolean =>
    task.id !== plan.lastWriter && (!mark || treePassedOn(task) !== treeOf(mark));
  const checks = checksOfPlan(tasks);
  const due = new Map(checks.entries().filter(([, own]) => own.every(hasMoved)));
  if (plan.check && !checks.has(plan.check)) due.set(plan.check, []);
  const holder = due.size > 0 ? tasks.findLast((task) => task.isolated) : undefined;
  const footing = mark && { base: mark, shown: treeOf(mark) };
  const results = await (repository && footing && holder
    ? runSideBySide(errand, { repository, holder, footing }, [...due.keys()])
    : runInWorkspace(errand, [...due.keys()]));
  const failures = failuresAmong(errand, due, results);
  return (draft) => {
    if (!signal.aborted) endFinalCheck(draft, plan, failures);
  };
}
