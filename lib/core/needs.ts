/** What a session cannot get past without a person. */

import type { NeedView, Wait } from '../contract/views.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import { describePressure, isParentSpent, parentPressure, shareOf } from './budget.ts';
import type { Rules } from './draft.ts';
import { SHOWN } from './limits.ts';
import type { Board } from './model/board.ts';
import { openParts, openTask, openTasks } from './model/board.ts';
import { progressOf } from './model/group.ts';
import type { HeldTask } from './model/holds.ts';
import { heldTasks } from './model/holds.ts';
import { isUnattended } from './model/plan.ts';
import type { Task } from './model/task.ts';
import { holdsSlot, isAsking } from './model/task.ts';
import { isBusy, queue } from './schedule.ts';
import { head, lines, listed } from './text/excerpt.ts';
import { holdLines } from './text/holds.ts';

export interface Need {
  /** The same for as long as the need lasts. */
  readonly key: string;
  readonly summary: string;
}

const PAUSES = {
  failures: 'The queue is paused, because several tasks failed in a row.',
  unpriced: 'The queue is paused, because a cost budget applies and a model has no price.',
} as const;

/** The orchestrator hears nothing of such a plan. */
const isUsers = (board: Board, plan: string): boolean =>
  isUnattended(plan) && !board.plans.get(plan)?.isAwaited;

/** Room comes free by itself for as long as other work is under way. */
const holdsOnUser = (board: Board): HeldTask[] =>
  heldTasks(board).filter(({ hold }) => hold.kind !== 'room' || !openTasks(board).some(holdsSlot));

/** Some of these the orchestrator can meet. They are a person's once it has ended its turn. */
export function needsOf(board: Board, rules: Rules, now: number): Need[] {
  const open = openTasks(board);
  const { paused, awaitsBudget } = board.head;
  const isMoving = isBusy(board, rules, now);
  const needs: Need[] = open.flatMap(({ id, help, plan }) =>
    help?.isAwaited &&
    !help.helperId &&
    (help.intent === 'ask_user' || isUsers(board, plan) || !isMoving)
      ? { key: help.id, summary: `${id} asks: ${head(help.content, SHOWN.reason)}` }
      : [],
  );
  const unapproved = open.filter((task) => task.needsApproval && !task.group).map(({ id }) => id);
  if (open.some((task) => task.needsApproval))
    needs.push({
      key: 'approval',
      summary: `Waiting for your approval: ${listed(unapproved) || 'a task of a group'}.`,
    });
  const held = holdsOnUser(board);
  if (held.length > 0) needs.push({ key: 'hold', summary: lines(...holdLines(held)) });
  const pressure = parentPressure(board, rules, now);
  if (pressure && shareOf(pressure) >= 1 && (open.length > 0 || awaitsBudget))
    needs.push({ key: 'budget', summary: `Work is held: ${describePressure(pressure)} is spent.` });
  if (paused && paused !== 'user') needs.push({ key: paused, summary: PAUSES[paused] });
  if (isMoving || paused) return needs;
  const failed = new Set(
    queue(board, rules, now).flatMap(([, wait]) => (wait.kind === 'held' ? [wait.id] : [])),
  );
  return [
    ...needs,
    ...[...failed].map((id) => ({
      key: `held ${id}`,
      summary: `${id} failed, and other tasks are held behind it.`,
    })),
  ];
}

function asksUser(board: Board, task: Task): boolean {
  const { help, plan } = task;
  if (!help || help.helperId || !(help.isAwaited || isAsking(task))) return false;
  return help.intent === 'ask_user' || board.head.muted || isUsers(board, plan);
}

type Queued = readonly (readonly [Task, Wait])[];

/** By failure. A group counts once for each item, also those that have no task yet. */
function heldCounts(board: Board, queued: Queued): Map<TaskId, number> {
  const counts = new Map<TaskId, number>();
  const groups = new Set<Task>();
  for (const [task, wait] of queued) {
    if (wait.kind !== 'held' || task.owner) continue;
    const group = openTask(board, task.group);
    const notBegun = group && !groups.has(group) ? notBegunOf(board, group) : 0;
    if (group) groups.add(group);
    counts.set(wait.id, (counts.get(wait.id) ?? 0) + 1 + notBegun);
  }
  return counts;
}

/** A group is never queued itself, and would look as if it ran while a failure holds all its tasks. */
export function holdOnGroup(board: Board, queued: Queued, group: Task): Wait | undefined {
  if (!group.fanOut) return undefined;
  const held = queued.filter(([task, { kind }]) => task.group === group.id && kind === 'held');
  return held.length === openParts(board, group).length ? held[0]?.[1] : undefined;
}

function notBegunOf(board: Board, group: Task): number {
  const { size = 0, done = 0, failed = 0, cancelled = 0 } = progressOf(group) ?? {};
  return size - done - failed - cancelled - openParts(board, group).length;
}

/**
 * For a user who is looking. Unlike `needsOf`, which calls them, it names a failure while other work
 * goes on, and a pause of their own.
 */
export function needViews(board: Board, rules: Rules, now: number, queued: Queued): NeedView[] {
  const open = openTasks(board).sort((a, b) => a.place - b.place);
  const { paused, awaitsBudget } = board.head;
  const needs: NeedView[] = [
    ...open
      .filter((task) => asksUser(board, task))
      .map(({ id }) => ({ kind: 'question' as const, id })),
    ...open
      .filter(({ needsApproval, group }) => needsApproval && !openTask(board, group)?.needsApproval)
      .map(({ id }) => ({ kind: 'approval' as const, id })),
    ...holdsOnUser(board).map(({ id, hold }) => ({ kind: 'hold' as const, id, hold })),
    ...[...heldCounts(board, queued)].map(([id, count]) => ({ kind: 'held' as const, id, count })),
  ];
  if ((open.length > 0 || awaitsBudget) && isParentSpent(board, rules, now))
    needs.push({ kind: 'budget' });
  if (paused) needs.push({ kind: 'paused', cause: paused });
  return needs;
}
