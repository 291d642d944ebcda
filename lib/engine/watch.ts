/** How a job follows its task through commits. */

import { untilAborted } from '../core/abort.ts';
import type { Task } from '../core/model/task.ts';
import type { Job } from './job.ts';

/** Settles with the first value that `find` gives for the open task. Rejects if the job is stopped first. */
export function untilTask<Value>(
  { boards, parent, task, signal }: Job,
  find: (task: Task) => Value | false | undefined,
): Promise<Value> {
  const found = Promise.withResolvers<Value>();
  const look = (): void => {
    const now = boards.heldTask(parent.id, task.id);
    const value = now && find(now);
    if (value) found.resolve(value);
  };
  const stop = boards.onCommit((id) => id === parent.id && look());
  look();
  return untilAborted(found.promise, signal).finally(stop);
}

/** Aborts once the task has ended, this host has let go of it, or `holds` is false. It may outlast the job. */
export function whileTask(
  { boards, parent, task }: Job,
  holds: (task: Task) => boolean,
): AbortSignal {
  const controller = new AbortController();
  const look = (): void => {
    const now = boards.heldTask(parent.id, task.id);
    if (now && holds(now)) return;
    stop();
    controller.abort();
  };
  const stop = boards.onCommit((id) => id === parent.id && look());
  look();
  return controller.signal;
}
