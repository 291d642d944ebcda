/** A group stands in lists and in the graph for its tasks, of which there may be thousands. */

import type { TaskPreview } from '../contract/views.ts';

type Tasks = readonly TaskPreview[];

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
  // A reviewer or helper is drawn while it is at work, beside a task that is drawn.
  const tops = new Set(plan.flatMap(({ id, group, owner }) => (group || owner ? [] : id)));
  const drawn = plan.filter(
    ({ id, owner, endedAt }) => tops.has(owner ?? id) && !(owner && endedAt),
  );
  const others = drawn.map((task) =>
    task.after.some((id) => hidden.has(id))
      ? { ...task, after: [...new Set(task.after.map((id) => hidden.get(id) ?? id))] }
      : task,
  );
  return [...others, ...members];
}
