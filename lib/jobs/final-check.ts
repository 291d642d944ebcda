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
import { isPass } from '../core/stages/check.ts';
import type { Errand } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import { treeOf } from '../workspace/marks.ts';
import { pace } from '../workspace/pace.ts';
import { inSpare } from './checkout.ts';
import { runAt } from './command.ts';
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

function writersAfter({ ledger, parent }: Errand, task: Task): TaskId[] {
  const { tasks } = ledger.history(parent.id, { limit: MOST_LOOKED_BACK });
  const index = tasks.findIndex(({ id }) => id === task.id);
  const mayHaveChanged = ({ access, landed, isolated, proof }: TaskPreview): boolean =>
    !!landed || (access === 'write' && !isolated && proof !== 'unchanged');
  return tasks
    .slice(0, index < 0 ? undefined : index)
    .filter(mayHaveChanged)
    .map(({ id }) => id)
    .reverse();
}

async function failuresAt(
  errand: Errand,
  site: Site,
  due: readonly [string, Task[]][],
): Promise<FinalFailure[]> {
  const failures: FinalFailure[] = [];
  for (const [command, tasks] of due) {
    errand.signal.throwIfAborted();
    const result = await runAt(errand, site, command, errand.signal);
    const last = tasks.at(-1);
    if (!isPass(result))
      failures.push({
        command,
        result,
        tasks: tasks.map(({ id }) => id),
        later: last ? writersAfter(errand, last) : [],
      });
  }
  return failures;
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
  const due = [...checks].filter(([, own]) => own.every(hasMoved));
  if (plan.check && !checks.has(plan.check)) due.push([plan.check, []]);
  const holder = due.length > 0 ? tasks.findLast((task) => task.isolated) : undefined;
  const run = (site: Site): Promise<FinalFailure[]> => failuresAt(errand, site, due);
  const failures = await (repository && mark && holder
    ? inSpare(errand, { repository, holder, footing: { base: mark, shown: treeOf(mark) } }, run)
    : run(workspaceSite(parent)));
  return (draft) => {
    if (!signal.aborted) endFinalCheck(draft, plan, failures);
  };
}
