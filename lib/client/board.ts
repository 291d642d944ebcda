/** Questions about one session's snapshot. */

import type { ParentView } from '../contract/rpc.ts';
import type { HelpView, TaskPreview } from '../contract/views.ts';
import { MEASURES } from '../contract/vocabulary.ts';
import { measured } from '../core/usage.ts';
import { notBegun } from './groups.ts';

type Tasks = Pick<ParentView, 'active' | 'queue' | 'history'>;

export const tasksOf = ({ active, queue, history }: Tasks): TaskPreview[] => [
  ...active,
  ...queue,
  ...history,
];

export const isOpen = (task: Pick<TaskPreview, 'status'>): boolean =>
  task.status !== 'done' && task.status !== 'failed' && task.status !== 'cancelled';

export const isSpent = ({ budget, usage }: ParentView): boolean =>
  MEASURES.some((measure) => measured(usage, measure) >= (budget[measure] ?? Infinity));

/** The user answers `ask_user` requests, and all the others too while Sisyphus is stopped. */
export const isForUser = (view: ParentView, help: HelpView): boolean =>
  !help.answered && !help.helperId && (help.intent === 'ask_user' || view.stopped);

/**
 * Whether a plan's checks are running once more on the final tree. A preview does not name its plan,
 * so this says no while any writer is open.
 */
export function isInFinalCheck({ plans, active, queue }: ParentView): boolean {
  if ([...active, ...queue].some(({ access }) => access === 'write')) return false;
  return plans.some(
    (plan) =>
      !plan.outcome &&
      !plan.finalCheck &&
      ((plan.check && plan.hasResult) || plan.checked?.some((id) => id !== plan.lastWriter)),
  );
}

export const hasOpenWork = (view: ParentView): boolean =>
  view.active.length + view.queue.length > 0 || isInFinalCheck(view);

export type Counts = Readonly<
  Record<'needsYou' | 'running' | 'finalCheck' | 'waiting' | 'queued', number>
>;

/** A group that waits stands for its tasks. */
export function awaitingApproval({ active, queue }: Tasks): TaskPreview[] {
  const waiting = [...active, ...queue].filter(({ needsApproval }) => needsApproval);
  const ids = new Set(waiting.map(({ id }) => id));
  return waiting
    .filter(({ group }) => !group || !ids.has(group))
    .sort((a, b) => a.createdAt - b.createdAt);
}

/** A group counts once for each of its items that has not ended. */
export function openCount({ active, queue }: Tasks): number {
  const open = [...active, ...queue];
  return open.reduce((sum, task) => sum + (task.progress ? notBegun(task, open) : 1), 0);
}

export function countsOf(view: ParentView): Counts {
  const asking = view.helpRequests.filter((help) => isForUser(view, help)).length;
  const active = view.active.filter(({ progress }) => !progress);
  const waiting = active.filter(({ status }) => status === 'waiting').length;
  const isHalted = view.queue.length > 0 && (view.paused === 'failures' || isSpent(view));
  return {
    needsYou: asking + Number(isHalted) + awaitingApproval(view).length,
    running: active.length - waiting,
    finalCheck: Number(isInFinalCheck(view)),
    waiting: Math.max(0, waiting - asking),
    queued: openCount(view) - active.length,
  };
}

/**
 * The latest stretch of work, the most pressing first: open tasks, whatever was open together with
 * them, and what they build on.
 */
export function currentPlan(view: Tasks): TaskPreview[] {
  const open = [...view.active, ...view.queue];
  const needed = new Set(open.flatMap(({ after }) => after));
  let start = Math.min(...open.map(({ createdAt }) => createdAt));
  const finished = view.history.filter((task, index) => {
    const overlaps = (task.endedAt ?? 0) >= start || (index === 0 && open.length === 0);
    if (overlaps) start = Math.min(start, task.createdAt);
    if (!overlaps && !needed.has(task.id)) return false;
    for (const id of task.after) needed.add(id);
    return true;
  });
  return [...open, ...finished];
}
