/** Lets the user change a task that has not started. The result passes every rule that a new task does. */

import { say } from '../contract/messages.ts';
import type { TaskRequest } from '../contract/records.ts';
import type { TaskEdit } from '../contract/task-request.ts';
import { named } from '../core/commands/groups.ts';
import type { Draft } from '../core/draft.ts';
import { post, topics, withdraw } from '../core/inbox.ts';
import { openTask } from '../core/model/board.ts';
import { memberId, memberSpec } from '../core/model/group.ts';
import { branchOf } from '../core/model/spec.ts';
import { isOpen, stageOf, statusOf, type Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { head, lines } from '../core/text/excerpt.ts';
import type { Call } from './call.ts';
import { admit } from './dispatch.ts';

const SHOWN_OF_VALUE = 1_500;

function requireUnstarted(task: Task): void {
  const hasStarted = task.fanOut
    ? task.tally?.hasStarted
    : statusOf(task) !== 'queued' || task.attempts.length > 1 || stageOf(task).number > 1;
  if (isOpen(task) && !hasStarted && !task.owner) return;
  throw new Refusal('wrong_state', say('no.edit', { id: quote(task.id) }));
}

function requestOf(task: Task, edit: TaskEdit): TaskRequest {
  const { agent, prompt, writes, priority, budget, gates, tries: attempts, model } = task;
  const all = {
    agent,
    prompt,
    writes,
    priority,
    budget,
    attempts,
    model: model?.provider ? `${model.provider}/${model.model}` : model?.model,
    branch: branchOf(task),
    ...gates,
    midway: gates.midway && !gates.projectChecks,
    ...edit,
  };
  return {
    ...all,
    check: all.check?.trim() ? all.check : undefined,
    model: all.model?.trim() || undefined,
    writes: all.writes?.length ? all.writes : undefined,
    each: task.fanOut?.items.map(({ item }) => item),
  };
}

/** What differs from the orchestrator's own request is told in one notice, however often it is edited. */
function tellOfEdit(draft: Draft, task: Task, edit: TaskEdit): void {
  const topic = topics.edit(task.id);
  const unread = draft.board.inbox.find((notice) => notice.topic === topic && !notice.offeredAs);
  const keys = Object.keys(edit);
  const earlier =
    unread?.text
      .split('\n')
      .slice(1)
      .filter((line) => !keys.some((key) => line.startsWith(`${key}: `))) ?? [];
  const changes = Object.entries(edit).map(
    ([key, value]) => `${key}: ${head(JSON.stringify(value), SHOWN_OF_VALUE)}`,
  );
  withdraw(draft, undefined, topic);
  post(draft, undefined, {
    text: lines(`The user edited ${task.id}:`, ...earlier, ...changes),
    wake: 'never',
    topic,
  });
}

export async function userEdits(call: Call, id: string, edit: TaskEdit): Promise<string> {
  if (Object.keys(edit).length === 0)
    throw new Refusal('bad_argument', 'The edit changes nothing. Give a field.');
  const before = call.execute((draft) => named(draft, id));
  requireUnstarted(before);
  const admitted = await admit(call, requestOf(before, edit));
  return call.execute((draft) => {
    const task = draft.task(before.id);
    requireUnstarted(task);
    const { after, group, item, fanOut: old } = task;
    const items = old?.items.map((entry, index) => ({
      ...entry,
      writes: admitted.fanOut?.items[index]?.writes,
    }));
    // A writer that the user has approved, and then edits themselves, stays approved.
    const needsApproval =
      admitted.needsApproval && (task.needsApproval || task.access === 'read') ? true : undefined;
    const spec = {
      ...admitted,
      ...(branchOf(task) && { target: task.target }),
      id: task.id,
      after,
      group,
      item,
      needsApproval,
      fanOut: old && items && { ...old, items },
    };
    draft.emit({ type: 'task_edited', id: task.id, spec });
    for (const entry of items ?? []) {
      const member = openTask(draft.board, memberId(task.id, entry));
      if (member)
        draft.emit({
          type: 'task_edited',
          id: member.id,
          spec: memberSpec(draft.task(task.id), entry),
        });
    }
    tellOfEdit(draft, task, edit);
    return `Edited ${task.id}.`;
  });
}
