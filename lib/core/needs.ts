/** What a session cannot get past without a person. */

import type { NeedView, Wait } from '../contract/views.ts';
import { describePressure, isParentSpent, parentPressure, shareOf } from './budget.ts';
import type { Rules } from './draft.ts';
import { SHOWN } from './limits.ts';
import type { Board } from './model/board.ts';
import { openTask, openTasks } from './model/board.ts';
import { isUnattended } from './model/plan.ts';
import type { Task } from './model/task.ts';
import { isAsking } from './model/task.ts';
import { isBusy, queue } from './schedule.ts';
import { head, listed } from './text/excerpt.ts';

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

/**
 * For a user who is looking. Unlike `needsOf`, which calls them, it names a failure while other work
 * goes on, and a pause of their own. `waits` are those of the queue.
 */
export function needViews(
  board: Board,
  rules: Rules,
  now: number,
  waits: readonly Wait[],
): NeedView[] {
  const open = openTasks(board).sort((a, b) => a.place - b.place);
  const { paused, awaitsBudget } = board.head;
  const held = Map.groupBy(
    waits.filter((wait) => wait.kind === 'held'),
    ({ id }) => id,
  );
  const needs: NeedView[] = [
    ...open
      .filter((task) => asksUser(board, task))
      .map(({ id }) => ({ kind: 'question' as const, id })),
    ...open
      .filter(({ needsApproval, group }) => needsApproval && !openTask(board, group)?.needsApproval)
      .map(({ id }) => ({ kind: 'approval' as const, id })),
    ...[...held].map(([id, { length }]) => ({ kind: 'held' as const, id, count: length })),
  ];
  if ((open.length > 0 || awaitsBudget) && isParentSpent(board, rules, now))
    needs.push({ kind: 'budget' });
  if (paused) needs.push({ kind: 'paused', cause: paused });
  return needs;
}
