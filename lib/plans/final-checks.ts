/** Which checks have not yet run on the tree that a plan has left. Nothing here runs one. */

import type { Plan } from '../contract/records.ts';
import { gatesOf, sinceWork } from '../core/model/gates.ts';
import { isJudgedOnTrees } from '../core/model/kinds.ts';
import { resultAttemptOf } from '../core/model/result.ts';
import type { Task } from '../core/model/task.ts';
import type { EvidenceOf } from '../core/stages/table.ts';
import { treeOf } from '../git/marks.ts';

export interface FinalCheck {
  /** They run in turn in one checkout, since the project's first command may build for its second. */
  readonly commands: readonly string[];
  /** The tasks that have this check, in the order in which they ended. */
  readonly tasks: readonly Task[];
  readonly isSuite: boolean;
  /** Tests that already fail on this tree are not blamed on any task. */
  readonly base?: string;
}

export const checkOf = (task: Task): EvidenceOf<'check'> =>
  sinceWork(resultAttemptOf(task), 'check')?.evidence ?? {};

/** The tree on which the task's own check last passed. Outside git there is none. */
function treePassedOn(task: Task): string | undefined {
  const attempt = resultAttemptOf(task);
  if (isJudgedOnTrees(task)) return sinceWork(attempt, 'land')?.evidence.tree ?? checkOf(task).tree;
  return attempt.change.tip && treeOf(attempt.change.tip);
}

/** The tree from before the plan's first change. */
export function baseOf(plan: Plan, own: readonly Task[]): string | undefined {
  const first = own.find(isJudgedOnTrees);
  const mark = first && (checkOf(first).onto ?? resultAttemptOf(first).change.base);
  return plan.base ?? (mark && treeOf(mark));
}

export interface Subjects {
  readonly plan: Plan;
  readonly own: readonly Task[];
  readonly earlier: readonly Task[];
  /** Undefined outside git. */
  readonly tree?: string;
}

function checksOf(task: Task, base: string | undefined, hasSuite: boolean): FinalCheck[] {
  const attempt = resultAttemptOf(task);
  const { check, projectChecks = [], finalChecks = [] } = gatesOf(task, attempt);
  const suite = hasSuite || attempt.brokenSince ? [...projectChecks, ...finalChecks] : [];
  const own = check === undefined || suite.includes(check) ? [] : [check];
  return [
    { commands: own, tasks: [task], isSuite: false, base },
    { commands: suite, tasks: [task], isSuite: true, base: attempt.brokenSince ?? base },
  ].filter(({ commands }) => commands.length > 0);
}

/**
 * True if the check need not run again: it passed on this tree, or for the plan's last writer. The
 * user's later edits only mark the verdict stale.
 */
function hasMet({ isSuite }: FinalCheck, task: Task, { plan, tree }: Subjects): boolean {
  if (plan.rechecks === 'asked' || (isSuite && plan.isMidway)) return false;
  const passedOn = (isSuite && checkOf(task).shared?.tree) || treePassedOn(task);
  if (resultAttemptOf(task).isBroken) return false;
  return (
    (task.id === plan.lastWriter && passedOn === treePassedOn(task)) ||
    (!!tree && passedOn === tree)
  );
}

/**
 * The checks that must run. For tasks of earlier plans, the project's tests run only in a recheck,
 * or if the task is marked as failing them.
 */
export function dueChecks(subjects: Subjects): FinalCheck[] {
  const { plan, own, earlier } = subjects;
  const base = baseOf(plan, own);
  const all = [
    ...earlier.flatMap((task) => checksOf(task, base, plan.rechecks !== undefined)),
    ...own.flatMap((task) => checksOf(task, base, true)),
  ];
  const grouped = Map.groupBy(all, (check) => JSON.stringify([check.commands, check.base]));
  return [...grouped.values()]
    .flatMap((same) => (same[0] ? { ...same[0], tasks: same.flatMap(({ tasks }) => tasks) } : []))
    .filter((check) => !check.tasks.some((task) => hasMet(check, task, subjects)));
}
