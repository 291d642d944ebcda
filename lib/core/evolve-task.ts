/** What an event does to the task that it names. */

import type { Help } from '../contract/records.ts';
import type { Finish, TaskEvent } from './events.ts';
import { evolveAttempt, newStage, withChange } from './evolve-attempt.ts';
import { LIMITS } from './limits.ts';
import type { Attempt } from './model/attempt.ts';
import { NO_CHANGE, newAttempt } from './model/attempt.ts';
import { resultAttemptOf } from './model/result.ts';
import type { TaskSpec } from './model/spec.ts';
import type { Stage } from './model/stage.ts';
import type { Task } from './model/task.ts';
import { attemptOf, stageOf } from './model/task.ts';
import { stageKindsOf } from './stages/table.ts';
import { addUsage } from './usage.ts';

const firstStage = (spec: TaskSpec, number: number): Stage =>
  newStage(stageKindsOf(spec)[0] ?? 'work', number, 1);

export const newTask = (
  spec: TaskSpec,
  start: Pick<Task, 'createdAt' | 'plan' | 'place' | 'awaiting'>,
): Task => ({
  ...spec,
  ...start,
  parts: [],
  attempts: [newAttempt(firstStage(spec, 1))],
  inbox: [],
  notesSeen: 0,
});

/** Changes the latest attempt, or the one at `index`. */
export const withAttempt = (
  task: Task,
  change: (attempt: Attempt) => Attempt,
  index = task.attempts.length - 1,
): Task => ({
  ...task,
  attempts: task.attempts.map((attempt, each) => (each === index ? change(attempt) : attempt)),
});

function nextAttempt(task: Task, isHelping: boolean): Attempt {
  const { earlier, report } = resultAttemptOf(task);
  return {
    ...newAttempt(firstStage(task, stageOf(task).number + 1)),
    isHelping,
    childId: attemptOf(task).childId,
    // An answer for another task adds to the result, where a new try at the brief replaces it.
    earlier: isHelping ? [...earlier, ...(report ? [report] : [])] : [],
  };
}

/** A change that failed to land passes to the next attempt. One that was cancelled is dropped. */
function withNextAttempt(task: Task, isHelping: boolean): readonly Attempt[] {
  const [last, next] = [attemptOf(task), nextAttempt(task, isHelping)];
  if (!task.isolated || last.change.inTreeAt !== undefined) return [...task.attempts, next];
  const change = task.outcome?.status === 'failed' ? last.change : NO_CHANGE;
  return [...task.attempts.with(-1, { ...last, change: NO_CHANGE }), { ...next, change }];
}

/** The task goes back to the queue, since a writer in place must wait for its claim. */
function inPlace(task: Task, reason: string): Task {
  const unstarted = (attempt: Attempt): Attempt => ({
    ...attempt,
    stages: attempt.stages.with(-1, { ...stageOf(task), startedAt: undefined }),
  });
  return { ...withAttempt(task, unstarted), isolated: undefined, inPlaceBecause: reason };
}

function finished(
  task: Task,
  { outcome: status, cause, reason, restored, undone }: Finish,
  at: number,
): Task {
  return {
    ...withAttempt(task, (attempt) => ({ ...attempt, claimed: false })),
    outcome: { status, at, cause, reason, undone },
    standing: status === 'done' && !restored ? task.attempts.length - 1 : task.standing,
    help: undefined,
  };
}

const withHelp = (task: Task, change: Partial<Help>): Task => ({
  ...task,
  help: task.help && { ...task.help, ...change },
});

function withoutFiles(attempt: Attempt, gone: readonly string[]): Attempt {
  const isKept = (file: string): boolean => !gone.includes(file);
  const { files, strayed } = attempt.change;
  return withChange(attempt, { files: files.filter(isKept), strayed: strayed.filter(isKept) });
}

export function evolveTask(task: Task, event: TaskEvent, at: number, revision: number): Task {
  switch (event.type) {
    case 'attempt_opened':
      return {
        ...task,
        outcome: undefined,
        plan: event.plan,
        place: revision,
        attempts: withNextAttempt(task, event.isHelping),
      };
    case 'task_moved':
      return { ...withAttempt(task, (own) => ({ ...own, isHelping: false })), plan: event.plan };
    case 'isolation_dropped':
      return inPlace(task, event.reason);
    case 'receipt_stored':
      return { ...task, receipt: event.receipt };
    case 'task_finished':
      return finished(task, event, at);
    case 'brief_amended':
      return {
        ...task,
        amendments: [...(task.amendments ?? []), event.text].slice(-LIMITS.amendmentsKept),
      };
    case 'usage_recorded':
      return withAttempt(task, (own) => ({ ...own, usage: addUsage(own.usage, event.usage) }));
    case 'help_asked':
      return { ...task, help: event.help };
    case 'help_awaited':
      return withHelp(task, { isAwaited: true });
    case 'help_assigned':
      return withHelp(task, { helperId: event.helperId });
    case 'help_answered':
      return withHelp(task, { helperId: undefined, isAwaited: undefined });
    case 'help_resolved':
      return { ...task, help: undefined };
    case 'files_reverted':
      return { ...task, attempts: task.attempts.map((own) => withoutFiles(own, event.files)) };
    case 'notes_seen':
      return { ...task, notesSeen: event.upTo };
    default:
      return withAttempt(task, (own) => evolveAttempt(task, own, event, at), event.attempt);
  }
}
