/** From what is typed in a task's form to the edit that is sent. */

import type { TaskEdit } from '../contract/task-request.ts';
import type { TaskDetail } from '../contract/views.ts';
import { linesOf } from './settings/edits.ts';

export const EDITABLE = ['agent', 'prompt', 'check', 'writes'] as const;
export type Typed = Record<(typeof EDITABLE)[number], string>;

type Terms = Pick<TaskDetail, keyof Typed>;

export const typedOf = ({ agent, prompt, check = '', writes = [] }: Terms): Typed => ({
  agent,
  prompt,
  check,
  writes: writes.join('\n'),
});

/** Only what differs, since the orchestrator is told of each field. An empty value removes a setting. */
export function editOf(task: Terms, typed: Partial<Typed>): TaskEdit {
  const before = typedOf(task);
  const { agent, prompt, check, writes } = { ...before, ...typed };
  const paths = linesOf(writes) ?? [];
  return {
    ...(agent.trim() !== before.agent && { agent: agent.trim() }),
    ...(prompt !== before.prompt && { prompt }),
    ...(check.trim() !== before.check.trim() && { check: check.trim() }),
    ...(paths.join('\n') !== before.writes && { writes: paths }),
  };
}

/** A group is `running` from the first, so only its need for approval shows that none of it has begun. */
export const isUnstarted = (task: TaskDetail): boolean =>
  task.progress
    ? task.needsApproval === true
    : task.status === 'queued' &&
      !task.owner &&
      task.runs.length === 0 &&
      task.attempts.length <= 1;
