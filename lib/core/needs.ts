/** What a session cannot get past without a person. */

import { describePressure, parentPressure, shareOf } from './budget.ts';
import type { Rules } from './draft.ts';
import { SHOWN } from './limits.ts';
import type { Board } from './model/board.ts';
import { openTasks } from './model/board.ts';
import { isUnattended } from './model/plan.ts';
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

/** Some of these the orchestrator can meet. They are a person's once it has ended its turn. */
export function needsOf(board: Board, rules: Rules, now: number): Need[] {
  const open = openTasks(board);
  const { paused, awaitsBudget } = board.head;
  const isMoving = isBusy(board, rules, now);
  const isUsers = (plan: string): boolean =>
    isUnattended(plan) && !board.plans.get(plan)?.isAwaited;
  const needs: Need[] = open.flatMap(({ id, help, plan }) =>
    help?.isAwaited && !help.helperId && (help.intent === 'ask_user' || isUsers(plan) || !isMoving)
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
