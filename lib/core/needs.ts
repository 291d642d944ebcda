/** What a session cannot get past without a person. */

import { inEnglish, MESSAGES } from '../contract/messages.ts';
import type { NeedView, Wait } from '../contract/views.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import { describePressure, isParentSpent, parentPressure, shareOf } from './budget.ts';
import type { Rules } from './draft.ts';
import { SHOWN } from './limits.ts';
import { type Board, openParts, openTask, openTasks } from './model/board.ts';
import { itemsLeft } from './model/group.ts';
import { type HeldTask, heldTasks } from './model/holds.ts';
import { brokenInEarnest, isTreeBroken } from './model/labels.ts';
import { isUnattended } from './model/plan.ts';
import { holdsSlot, isAsking, type Task, unansweredHelp } from './model/task.ts';
import { isBusy, queue } from './schedule.ts';
import { head, listed } from './text/excerpt.ts';
import { holdLines } from './text/holds.ts';
import { brokenLine } from './text/to-user.ts';

export interface Need {
  /** The same for as long as the need lasts. */
  readonly key: string;
  readonly summary: string;
}

const PAUSES = {
  failures: 'The queue is paused, because several tasks failed in a row.',
  unpriced: 'The queue is paused, because a cost budget applies and a model has no price.',
} as const;

/** True for a plan that the user ran, and whose notices do not wake the orchestrator. */
const isUsers = (board: Board, plan: string): boolean =>
  isUnattended(plan) && !board.plans.get(plan)?.isAwaited;

/**
 * The held tasks that need the user. One that lacks disk space does not while other tasks run,
 * since those will free some.
 */
const holdsOnUser = (board: Board): HeldTask[] =>
  heldTasks(board).filter(({ hold }) => hold.kind !== 'room' || !openTasks(board).some(holdsSlot));

/**
 * What blocks the session. The orchestrator can resolve some of it, so tell the user only once its
 * turn has ended.
 */
export function needsOf(board: Board, rules: Rules, now: number): Need[] {
  const open = openTasks(board);
  const { paused, awaitsBudget } = board.head;
  const isMoving = isBusy(board, rules, now);
  const needs: Need[] = open.flatMap((task) => {
    const help = unansweredHelp(task);
    return help && (help.intent === 'ask_user' || isUsers(board, task.plan) || !isMoving)
      ? { key: help.id, summary: `${task.id} asks: ${head(help.content, SHOWN.reason)}` }
      : [];
  });
  const unapproved = open.filter((task) => task.needsApproval && !task.group).map(({ id }) => id);
  if (open.some((task) => task.needsApproval))
    needs.push({
      key: 'approval',
      summary: `Waiting for your approval: ${listed(unapproved) || 'a task of a group'}.`,
    });
  const held = holdsOnUser(board);
  if (held.length > 0) needs.push({ key: 'hold', summary: inEnglish(holdLines(held)) });
  const pressure = parentPressure(board, rules, now);
  if (pressure && shareOf(pressure) >= 1 && (open.length > 0 || awaitsBudget))
    needs.push({ key: 'budget', summary: `Work is held: ${describePressure(pressure)} is spent.` });
  if (rules.areBad && open.length > 0)
    needs.push({ key: 'settings', summary: MESSAGES['need.settings'] });
  if (paused && paused !== 'user') needs.push({ key: paused, summary: PAUSES[paused] });
  if (isMoving) return needs;
  if (brokenInEarnest(board.head).length > 0 || board.head.brokenChecks)
    needs.push({ key: 'broken', summary: inEnglish(brokenLine(board.head.suspects)) });
  if (paused) return needs;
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

/**
 * How many tasks each failed task holds back. A group counts once for each item, also those that
 * have no task yet.
 */
function heldCounts(board: Board, queued: Queued): Map<TaskId, number> {
  const counts = new Map<TaskId, number>();
  const groups = new Set<Task>();
  for (const [task, wait] of queued) {
    if (wait.kind !== 'held' || task.owner) continue;
    const group = openTask(board, task.group);
    const notBegun =
      group && !groups.has(group) ? itemsLeft(group) - openParts(board, group).length : 0;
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

/**
 * The needs as the panel shows them. Unlike `needsOf`, which feeds `notify`, it lists a failure
 * while other work goes on, and the user's own pause.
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
  if (queued.some(([, { kind }]) => kind === 'settings')) needs.push({ kind: 'settings' });
  const { broken: ids = [], suspects = [] } = board.head;
  if (isTreeBroken(board.head)) needs.push({ kind: 'broken', ids, suspects });
  if (paused) needs.push({ kind: 'paused', cause: paused });
  return needs;
}
