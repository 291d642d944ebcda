/** A group stands in lists and in the graph for its tasks, of which there may be thousands. */

import type { TaskPreview } from '../contract/views.ts';

type Tasks = readonly TaskPreview[];

/**
 * Without the tasks of groups, and their helpers and reviewers. Those of a group are named
 * `<id>/<number>`, but so may any task be, so `among` must show that there is such a group.
 */
export function folded(tasks: Tasks, among: Tasks = tasks): TaskPreview[] {
  const groups = new Set<string>(
    among.flatMap(({ id, group, progress }) => (progress ? id : (group ?? []))),
  );
  return tasks.filter(
    ({ group, owner }) => !group && !groups.has(owner?.match(/^([^#]+)\/\d+(#|$)/)?.[1] ?? ''),
  );
}

/** A group's items that are neither open nor ended: their tasks are made only as others end. */
export function notBegun({ id, progress }: TaskPreview, open: Tasks): number {
  if (!progress) return 0;
  const { size, done, failed, cancelled } = progress;
  return size - done - failed - cancelled - open.filter(({ group }) => group === id).length;
}

/** The plan as the graph draws it: the tasks of an unfolded group hang from it, and others hide in theirs. */
export function withUnfolded(plan: Tasks, unfolded: ReadonlySet<string>): TaskPreview[] {
  const hidden = new Map(
    plan.flatMap(({ id, group }) => (group && !unfolded.has(group) ? [[id, group]] : [])),
  );
  const members = plan
    .filter(({ group }) => group && unfolded.has(group))
    .sort((a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'))
    .map((task) => ({ ...task, after: [], owner: task.group }));
  const others = folded(plan).map((task) =>
    task.after.some((id) => hidden.has(id))
      ? { ...task, after: [...new Set(task.after.map((id) => hidden.get(id) ?? id))] }
      : task,
  );
  return [...others, ...members];
}
