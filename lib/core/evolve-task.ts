/** What an event does to the task that it names. */

import type { Help } from '../contract/records.ts';
import type { Finish, Opening, TaskEvent, Terms } from './events.ts';
import { evolveAttempt, newStage, withChange } from './evolve-attempt.ts';
import { LIMITS } from './limits.ts';
import { type Attempt, NO_CHANGE, newAttempt } from './model/attempt.ts';
import { gatesOf } from './model/gates.ts';
import { NO_TALLY } from './model/group.ts';
import { resultAttemptOf } from './model/result.ts';
import type { TaskSpec } from './model/spec.ts';
import type { Stage } from './model/stage.ts';
import { attemptOf, isOpen, stageOf, statusOf, type Task } from './model/task.ts';
import { firstGateOf, stageKindsOf } from './stages/table.ts';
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

function nextAttempt(task: Task, { isHelping, onlyJudges }: Opening): Attempt {
  const { earlier, report } =
    onlyJudges && statusOf(task) === 'failed' ? attemptOf(task) : resultAttemptOf(task);
  const first = newStage(
    onlyJudges && !task.fanOut
      ? firstGateOf(task)
      : (stageKindsOf({ ...task, tries: undefined })[0] ?? 'work'),
    stageOf(task).number + 1,
    1,
  );
  const next = { ...newAttempt(first), isHelping, childId: attemptOf(task).childId };
  if (onlyJudges) return { ...next, earlier, report };
  // An attempt that answers a help request keeps the earlier reports. Any other attempt replaces them.
  return isHelping ? { ...next, earlier: [...earlier, ...(report ? [report] : [])] } : next;
}

/** A change that failed to land passes to the next attempt. One that was cancelled is dropped. */
function withNextAttempt(task: Task, opening: Opening): readonly Attempt[] {
  const [last, next] = [attemptOf(task), nextAttempt(task, opening)];
  if (!task.isolated) return [...task.attempts, next];
  const hasLanded = last.change.inTreeAt !== undefined;
  // An attempt that only reruns the gates has no run to set `base` and `tip`, so it takes the last
  // result's tip.
  const tip = opening.onlyJudges ? resultAttemptOf(task).change.tip : undefined;
  const change =
    task.outcome?.status === 'failed' && !hasLanded
      ? last.change
      : { ...NO_CHANGE, base: tip, tip };
  return [
    ...task.attempts.with(-1, hasLanded ? last : { ...last, change: NO_CHANGE }),
    { ...next, change },
  ];
}

/** Attempts that have ended keep the gates that they had. */
function withTerms(task: Task, terms: Terms): Task {
  const isOver = (attempt: Attempt): boolean => attempt !== attemptOf(task) || !isOpen(task);
  const attempts = task.attempts.map((attempt) =>
    terms.gates && isOver(attempt) ? { ...attempt, gates: gatesOf(task, attempt) } : attempt,
  );
  return { ...task, ...terms, attempts };
}

/** Copies the chosen try's attempt into its owner. The owner keeps its own usage, which includes every try's. */
function withAdopted(
  task: Task,
  { from, adopted, notesSeen }: Extract<TaskEvent, { type: 'try_adopted' }>,
): Task {
  const { number } = stageOf(task);
  const stages = adopted.stages.map((stage) => ({ ...stage, number: number + stage.number }));
  const merged = (own: Attempt): Attempt => ({
    ...adopted,
    usage: own.usage,
    stages: [...own.stages, ...stages],
  });
  return { ...withAttempt(task, merged), adoptedFrom: from, notesSeen };
}

/** Only for a task that has not started. Nothing of the old spec is left. */
function edited(task: Task, spec: TaskSpec): Task {
  const { createdAt, plan, place, awaiting, inbox, amendments, messages, tally } = task;
  const fresh = newTask(spec, { createdAt, plan, place, awaiting });
  const { attempts } = spec.fanOut ? task : fresh;
  return { ...fresh, inbox, amendments, messages, tally, attempts };
}

function finished(
  task: Task,
  { outcome: status, cause, reason, coded, restored, undone }: Finish,
  at: number,
): Task {
  return {
    ...withAttempt(task, (attempt) => ({ ...attempt, claimed: false })),
    outcome: { status, at, cause, reason, coded, undone },
    standing: status === 'done' && !restored ? task.attempts.length - 1 : task.standing,
    help: undefined,
    hold: undefined,
    // A retry asks for no approval, so a task that failed before it was approved must keep the flag.
    needsApproval: status === 'failed' ? task.needsApproval : undefined,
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
        isDismissed: undefined,
        firstPlan: task.firstPlan ?? task.plan,
        plan: event.plan,
        place: revision,
        attempts: withNextAttempt(task, event),
      };
    case 'task_moved':
      return { ...withAttempt(task, (own) => ({ ...own, isHelping: false })), plan: event.plan };
    case 'terms_replaced':
      return withTerms(task, event.terms);
    case 'try_adopted':
      return withAdopted(task, event);
    case 'items_begun':
      return { ...task, tally: { ...NO_TALLY, ...task.tally, begun: event.count } };
    case 'approval_set':
      return { ...task, needsApproval: event.needsApproval };
    case 'task_edited':
      return edited(task, event.spec);
    case 'failure_dismissed':
      return { ...task, isDismissed: true };
    case 'discard_set':
      return { ...task, isDiscarded: event.isDiscarded };
    case 'hold_set':
      return { ...task, hold: event.hold };
    case 'target_set':
      return { ...task, target: event.target };
    case 'receipt_stored':
      return { ...task, receipt: event.receipt };
    case 'task_finished':
      return finished(task, event, at);
    case 'brief_amended':
      return {
        ...task,
        amendments: [...(task.amendments ?? []), event.text].slice(-LIMITS.amendmentsKept),
      };
    case 'user_wrote':
      return {
        ...task,
        messages: [...(task.messages ?? []), { ...event.message, at }].slice(-LIMITS.messagesKept),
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
    case 'stage_entered':
      // The hold is cleared. The new stage's job sets it again if its cause is still there.
      return withAttempt({ ...task, hold: undefined }, (own) =>
        evolveAttempt(task, own, event, at),
      );
    default:
      return withAttempt(task, (own) => evolveAttempt(task, own, event, at), event.attempt);
  }
}
