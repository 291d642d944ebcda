/** Questions about one session's snapshot. */

import type { ParentView } from '../contract/rpc.ts';
import type { HelpView, TaskPreview } from '../contract/views.ts';
import { notBegun } from './groups.ts';

type Tasks = Pick<ParentView, 'active' | 'queue' | 'history' | 'earlier'>;

export const tasksOf = ({ active, queue, history, earlier }: Tasks): TaskPreview[] => [
  ...active,
  ...queue,
  ...history,
  ...earlier,
];

export const isOpen = (task: Pick<TaskPreview, 'status'>): boolean =>
  task.status !== 'done' && task.status !== 'failed' && task.status !== 'cancelled';

/** Not a task of a group, a reviewer, a helper or a try, which are all shown under another. */
export const isTop = ({ owner, group }: TaskPreview): boolean => !owner && !group;

/** It failed, and was neither sent back nor given up. */
export const isFailure = (task: TaskPreview): boolean =>
  task.status === 'failed' && !task.dismissed && !task.owner;

export const failuresOf = (view: Tasks): TaskPreview[] =>
  tasksOf(view).filter((task) => isTop(task) && isFailure(task));

export const isForUser = ({ needs }: ParentView, { taskId }: HelpView): boolean =>
  needs.some((need) => need.kind === 'question' && need.id === taskId);

export const hasLanded = ({ summary }: ParentView): boolean =>
  Object.keys(summary.landed).length > 0;

const isInFinalCheck = ({ summary }: ParentView): boolean =>
  summary.plans.some((plan) => plan.isInFinalCheck);

export const hasOpenWork = (view: ParentView): boolean =>
  view.active.length + view.queue.length > 0 || isInFinalCheck(view);

export type Counts = Readonly<
  Record<'needsYou' | 'failed' | 'running' | 'finalCheck' | 'waiting' | 'held' | 'queued', number>
>;

/** A group that waits stands for its tasks. */
export function awaitingApproval({ active, queue, needs }: ParentView): TaskPreview[] {
  const byId = new Map([...active, ...queue].map((task) => [task.id, task]));
  return needs.flatMap((need) => (need.kind === 'approval' && byId.get(need.id)) || []);
}

/** A group counts once for each of its items that has not ended. A part counts under its task. */
export function openCount({ active, queue }: Tasks): number {
  const open = [...active, ...queue].filter(({ owner }) => !owner);
  return open.reduce((sum, task) => sum + (task.progress ? notBegun(task, open) : 1), 0);
}

export function countsOf(view: ParentView): Counts {
  const active = view.active.filter(({ progress, owner }) => !progress && !owner);
  const waiting = active.filter(({ status }) => status === 'waiting');
  const asking = new Set(view.needs.flatMap((need) => (need.kind === 'question' ? need.id : [])));
  const held = view.needs.reduce((sum, need) => sum + (need.kind === 'held' ? need.count : 0), 0);
  const failedInGroups = view.active.reduce((sum, task) => sum + (task.progress?.failed ?? 0), 0);
  return {
    needsYou: view.needs.length,
    failed: view.summary.failed + failedInGroups,
    running: active.length - waiting.length,
    finalCheck: Number(isInFinalCheck(view)),
    waiting: waiting.filter(({ id }) => !asking.has(id)).length,
    held,
    queued: openCount(view) - active.length - held,
  };
}

/**
 * The latest stretch of work, the most pressing first: open tasks, whatever was open together with
 * them, what they build on, and the failures that are still to be dealt with.
 */
export function currentWork(view: Tasks): TaskPreview[] {
  const open = [...view.active, ...view.queue];
  const needed = new Set(open.flatMap(({ after }) => after));
  let start = Math.min(...open.map(({ createdAt }) => createdAt));
  const finished = [...view.history, ...view.earlier].filter((task, index) => {
    const overlaps = (task.endedAt ?? 0) >= start || (index === 0 && open.length === 0);
    if (overlaps) start = Math.min(start, task.createdAt);
    if (!overlaps && !needed.has(task.id)) return isTop(task) && isFailure(task);
    for (const id of task.after) needed.add(id);
    return true;
  });
  return [...open, ...finished];
}
