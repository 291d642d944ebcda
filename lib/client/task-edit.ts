/** From what is typed in a task's form to the edit that is sent. */

import type { TaskEdit } from '../contract/task-request.ts';
import type { TaskDetail } from '../contract/views.ts';
import { pathLines, pathsOf } from './settings/edits.ts';

export const EDITABLE = ['agent', 'prompt', 'check', 'writes'] as const;
export type Typed = Record<(typeof EDITABLE)[number], string>;

type Terms = Pick<TaskDetail, keyof Typed>;

export const typedOf = ({ agent, prompt, check = '', writes = [] }: Terms): Typed => ({
  agent,
  prompt,
  check,
  writes: pathLines(writes),
});

/** Only what differs, since the orchestrator is told of each field. An empty value removes a setting. */
export function editOf(task: Terms, typed: Partial<Typed>): TaskEdit {
  const before = typedOf(task);
  const { agent, prompt, check, writes } = { ...before, ...typed };
  const paths = pathsOf(writes) ?? [];
  return {
    ...(agent.trim() !== before.agent && { agent: agent.trim() }),
    ...(prompt !== before.prompt && { prompt }),
    ...(check.trim() !== before.check.trim() && { check: check.trim() }),
    ...(pathLines(paths) !== before.writes && { writes: paths }),
  };
}

/**
 * A group is `running` as soon as it is dispatched, so only `needsApproval` shows that none of its
 * tasks has begun.
 */
export const isUnstarted = (task: TaskDetail): boolean =>
  task.progress
    ? task.needsApproval === true
    : task.status === 'queued' &&
      !task.owner &&
      task.runs.length === 0 &&
      task.attempts.length <= 1;
