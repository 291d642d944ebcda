import { type Coded, say } from '../contract/messages.ts';
import type { Budget, Usage } from '../contract/records.ts';
import { MEASURES, type Measure } from '../contract/vocabulary.ts';
import type { Rules } from './draft.ts';
import { type Board, lineage, openParts, openTasks } from './model/board.ts';
import { attemptOf, secondsUncharged, type Task } from './model/task.ts';
import { addUsage, measured, totalUsage } from './usage.ts';

/** How much of one limit is used. */
interface Pressure {
  readonly of: 'task' | 'session';
  readonly measure: Measure;
  readonly used: number;
  readonly limit: number;
}

export const shareOf = (pressure: Pressure | undefined): number =>
  pressure ? pressure.used / pressure.limit : 0;

export const tightest = (pressures: readonly Pressure[]): Pressure | undefined =>
  pressures.toSorted((a, b) => shareOf(b) - shareOf(a))[0];

function pressures(of: Pressure['of'], budget: Budget, usage: () => Usage): Pressure[] {
  const found: Pressure[] = [];
  for (const measure of MEASURES) {
    const limit = budget[measure];
    if (limit !== undefined) found.push({ of, measure, limit, used: measured(usage(), measure) });
  }
  return found;
}

/** Time in stages that are still under way, which no event has charged yet. */
function secondsRunning(tasks: readonly Task[], now: number): number {
  return tasks.reduce((sum, task) => sum + secondsUncharged(task, now), 0);
}

const family = (board: Board, task: Task): Task[] => [
  task,
  ...openParts(board, task).flatMap((part) => family(board, part)),
];

/** Each configured limit, or what the user raised it to if that is higher. A raise sets no new limit. */
export function parentBudget(board: Board, rules: Rules): Budget {
  const budget: Partial<Record<Measure, number>> = {};
  for (const measure of MEASURES) {
    const limit = rules.budget?.[measure];
    if (limit !== undefined) budget[measure] = Math.max(limit, board.head.budget?.[measure] ?? 0);
  }
  return budget;
}

/** A part has no budget of its own: it spends that of its topmost owner. */
export const budgetFor = (board: Board, rules: Rules, task: Task): Budget => ({
  ...rules.taskBudget,
  ...lineage(board, task).at(-1)?.budget,
});

function parentPressures(board: Board, rules: Rules, now: number): Pressure[] {
  const usage = (): Usage =>
    addUsage(totalUsage(board.head.usage), { seconds: secondsRunning(openTasks(board), now) });
  return pressures('session', parentBudget(board, rules), usage);
}

export const parentPressure = (board: Board, rules: Rules, now: number): Pressure | undefined =>
  tightest(parentPressures(board, rules, now));

/**
 * Counts recorded usage only, not the time of stages under way. So exactly one event takes it past a
 * limit, and the parent is told once.
 */
export const recordedPressure = (board: Board, rules: Rules): Pressure | undefined =>
  tightest(pressures('session', parentBudget(board, rules), () => totalUsage(board.head.usage)));

export const isParentSpent = (board: Board, rules: Rules, now: number): boolean =>
  shareOf(parentPressure(board, rules, now)) >= 1;

/** The task's own limits. Reaching one fails it, where the session's only hold it. */
export function pressuresOn(board: Board, rules: Rules, task: Task, now: number): Pressure[] {
  const root = lineage(board, task).at(-1) ?? task;
  const usage = (): Usage =>
    addUsage(attemptOf(root).usage, { seconds: secondsRunning(family(board, root), now) });
  return pressures('task', budgetFor(board, rules, task), usage);
}

export const amount = (value: number): number =>
  Number(value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export const describePressure = ({ of, measure, used, limit }: Pressure): string =>
  `the ${of}'s ${measure} budget (${amount(used)} of ${limit})`;

/** Why a task must stop, if one of its own limits is reached. */
export function overBudget(limits: readonly Pressure[]): Coded | undefined {
  const pressure = tightest(limits);
  if (!pressure || shareOf(pressure) < 1) return undefined;
  return say(`why.${pressure.measure}`, { used: amount(pressure.used), limit: pressure.limit });
}

export const isParentOutOfTime = (board: Board, rules: Rules, now: number): boolean =>
  parentPressures(board, rules, now).some(
    (each) => each.measure === 'seconds' && shareOf(each) >= 1,
  );

/** Only time runs out between requests, so only it can stop a request or a check under way. */
export const outOfTime = (board: Board, rules: Rules, task: Task, now: number): Coded | undefined =>
  overBudget(pressuresOn(board, rules, task, now).filter(({ measure }) => measure === 'seconds'));
