/** What the panel and the status tools are shown. Every field here is public. */

import { z } from 'zod';
import type {
  Budget,
  Data,
  Finding,
  Help,
  Lesson,
  Note,
  Plan,
  Usage,
  UsageRow,
} from './records.ts';
import { childIdSchema, taskIdSchema, usageSchema } from './records.ts';
import type { Cause, ChildId, Outcome, PauseCause, TaskId, Verdict } from './vocabulary.ts';
import {
  ACCESSES,
  CAUSES,
  PRIORITIES,
  PROOFS,
  REVIEW_MODES,
  RUN_ENDINGS,
  STATUSES,
  TASK_KINDS,
  VERDICTS,
} from './vocabulary.ts';

/** Why a queued task has not started. */
export type Wait =
  /** Behind a failed task, directly or through others. */
  | { readonly kind: 'held'; readonly id: TaskId }
  | { readonly kind: 'after'; readonly ids: readonly TaskId[] }
  | { readonly kind: 'approval' }
  | { readonly kind: 'paused' }
  /** A writer, while the session is in plan mode. */
  | { readonly kind: 'planning' }
  | { readonly kind: 'budget' }
  | { readonly kind: 'writer'; readonly id: TaskId }
  | { readonly kind: 'slots' }
  /** Nothing on this board holds it back: it needs a live parent and room under `maxChildren`. */
  | { readonly kind: 'ready' };

const runTimesSchema = z.object({
  startedAt: z.number(),
  endedAt: z.number().optional(),
  ending: z.enum(RUN_ENDINGS).optional(),
});

/** A finished task's preview is stored, so that listing the history reads no task in full. */
export const endedPreviewSchema = z.object({
  id: taskIdSchema,
  kind: z.enum(TASK_KINDS),
  agent: z.string(),
  access: z.enum(ACCESSES),
  status: z.enum(STATUSES),
  cause: z.enum(CAUSES).optional(),
  reason: z.string().optional(),
  childId: childIdSchema.optional(),
  model: z.string().optional(),
  owner: taskIdSchema.optional(),
  priority: z.enum(PRIORITIES),
  after: z.array(taskIdSchema),
  review: z.enum(REVIEW_MODES),
  verdict: z.enum(VERDICTS).optional(),
  /** What was verified, or `unverified`. */
  gates: z.string().optional(),
  /** For a task of a group: the group, and the task's item. */
  group: taskIdSchema.optional(),
  item: z.string().optional(),
  /** For a group: how many tasks it has, and how many have ended each way. */
  progress: z
    .object({ size: z.number(), done: z.number(), failed: z.number(), cancelled: z.number() })
    .optional(),
  /** It starts only once the user has approved it. */
  needsApproval: z.boolean().optional(),
  /** For a writer: how well its check shows that its change is right. */
  proof: z.enum(PROOFS).optional(),
  /** It works in a checkout: its own, or that of the task that it is a part of. */
  isolated: z.boolean().default(false),
  /** Some change of its own is in the user's tree, and can be undone. */
  landed: z.boolean().optional(),
  /** Its change was taken back. Its status is then `cancelled`. */
  undone: z.boolean().optional(),
  createdAt: z.number(),
  endedAt: z.number().optional(),
  usage: usageSchema,
  prompt: z.string(),
  result: z.string().optional(),
  runs: z.array(runTimesSchema),
});

/** A task with its long texts cut short. */
export interface TaskPreview extends Data<typeof endedPreviewSchema> {
  /** The kind of stage that an open task is in, or queues for. */
  readonly stage?: string;
  readonly wait?: Wait;
}

/** One stretch of a child's work. */
export interface RunView extends Data<typeof runTimesSchema> {
  readonly model?: string;
  /** Each model that failed during this run, with its error. */
  readonly modelErrors?: readonly string[];
  readonly notes?: number;
}

export interface CheckView {
  /** The command that failed, or else the last that ran. */
  readonly command?: string;
  readonly passed: boolean;
  /** How the command ended, such as `exit code 1`. */
  readonly ending: string;
  readonly exitCode: number | null;
  readonly output: string;
}

export interface ReviewView {
  readonly by: TaskId;
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
  /** The changed files that the reviewer was not shown in full. */
  readonly unseen?: readonly string[];
}

export interface StageSummary {
  readonly kind: string;
  readonly round: number;
  readonly startedAt?: number;
  readonly endedAt?: number;
  /** How much of that time it waited for a provider. */
  readonly idleMs?: number;
  readonly outcome?: string;
  readonly cause?: Cause;
}

export interface AttemptView {
  /** Its report is the task's result. */
  readonly isStanding: boolean;
  readonly childId?: ChildId;
  readonly model?: string;
  readonly usage: Usage;
  readonly changed: readonly string[];
  /** Left out where it is the task's `result`. */
  readonly report?: string;
  readonly stages: readonly StageSummary[];
}

export interface TaskDetail extends TaskPreview {
  readonly plan: string;
  /** Why it works in the user's tree, although it should have had a checkout. */
  readonly inPlaceBecause?: string;
  readonly attempts: readonly AttemptView[];
  readonly runs: readonly RunView[];
  readonly check?: string;
  /** The project's `checks`, which its change must pass too. */
  readonly projectChecks?: readonly string[];
  readonly checks: readonly CheckView[];
  /** Why `proof` is no more than `unproven`. */
  readonly unprovenBecause?: string;
  /** The existing tests that it edited or removed. */
  readonly testsChanged?: readonly string[];
  readonly reviews: readonly ReviewView[];
  readonly findings?: readonly Finding[];
  readonly writes?: readonly string[];
  /** Of all its attempts together. */
  readonly changed: readonly string[];
  readonly strayed: readonly string[];
  readonly budget?: Budget;
  /** The latest attempt's usage, which is what the budget limits. */
  readonly spent: Usage;
  readonly rework: number;
  readonly parts: readonly TaskId[];
  readonly help?: Help;
}

export interface DiffView {
  /** As `git diff` prints it, with paths from the repository's root. */
  readonly patch: string;
  /** Relative to the workspace. */
  readonly files: readonly string[];
  /** The patch was over the limit, and ends early. `files` is complete. */
  readonly isCutShort?: boolean;
}

export interface HelpView extends Pick<Help, 'id' | 'intent' | 'content' | 'askedAt' | 'helperId'> {
  readonly taskId: TaskId;
  readonly agent: string;
  readonly childId?: string;
  /** An answer is on its way to the child. */
  readonly answered: boolean;
}

export interface NoteView extends Omit<Note, 'delivered'> {
  /** For a mention only. */
  readonly state?: 'pending' | 'delivered' | 'undelivered';
}

export interface BoardView {
  /** Those that have an open task. */
  readonly plans: readonly Plan[];
  readonly active: readonly TaskPreview[];
  readonly queue: readonly TaskPreview[];
  readonly helpRequests: readonly HelpView[];
  /** Notices that the parent's log does not hold yet. */
  readonly undelivered: readonly { id: string; at: number; text: string }[];
  readonly notes: readonly NoteView[];
  readonly paused?: PauseCause;
  /** The user stopped the parent; notices wait for them. */
  readonly stopped: boolean;
  readonly workspace?: string;
  readonly updatedAt: number;
  readonly budget: Budget;
  readonly usage: Usage;
  readonly usageRows: readonly UsageRow[];
}

export interface HistoryQuery {
  readonly limit: number;
  /** The `next` of the page before. */
  readonly before?: number;
  readonly outcome?: Outcome;
  /** Matches the id, role, cause, or the start of the brief or result. */
  readonly text?: string;
}

export interface HistoryPage {
  readonly tasks: readonly TaskPreview[];
  readonly next?: number;
}

export interface StoredLesson extends Omit<Lesson, 'about'> {
  readonly id: number;
  /** How often it was learned. */
  readonly times: number;
  readonly at: number;
}

export interface CatalogueEntry {
  readonly provider: string;
  readonly model: string;
  readonly name: string;
  readonly efforts: readonly string[];
}

/** A model whose provider is turning requests away. */
export interface RateLimit {
  readonly provider: string;
  readonly model: string;
  /** When the next request goes out. */
  readonly until: number;
}
