/** What the panel and the status tools are shown. Every field here is public. */

import { z } from 'zod';
import type { Coded } from './messages.ts';
import type { FoundTests } from './records.ts';
import {
  type Budget,
  childIdSchema,
  type Data,
  type FailedCheck,
  type Finding,
  type Help,
  type Hold,
  type Lesson,
  type Mutants,
  type Note,
  type Plan,
  type Suspicion,
  type TestsView,
  taskIdSchema,
  type Usage,
  type UsageRow,
  type UserMessage,
  usageSchema,
} from './records.ts';
import {
  ACCESSES,
  CAUSES,
  type Cause,
  type ChildId,
  type Outcome,
  type PauseCause,
  PRIORITIES,
  PROOFS,
  type Proof,
  REVIEW_MODES,
  RUN_ENDINGS,
  STATUSES,
  STEP_STATES,
  STEPS,
  TASK_KINDS,
  type TaskId,
  VERDICTS,
  type Verdict,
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
  | { readonly kind: 'settings' }
  | { readonly kind: 'writer'; readonly id: TaskId }
  | Hold
  | { readonly kind: 'slots' }
  /** Nothing on this board holds it back: it needs a live parent and room under `maxChildren`. */
  | { readonly kind: 'ready' };

/** What a session cannot get past without the user. */
export type NeedView =
  | { readonly kind: 'question' | 'approval'; readonly id: TaskId }
  /** `count` tasks can never start, because this one failed. */
  | { readonly kind: 'held'; readonly id: TaskId; readonly count: number }
  | { readonly kind: 'hold'; readonly id: TaskId; readonly hold: Hold }
  /** The checks of `ids` fail on the user's tree, or else a plan's own does. */
  | {
      readonly kind: 'broken';
      readonly ids: readonly TaskId[];
      readonly suspects: readonly TaskId[];
    }
  | { readonly kind: 'paused'; readonly cause: PauseCause }
  /** `closed`: it has open work, and no host has it open. `dialog`: the orchestrator has asked the user. */
  | { readonly kind: 'budget' | 'settings' | 'closed' | 'dialog' };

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
  /** The branch that it works on in place of the user's files, and its latest commit there. */
  branch: z.string().optional(),
  commit: z.string().optional(),
  /** Its change had landed, and the user has since taken it out of their files by hand. */
  discarded: z.boolean().optional(),
  /** Its change was taken back. Its status is then `cancelled`. */
  undone: z.boolean().optional(),
  createdAt: z.number(),
  endedAt: z.number().optional(),
  usage: usageSchema,
  prompt: z.string(),
  result: z.string().optional(),
  runs: z.array(runTimesSchema),
  /** The plan in which it was last set going. */
  plan: z.string().optional(),
  /** Its gates sent an earlier round back. */
  caught: z.boolean().optional(),
  /** It was `refused` for changing files that are protected, or outside its `writes`. */
  strays: z.boolean().optional(),
  /** It failed, and was then given up. */
  dismissed: z.boolean().optional(),
  /** How far its latest work has come, if it has any stage besides `work`. */
  steps: z.array(z.object({ kind: z.enum(STEPS), state: z.enum(STEP_STATES) })).optional(),
  /** When its checks, proofs and landings ran. */
  gateRuns: z
    .array(
      z.object({
        kind: z.enum(STEPS),
        startedAt: z.number(),
        endedAt: z.number().optional(),
        outcome: z.string().optional(),
      }),
    )
    .optional(),
  /** When the user wrote to it. */
  messagedAt: z.array(z.number()).optional(),
});

/** A task with its long texts cut short. */
export interface TaskPreview extends Data<typeof endedPreviewSchema> {
  /** The kind of stage that an open task is in, or queues for. */
  readonly stage?: string;
  readonly wait?: Wait;
  /** In the answer to a search: what was found, and the text around it. */
  readonly passage?: Readonly<Record<'before' | 'match' | 'after', string>>;
}

/** One stretch of a child's work. */
export interface RunView extends Data<typeof runTimesSchema> {
  readonly model?: string;
  /** For an outside agent: its name, and its latest tool calls. */
  readonly runner?: string;
  readonly activity?: readonly string[];
  /** Each model that failed during this run, with its error. */
  readonly modelErrors?: readonly string[];
  readonly notes?: number;
}

export interface CheckView {
  readonly round: number;
  /** The command that failed, or else the last that ran. */
  readonly command?: string;
  readonly passed: boolean;
  /** How the command ended, such as `exit code 1`. */
  readonly ending: string;
  readonly codedEnding?: Coded;
  readonly exitCode: number | null;
  readonly output: string;
}

export interface ReviewView {
  readonly round: number;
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
  /** What a `prove` stage found. */
  readonly proof?: Proof;
}

/** Why work went back to its child. `names` are of tests or places, or a reviewer's findings. */
export interface Catch {
  readonly round: number;
  readonly kind:
    | 'check'
    | 'tests_changed'
    | 'gone'
    | 'unproven'
    | 'review'
    | 'strayed'
    | Suspicion['kind'];
  readonly names: readonly string[];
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
  /** Why a writer works in the user's tree. */
  readonly inPlaceBecause?: string;
  /** The command that readies its checkouts. */
  readonly setup?: string;
  /** Files that it wrote and that are no part of its change: ignored ones, and copies of the user's. */
  readonly leftBehind?: readonly string[];
  /** Files of the user's that git no longer ignores, since its change landed. */
  readonly noLongerIgnored?: readonly string[];
  /** The files in which its change conflicted with another, and that code has merged. */
  readonly mergedByCode?: readonly string[];
  /** The command that brings the user's own packages up to date with its change. */
  readonly updatePackages?: string;
  readonly attempts: readonly AttemptView[];
  readonly runs: readonly RunView[];
  readonly check?: string;
  /** The project's `checks`, which its change must pass too. */
  readonly projectChecks?: readonly string[];
  /** The project's tests bind its plan at the end, and not this task. */
  readonly midway?: boolean;
  readonly checks: readonly CheckView[];
  /** How its check, which had passed, failed on the plan's final tree. */
  readonly finalFailure?: FailedCheck;
  /** Why `proof` is no more than `unproven`. */
  readonly unprovenBecause?: string;
  /** The existing tests that it edited or removed. */
  readonly testsChanged?: readonly string[];
  /** Absent if no test's result could be read. */
  readonly tests?: TestsView;
  /** Those of `tests.known` that are new, and fail. */
  readonly newFailures?: readonly string[];
  /** How the proof's check failed without the change: its fixed tests did, or did not load, or none could be read. */
  readonly oldCode?: 'failed' | 'unloaded' | 'exit_code';
  readonly mutants?: Mutants;
  /** Why it got a review, besides tests that are gone or that it needed to edit. */
  readonly suspicions?: readonly Suspicion[];
  /** Why the gates sent its earlier rounds back. */
  readonly catches: readonly Catch[];
  /** How many children try it side by side. */
  readonly tries?: number;
  /** The model that was chosen for it. */
  readonly chosenModel?: string;
  readonly items?: readonly string[];
  /**
   * While it awaits approval: the orders that its child will get, and a hash of everything that the
   * user would approve.
   */
  readonly orders?: readonly string[];
  readonly terms?: string;
  readonly reviews: readonly ReviewView[];
  readonly findings?: readonly Finding[];
  readonly writes?: readonly string[];
  /** The files that it changed, over all its attempts. */
  readonly changed: readonly string[];
  readonly strayed: readonly string[];
  readonly budget?: Budget;
  /** The latest attempt's usage, which is what the budget limits. */
  readonly spent: Usage;
  readonly rework: number;
  readonly parts: readonly TaskId[];
  readonly help?: Help;
  readonly messages: readonly UserMessage[];
  readonly coded: Readonly<Partial<Record<'reason' | 'unprovenBecause' | 'inPlaceBecause', Coded>>>;
}

export interface DiffView {
  /** As `git diff` prints it, with paths from the repository's root. */
  readonly patch: string;
  /** Relative to the workspace. */
  readonly files: readonly string[];
  /** The workspace's, from the repository's root, unless they are the same. */
  readonly folder?: string;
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
  /** The plans that have an open task, or a final check to run. */
  readonly plans: readonly Plan[];
  readonly active: readonly TaskPreview[];
  readonly queue: readonly TaskPreview[];
  readonly helpRequests: readonly HelpView[];
  readonly needs: readonly NeedView[];
  /** Notices that the parent's log does not hold yet. */
  readonly undelivered: readonly { id: string; at: number; text: string }[];
  readonly notes: readonly NoteView[];
  readonly paused?: PauseCause;
  /** The user stopped the parent; notices wait for them. */
  readonly stopped: boolean;
  readonly workspace?: string;
  readonly foundTests?: FoundTests;
  /** The user's files have changed since the checks of the landed tasks last ran. */
  readonly isStale?: boolean;
  readonly updatedAt: number;
  readonly budget: Budget;
  readonly usage: Usage;
  readonly usageRows: readonly UsageRow[];
}

/** A plan's tasks by how they stand. A group counts as its items, and reviewers and helpers not at all. */
export interface PlanTally
  extends Pick<Plan, 'id' | 'startedAt' | 'finalCheck' | 'failsOwnCheck' | 'finalFailure'>,
    Readonly<Record<Outcome | 'open', number>> {
  readonly isInFinalCheck: boolean;
}

export interface Summary {
  /** The open plans, and those of the latest tasks. */
  readonly plans: readonly PlanTally[];
  /** The tasks that have a change in the user's tree. An `unfinished` one is not done. */
  readonly landed: Readonly<Partial<Record<Proof | 'unfinished', number>>>;
  /** The tasks that failed, and were neither sent back nor given up. Each item of a group that has ended counts. */
  readonly failed: number;
  /** Done tasks whose check failed in a final check. */
  readonly broken: readonly TaskId[];
}

export interface HistoryQuery {
  readonly limit: number;
  /** The `next` of the page before. */
  readonly before?: number;
  readonly outcome?: Outcome;
  /** Matches the id, role, cause, reason, brief, reports, findings, checks' output and changed files, in any case and across Markdown. */
  readonly text?: string;
  /** Only the tasks of this group. */
  readonly group?: string;
  /** `top`: no task of a group, reviewer, helper or try. `failures`: those of them still to be dealt with. */
  readonly only?: 'top' | 'failures' | 'landed';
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
  /** Its list price now, in dollars per million tokens, if that is built in. */
  readonly price?: Readonly<{ input: number; cachedInput?: number; output: number }>;
}

/** A model whose provider is turning requests away. */
export interface RateLimit {
  readonly provider: string;
  readonly model: string;
  /** When the next request goes out. */
  readonly until: number;
}
