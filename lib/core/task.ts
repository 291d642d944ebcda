import {
  type Access,
  type Cause,
  type ChildId,
  type Confidence,
  type FindingKind,
  type Intent,
  OUTCOMES,
  type Priority,
  type ReviewMode,
  type Status,
  type TaskId,
  type Verdict,
} from '../contract/vocabulary.ts';
import type { Usage } from './usage.ts';

export interface Budget {
  readonly tokens?: number;
  readonly seconds?: number;
  readonly cost?: number;
}

export interface Finding {
  readonly kind: FindingKind;
  readonly location: string;
  readonly issue: string;
  readonly confidence: Confidence;
  /** From a deep review's lead only: the numbers of the findings that this one merges. */
  readonly merges?: readonly number[];
  readonly fix?: boolean;
  readonly reason?: string;
}

export interface ReviewerPurpose {
  readonly kind: 'reviewer';
  /** Joins the reviewer's system prompt. */
  readonly instructions?: string;
  /** The only host tools that it may call; absent leaves the usual ones. */
  readonly tools?: readonly string[];
  readonly tier?: 'flagship' | 'workhorse';
  readonly effort?: string;
  /** The only directory that its file tools may read; absent means the workspace as usual. */
  readonly root?: string;
  /** Makes it a lead, whose submission must account for findings 1 to this number. */
  readonly leads?: number;
}

export interface DeepReviewRequest {
  readonly base?: string;
  readonly head?: string;
  readonly pr?: string;
  readonly requirements?: string;
  readonly tags?: readonly string[];
  readonly again?: boolean;
}

export type Purpose =
  | { readonly kind: 'work' }
  | { readonly kind: 'helper' }
  | ReviewerPurpose
  /** Has no child of its own: code conducts it, through reviewer parts. */
  | { readonly kind: 'deep_review'; readonly request: DeepReviewRequest };

/** What is fixed when a task is dispatched. */
export interface TaskSpec {
  readonly id: TaskId;
  readonly agent: string;
  readonly access: Access;
  readonly prompt: string;
  readonly priority: Priority;
  readonly purpose: Purpose;
  /** The task that this one is a part of. A part's usage counts towards its owner. */
  readonly owner?: TaskId;
  readonly after: readonly TaskId[];
  readonly check?: string;
  readonly review: ReviewMode;
  /** Workspace-relative paths. A writer without them claims the whole workspace. */
  readonly writes?: readonly string[];
  readonly budget?: Budget;
}

/** Text that waits in the ledger until its reader's session log holds it. */
export interface Letter {
  readonly id: string;
  readonly at: number;
  readonly text: string;
  /** Stands in for `text` when a delivery is already long, or a dependant got the text. */
  readonly line?: string;
  /** `batch` waits until no task of that batch can advance. `never` rides on another step. */
  readonly wake: 'now' | 'batch' | 'never';
  readonly batch?: string;
  /** What it is about, so that it can be found again: see `topics` in letters.ts. */
  readonly topic?: string;
  /** The id of the message that last carried it. */
  readonly offeredAs?: string;
}

export interface Help {
  readonly id: string;
  readonly intent: Intent;
  readonly content: string;
  readonly askedAt: number;
  /** The run that asked. */
  readonly run: number;
  /** The task that is working on the answer. */
  readonly helperId?: TaskId;
}

export type RunEnding = 'completed' | 'asked' | 'cancelled' | Cause;

export interface Run {
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly ending?: RunEnding;
  readonly model?: string;
  /** Each model that failed during this run, with its error. */
  readonly modelErrors?: readonly string[];
  readonly notes?: number;
}

export interface CheckRecord {
  readonly passed: boolean;
  /** How the command ended, such as `exit code 1`. */
  readonly ending: string;
  readonly exitCode: number | null;
  readonly output: string;
}

/** The `ending` of a check whose command never started. */
export const NOT_RUN = 'not run';

export interface ReviewRecord {
  readonly by: TaskId;
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
}

export interface Task extends TaskSpec {
  readonly status: Status;
  readonly cause?: Cause;
  readonly reason?: string;
  readonly createdAt: number;
  readonly endedAt?: number;
  /** The parent's step that dispatched it. Results of one batch wake the parent together. */
  readonly batch: string;
  /** Its place in the queue, within its priority. */
  readonly place: number;
  /** Those of `after` that are not done yet. */
  readonly awaiting: readonly TaskId[];
  readonly parts: readonly TaskId[];
  /** Whether it holds its write claim, which lasts from a run's start through its gates. */
  readonly claimed: boolean;
  /** Reopened only to answer another task's help request. */
  readonly lent?: boolean;
  /** Set once the child's log holds the brief. Until then a run starts a fresh child. */
  readonly childId?: ChildId;
  readonly runs: readonly Run[];
  readonly mail: readonly Letter[];
  readonly help?: Help;
  /** What the parent or the user has added to the brief, kept for the reviewer. */
  readonly amendments?: readonly string[];
  /** Answers that a later message followed up without replacing them. */
  readonly earlier: readonly string[];
  readonly result?: string;
  readonly checks: readonly CheckRecord[];
  /** Set while a check uses time that is not charged yet. */
  readonly checkingSince?: number;
  readonly reviews: readonly ReviewRecord[];
  readonly rework: number;
  /** What a reviewer submitted, or a deep review concluded. */
  readonly findings?: readonly Finding[];
  readonly verdict?: Verdict;
  /** A deep review's saved progress, as JSON. */
  readonly memo?: string;
  /** The workspace's state before the first run, and before a run not yet accounted for. */
  readonly baseline?: string;
  readonly mark?: string;
  readonly changed: readonly string[];
  readonly strayed: readonly string[];
  /** The declared paths of writers that ran beside its latest run. */
  readonly neighbours: readonly string[];
  /** Its own usage and that of its parts. */
  readonly usage: Usage;
  /** The share of `usage` that counts against the budget; `continue` starts it afresh. */
  readonly spent: Usage;
  readonly warned: boolean;
  readonly notesSeen: number;
}

export const isOpen = (task: Task): boolean =>
  !(OUTCOMES as readonly Status[]).includes(task.status);

export const holdsSlot = (task: Task): boolean =>
  task.status === 'running' || task.status === 'checking';

/** A review's parts report to the code that conducts it, not to the parent. */
export const isReviewPart = (task: Task): boolean =>
  task.owner !== undefined && task.purpose.kind !== 'helper';

/** Whether a task that was lent is done again if its help comes to nothing: no gate says otherwise. */
export function keepsOutcome(task: Task): boolean {
  const verdict = task.reviews.at(-1)?.verdict;
  const isRejected = verdict === 'blocked' || verdict === 'incomplete';
  return task.lent === true && task.checks.at(-1)?.passed !== false && !isRejected;
}

export const isCurrentRun = (task: Task, run: number): boolean =>
  task.status === 'running' && task.runs.length === run;

export const fullResult = (task: Task): string =>
  [...task.earlier, task.result ?? ''].filter(Boolean).join('\n\n');

export const modelOf = (task: Task): string | undefined =>
  task.runs.findLast((run) => run.model)?.model;
