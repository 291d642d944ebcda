import { z } from 'zod';
import type { Words } from '../../contract/messages.ts';
import {
  codedSchema,
  type Data,
  type Help,
  helpSchema,
  holdSchema,
  taskIdSchema,
  type Usage,
  userMessageSchema,
} from '../../contract/records.ts';
import { CAUSES, OUTCOMES, type Status } from '../../contract/vocabulary.ts';
import { ruleOf, type StageKind } from '../stages/table.ts';
import { addUsage, NO_USAGE } from '../usage.ts';
import { type Attempt, attemptSchema } from './attempt.ts';
import { traitsOf } from './kinds.ts';
import { isOrder, noticeSchema } from './notice.ts';
import { taskSpecSchema } from './spec.ts';
import { isKind, STOPPED, type Stage, type StageOf, type StageRef, sequelOf } from './stage.ts';

export const taskSchema = taskSpecSchema.extend({
  createdAt: z.number(),
  /** The plan in which it was last set going. */
  plan: z.string(),
  /** The plan of its first attempt, if it has been sent back since. */
  firstPlan: z.string().optional(),
  /** Its place in the queue, within its priority. */
  place: z.number(),
  /** Those of `after` that are not done yet. */
  awaiting: z.array(taskIdSchema),
  parts: z.array(taskIdSchema),
  /** What the parent or the user has added to the brief, kept for the reviewer. */
  amendments: z.array(z.string()).optional(),
  messages: z.array(userMessageSchema).optional(),
  attempts: z.array(attemptSchema).min(1),
  /** The index of the latest attempt that succeeded, whose report is the task's result. */
  standing: z.number().optional(),
  /** Absent while the task is open. */
  outcome: z
    .object({
      status: z.enum(OUTCOMES),
      at: z.number(),
      cause: z.enum(CAUSES).optional(),
      reason: z.string().optional(),
      coded: codedSchema.optional(),
      /** Its change was taken out of the user's tree again. */
      undone: z.boolean().optional(),
    })
    .optional(),
  /** For a group. Its tasks are made a few at a time, so that a command's cost does not grow with it. */
  tally: z
    .object({
      /** How many of its items have been looked at. */
      begun: z.number(),
      hasStarted: z.boolean(),
      done: z.number(),
      cancelled: z.number(),
      failed: z.array(taskIdSchema),
    })
    .optional(),
  /** It failed, and was then cancelled: the failure has been dealt with. */
  isDismissed: z.boolean().optional(),
  /** Its change had landed, and is not in the user's files now. */
  isDiscarded: z.boolean().optional(),
  /** Its row could not be read, so only its id is known. */
  isLost: z.boolean().optional(),
  /** The try whose checkout it took over. */
  adoptedFrom: taskIdSchema.optional(),
  hold: holdSchema.optional(),
  /** The id of the latest landing or undo that was recorded. See lib/landing/journal/land.ts. */
  receipt: z.string().optional(),
  inbox: z.array(noticeSchema),
  help: helpSchema.optional(),
  /** The id of the newest note that its child has been given. */
  notesSeen: z.number(),
});
/** An open task is always in exactly one stage: the last of its latest attempt. */
export type Task = Data<typeof taskSchema>;

function last<Item>(items: readonly Item[]): Item {
  const item = items.at(-1);
  if (item === undefined) throw new Error('A task has no attempt, or an attempt no stage.');
  return item;
}

/** The latest attempt. */
export const attemptOf = (task: Task): Attempt => last(task.attempts);

/** The stage that an open task is in, or that a finished one ended in. */
export const stageOf = (task: Task): Stage => last(attemptOf(task).stages);

export const refOf = (task: Task): StageRef => ({ id: task.id, stage: stageOf(task).number });

export const isOpen = (task: Task): boolean => task.outcome === undefined;

export const isAt = (task: Task, { stage }: StageRef): boolean =>
  isOpen(task) && stageOf(task).number === stage;

/**
 * Whether the stage must wait for a slot. A gate keeps the slot of the stage before it, unless it
 * is the attempt's first stage or that one was stopped.
 */
export function isInQueuedStage(task: Task): boolean {
  if (stageOf(task).wasHeld) return true;
  const { queues, rejectsAs } = ruleOf(stageOf(task));
  const before = attemptOf(task).stages.at(-2);
  return queues ?? (rejectsAs !== undefined && (!before || before.outcome === STOPPED));
}

export function statusOf(task: Task): Status {
  if (task.outcome) return task.outcome.status;
  if (task.help?.isAwaited) return 'waiting';
  const stage = stageOf(task);
  return stage.startedAt === undefined && isInQueuedStage(task) ? 'queued' : ruleOf(stage).status;
}

/** Whether its stage has what it needs to go ahead, as opposed to waiting for a slot or for help. */
export function isUnderWay(task: Task): boolean {
  const stage = stageOf(task);
  return isOpen(task) && (stage.startedAt !== undefined || !isInQueuedStage(task));
}

export const holdsSlot = (task: Task): boolean =>
  isUnderWay(task) && !ruleOf(stageOf(task)).delegates;

/** Since when its stage has been using time that is not charged yet. */
export const timedSince = (task: Task): number | undefined =>
  holdsSlot(task) ? stageOf(task).startedAt : undefined;

/** The time that its stage has worked up to `until`, and that is not charged yet. */
export function secondsUncharged(task: Task, until: number): number {
  const { idleSince = until, idleMs = 0 } = stageOf(task);
  return Math.max(0, Math.min(idleSince, until) - (timedSince(task) ?? until) - idleMs) / 1000;
}

/** Over all its attempts, oldest first. */
export function stagesOf<Kind extends StageKind>(task: Task, kind: Kind): StageOf<Kind>[] {
  // Nearly every command comes here several times, and `flatMap` is slow.
  const found: StageOf<Kind>[] = [];
  for (const { stages } of task.attempts)
    for (const stage of stages) if (isKind(stage, kind)) found.push(stage);
  return found;
}

export type Run = StageOf<'work'> & { readonly startedAt: number };

/** A run is a `work` stage that has begun, and has needed the child. */
export const runsOf = (task: Task): Run[] =>
  stagesOf(task, 'work').filter(
    (stage): stage is Run => stage.startedAt !== undefined && stage.outcome !== 'merged',
  );

export const hasRun = (task: Task): boolean => runsOf(task).length > 0;

/** Whether it has been given its inputs: by a run of its own, or through its tries. */
export const hasBegun = (task: Task): boolean => hasRun(task) || task.parts.length > 0;

export const modelOf = (task: Task): string | undefined =>
  runsOf(task).findLast(({ evidence }) => evidence.model)?.evidence.model;

export const usageOf = ({ attempts }: Task): Usage =>
  attempts.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);

export const hasOrders = (task: Task): boolean => task.inbox.some(isOrder);

/** Whether it was the run under way that asked the task's open help request. */
export const isAsking = (task: Task): boolean =>
  statusOf(task) === 'running' && task.help?.run === runsOf(task).length;

/** The help request that the task is waiting on, unless another task is working on the answer. */
export const unansweredHelp = ({ help }: Task): Help | undefined =>
  help?.isAwaited && !help.helperId ? help : undefined;

/** A review's parts, and the tries at a task, report to their owner and not to the parent. */
export const reportsToOwner = (task: Task): boolean =>
  task.owner !== undefined && (traitsOf(task).isReview || traitsOf(task).competes);

/** Why it failed or was cancelled. */
export const reasonOf = ({ outcome }: Task): Words => outcome?.coded ?? outcome?.reason ?? '';

export const reworksOf = (task: Task): number => stageOf(task).round - 1;

/** How often its attempt has gone back to resolve a conflict, not counting the stage that it is in, nor a race that it lost. */
export const resolvingsOf = (task: Task): number =>
  attemptOf(task)
    .stages.slice(0, -1)
    .filter(
      (stage) =>
        sequelOf(stage) === 'resolve' && !('lostRace' in stage.evidence && stage.evidence.lostRace),
    ).length;
