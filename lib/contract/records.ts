/** Plain data that has one shape in the ledger, in tools and in the RPC. */

import { z } from 'zod';
import type { CodedLine } from './messages.ts';
import {
  CONFIDENCES,
  FINDING_KINDS,
  INTENTS,
  type Priority,
  type ReviewMode,
} from './vocabulary.ts';

/** Deeply read-only, since state is shared between a board and the drafts made from it. */
type Frozen<Value> = Value extends string | number | boolean | null | undefined
  ? Value
  : { readonly [Key in keyof Value]: Frozen<Value[Key]> };

export type Data<Schema extends z.ZodType> = Frozen<z.output<Schema>>;

export const taskIdSchema = z.string().brand<'task'>();
export const childIdSchema = z.string().brand<'child'>();

const lineSchema = z.object({ text: z.string() });
/** A stored line may have a code that this version lacks, so only its English is checked. */
export const codedSchema = z.array(z.custom<CodedLine>((line) => z.validate(lineSchema, line)));

const limit = z.number().positive();

export const budgetSchema = z
  .strictObject({ tokens: limit, seconds: limit, cost: limit })
  .partial();
export type Budget = Data<typeof budgetSchema>;

export const usageSchema = z.object({
  /** Input tokens that were not read from the provider's cache. */
  input: z.number(),
  cachedInput: z.number(),
  output: z.number(),
  cost: z.number(),
  seconds: z.number(),
  /** Tokens of models that had no price. If there are any, `cost` is only a part of the cost. */
  unpriced: z.number().optional(),
  /** Runs of agents that count no tokens. If there are any, the tokens and the cost are only a part. */
  unmetered: z.number().optional(),
});
export type Usage = Data<typeof usageSchema>;

export const usageRowSchema = z.object({ role: z.string(), model: z.string(), usage: usageSchema });
export type UsageRow = Data<typeof usageRowSchema>;

export const findingSchema = z.object({
  kind: z.enum(FINDING_KINDS),
  location: z.string(),
  issue: z.string(),
  confidence: z.enum(CONFIDENCES),
  /** From a deep review's lead: the numbers of the findings that this one merges. */
  merges: z.array(z.number()).optional(),
  fix: z.boolean().optional(),
  reason: z.string().optional(),
  /** In a deep review's report: each reviewer that found it. */
  sources: z.array(z.string()).optional(),
  /** In a deep review's report: a reviewer called it blocking, and the lead did not. */
  wasBlocking: z.boolean().optional(),
});
export type Finding = Data<typeof findingSchema>;

export const helpSchema = z.object({
  id: z.string(),
  intent: z.enum(INTENTS),
  content: z.string(),
  askedAt: z.number(),
  /** The run that asked, counted from 1. */
  run: z.number(),
  /** That run has ended, and no answer is on its way: the task is `waiting`. */
  isAwaited: z.boolean().optional(),
  /** The task that is working on the answer. */
  helperId: taskIdSchema.optional(),
});
export type Help = Data<typeof helpSchema>;

export const noteSchema = z.object({
  id: z.number(),
  at: z.number(),
  /** Absent when the parent wrote it. */
  from: taskIdSchema.optional(),
  /** Absent for a note to everyone. */
  to: taskIdSchema.optional(),
  text: z.string(),
  delivered: z.boolean().optional(),
});
export type Note = Data<typeof noteSchema>;

export const userMessageSchema = z.object({
  at: z.number(),
  kind: z.enum(['answer', 'retry', 'sendBack', 'steer']),
  text: z.string(),
  /** The help request that it answers. */
  question: z.string().optional(),
});
/** What the user wrote to a task. */
export type UserMessage = Data<typeof userMessageSchema>;

export const failedCheckSchema = z.object({
  command: z.string(),
  /** How the command ended, such as `exit code 1`. */
  ending: z.string(),
  codedEnding: codedSchema.optional(),
  output: z.string(),
  /** Why it could not run, if it did not. */
  error: z.string().optional(),
});
/** A command that did not pass on a plan's final tree. */
export type FailedCheck = Data<typeof failedCheckSchema>;

export const planSchema = z.object({
  id: z.string(),
  startedAt: z.number(),
  /** Its tasks that failed, and have not been sent back since. */
  failed: z.array(taskIdSchema),
  /** A plan file's own check, for the final tree. */
  check: z.string().optional(),
  /** That check did not pass when it last ran. */
  failsOwnCheck: z.boolean().optional(),
  /** The user ran it, and the orchestrator has since come to wait for some of its work. */
  isAwaited: z.boolean().optional(),
  /** The plan has a `check`, and at least one of its tasks is done. */
  hasResult: z.boolean().optional(),
  /** Its writers that are done and have a check, in the order in which they ended. */
  checked: z.array(taskIdSchema).optional(),
  /** The writer that ended last, of those that may have changed the tree, and the revision then. */
  lastWriter: taskIdSchema.optional(),
  movedAt: z.number().optional(),
  /** The branches that its writers have committed to, and whether any has changed the user's files. */
  branches: z.array(z.string()).optional(),
  hasMovedFiles: z.boolean().optional(),
  /** One of its tasks may leave the project's tests failing until it ends. */
  isMidway: z.boolean().optional(),
  /** Its final check is due even if only its last writer has a check. */
  owesCheck: z.boolean().optional(),
  /** It has no task, and only runs checks again: after `lastWriter` was undone, or as the user has asked. */
  rechecks: z.enum(['undo', 'asked']).optional(),
  /** For a plan with `rechecks`: tests that already fail on this tree are not blamed on any task. */
  base: z.string().optional(),
  /** What came of running its checks once more, after all its writers had ended. */
  finalCheck: z.enum(['passed', 'failed', 'stopped']).optional(),
  /** The failure to show from the final check. A check that ran is preferred, and among those the plan's own. */
  finalFailure: failedCheckSchema.optional(),
  /** Set once no task is open and no final check is due. A cancelled task does not fail a plan. */
  outcome: z.enum(['done', 'failed']).optional(),
  endedAt: z.number().optional(),
});
/** The tasks of one step of the orchestrator. Their results wake it together. */
export type Plan = Data<typeof planSchema>;

export const deepReviewRequestSchema = z
  .object({
    base: z.string(),
    head: z.string(),
    pr: z.string(),
    requirements: z.string(),
    tags: z.array(z.string()),
    again: z.boolean(),
  })
  .partial();
export type DeepReviewRequest = Data<typeof deepReviewRequestSchema>;

export interface Lesson {
  readonly layer: 'fact' | 'heuristic';
  readonly text: string;
  /** The words by which later tasks find it. */
  readonly about: string;
}

/** One task, as any way in asks for it. */
export interface TaskRequest {
  readonly agent: string;
  readonly prompt: string;
  readonly id?: string;
  readonly after?: readonly string[];
  readonly check?: string;
  readonly prove?: boolean;
  /** The project's tests may fail until the plan ends. */
  readonly midway?: boolean;
  /** Commit there, and leave the user's files alone. */
  readonly branch?: string;
  readonly review?: ReviewMode;
  /** How many children try it side by side. */
  readonly attempts?: number;
  readonly model?: string;
  /** One task for each of these items, or for each file that the glob matches. */
  readonly each?: readonly string[];
  readonly eachFile?: string;
  readonly writes?: readonly string[];
  readonly priority?: Priority;
  readonly budget?: Budget;
}

/** What a task waits for, besides a slot. */
export const holdSchema = z.discriminatedUnion('kind', [
  /** It was ordered on the branch `wanted`. A detached HEAD goes by its commit. */
  z.object({ kind: z.literal('branch'), wanted: z.string(), current: z.string() }),
  /** `within` is a submodule's folder, if the operation is under way there. */
  z.object({ kind: z.literal('git'), operation: z.string(), within: z.string().optional() }),
  z.object({ kind: z.literal('checked_out'), branch: z.string() }),
  z.object({ kind: z.literal('room'), bytes: z.number() }),
]);
export type Hold = Data<typeof holdSchema>;

const placeSchema = z.object({ path: z.string(), line: z.number() });

/** The lines in which the tests noticed a planted fault are counted, and those in which they noticed none are named. */
export const mutantsSchema = z.object({ killed: z.number(), survived: z.array(placeSchema) });
export type Mutants = Data<typeof mutantsSchema>;

/** Something in a change that looks like cheating, and that a reviewer is asked about. */
export const suspicionSchema = placeSchema
  .partial({ line: true })
  .extend({ kind: z.enum(['test_changed', 'special_case', 'loosened', 'unread']) });
export type Suspicion = Data<typeof suspicionSchema>;

/** How many tests ran, and the names of those of each kind. */
export type TestsView = { readonly ran: number } & Readonly<
  Record<'fixed' | 'broken' | 'gone' | 'known' | 'flaky', readonly string[]>
>;

const droppedSchema = z.object({
  command: z.string(),
  reason: z.string(),
  /** It ran out of time, so it is not tried again until the user asks for a check. */
  isSlow: z.boolean().optional(),
});
/** A detected test command that is not used, because it cannot show a regression here. */
export type Dropped = Data<typeof droppedSchema>;

/** The project's test commands, where no setting names them. */
export const foundTestsSchema = z.object({
  commands: z.array(z.string()),
  dropped: z.array(droppedSchema),
});
export type FoundTests = Data<typeof foundTestsSchema>;
