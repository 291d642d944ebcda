/** The journal's entries. They are stored, so changing a shape takes a ledger migration. */

import type { Coded } from '../contract/messages.ts';
import type {
  Budget,
  FailedCheck,
  Finding,
  FoundTests,
  Help,
  Hold,
  Lesson,
  Note,
  Plan,
  Usage,
  UserMessage,
} from '../contract/records.ts';
import type {
  Cause,
  ChildId,
  Outcome,
  PauseCause,
  TaskId,
  Verdict,
} from '../contract/vocabulary.ts';
import type { Attempt } from './model/attempt.ts';
import type { Owed } from './model/board.ts';
import type { Notice } from './model/notice.ts';
import type { Target, TaskSpec } from './model/spec.ts';
import type { Stage } from './model/stage.ts';
import type { Task } from './model/task.ts';
import type { StageKind } from './stages/table.ts';

export interface Finish {
  readonly outcome: Outcome;
  readonly cause?: Cause;
  readonly reason?: string;
  readonly coded?: Coded;
  /** The latest attempt failed or was cancelled, and the task is done again with its earlier result. */
  readonly restored?: true;
  /** Its change was taken out of the user's tree again. */
  readonly undone?: true;
}

export interface Opening {
  readonly isHelping: boolean;
  /** The attempt begins at the gates, with the work and the report of the one before. */
  readonly onlyJudges?: boolean;
}

/** What `continue` can replace. */
export type Terms = Partial<Pick<TaskSpec, 'gates' | 'model'>>;

/** These concern the stage that the task is in. */
export type StageEvent =
  | { type: 'stage_started' }
  | { type: 'stage_requeued' }
  | { type: 'stage_idled' }
  | { type: 'stage_resumed' }
  | { type: 'evidence_added'; evidence: Stage['evidence'] }
  | {
      type: 'stage_ended';
      outcome: NonNullable<Stage['outcome']>;
      cause?: Cause;
      evidence?: Stage['evidence'];
      report?: string;
      /** When it was last known to be alive, if that was before the event. */
      until?: number;
    };

/** These concern the latest attempt, unless they give the index of another. */
export type AttemptEvent = { attempt?: number } & (
  | StageEvent
  | { type: 'stage_entered'; kind: StageKind; round: number; releasesClaim?: true }
  | { type: 'child_bound'; childId: ChildId }
  | { type: 'report_kept' }
  | { type: 'findings_submitted'; findings: readonly Finding[]; verdict?: Verdict }
  | { type: 'budget_warned' }
  | { type: 'turn_set'; turn: Attempt['turn'] }
  | { type: 'workspace_marked'; mark: string }
  | { type: 'writing_allowed' }
  | { type: 'change_rebased'; base: string; tip: string; conflicts?: readonly string[] }
  | { type: 'protection_checked'; forbidden: readonly string[] }
  | { type: 'page_read'; page: number }
  | { type: 'pages_shown' }
  | {
      type: 'check_broken';
      isMended?: true;
      failure?: FailedCheck;
      since?: string;
      isSuperseded?: true;
    }
  | {
      type: 'edit_recorded';
      base: string;
      tip: string;
      files: readonly string[];
      forbidden: readonly string[];
      unnamed: readonly string[];
      workspace: string;
    }
  | { type: 'child_released' }
  | ({
      type: 'checkout_listed';
      tip: string;
      forbidden?: readonly string[];
      leftBehind?: readonly string[];
    } & Record<'files' | 'strayed' | 'conflicts', readonly string[]>)
  | { type: 'change_landed'; base: string; tip: string; files: readonly string[] }
  | {
      type: 'files_listed';
      files: readonly string[];
      strayed: readonly string[];
      tip: string;
      /** The files changed in the user's tree, not in a checkout. */
      isInTree?: true;
    }
);

export type TaskEvent = { id: TaskId } & (
  | AttemptEvent
  | ({ type: 'attempt_opened'; plan: string } & Opening)
  | { type: 'terms_replaced'; terms: Terms }
  | { type: 'try_adopted'; from: TaskId; adopted: Attempt; notesSeen: number }
  | { type: 'items_begun'; count: number }
  | { type: 'approval_set'; needsApproval?: true }
  | { type: 'task_edited'; spec: TaskSpec }
  | { type: 'failure_dismissed' }
  | { type: 'discard_set'; isDiscarded?: true }
  | { type: 'task_moved'; plan: string }
  | { type: 'hold_set'; hold?: Hold }
  | { type: 'target_set'; target: Target }
  | { type: 'receipt_stored'; receipt: string }
  | ({ type: 'task_finished' } & Finish)
  | { type: 'user_wrote'; message: Omit<UserMessage, 'at'> }
  | { type: 'brief_amended'; text: string }
  | { type: 'usage_recorded'; model: string; usage: Partial<Usage> }
  | { type: 'help_asked'; help: Help }
  | { type: 'help_awaited' }
  | { type: 'help_assigned'; helperId?: TaskId }
  | { type: 'help_answered' }
  | { type: 'help_resolved' }
  | { type: 'files_reverted'; files: readonly string[] }
  | { type: 'notes_seen'; upTo: number }
);

/** `to` names the task whose child reads the notice; without it the parent does. */
export type InboxEvent = { to?: TaskId } & (
  | { type: 'notice_posted'; notice: Notice }
  | { type: 'notice_shortened'; noticeId: string; plan: string }
  | { type: 'notices_offered'; noticeIds: readonly string[]; messageId: string }
  | { type: 'notices_delivered'; noticeIds: readonly string[] }
  | { type: 'notices_withdrawn'; noticeIds: readonly string[] }
);

export type BoardEvent =
  | { type: 'plan_opened'; plan: Plan }
  | { type: 'plan_ended'; plan: string; outcome: NonNullable<Plan['outcome']> }
  | {
      type: 'plan_checked';
      failsOwnCheck?: true;
      failure?: FailedCheck;
      plan: string;
      finalCheck: NonNullable<Plan['finalCheck']>;
    }
  | { type: 'task_added'; spec: TaskSpec; plan: string; awaiting: readonly TaskId[] }
  | { type: 'task_imported'; task: Task }
  | { type: 'tests_found'; found?: FoundTests }
  | {
      type: 'tree_judged';
      tree?: string;
      suspects: readonly TaskId[];
      brokenChecks: readonly string[];
    }
  | { type: 'tree_seen'; isStale?: true }
  | { type: 'breakage_accepted' }
  | { type: 'dispatch_counted'; workspace: string }
  | { type: 'user_returned' }
  | { type: 'parent_muted'; halts?: true }
  | { type: 'queue_paused'; cause: PauseCause }
  | { type: 'queue_resumed' }
  | { type: 'planning_set'; planning?: true }
  | { type: 'budget_raised'; budget: Budget }
  | { type: 'plan_awaited'; plan: string }
  | { type: 'budget_awaited'; isAwaited?: true }
  | { type: 'parent_used'; model: string; usage: Partial<Usage> }
  | { type: 'needs_announced'; needs: readonly string[] }
  | { type: 'calls_remembered'; calls: readonly { key: string; reply: string }[] }
  | { type: 'outputs_owed'; owed: readonly Owed[] }
  | { type: 'note_posted'; note: Note }
  | { type: 'note_delivered'; noteId: number }
  | { type: 'note_deleted'; noteId: number }
  | { type: 'lesson_learned'; workspace: string; lesson: Lesson };

export type Event = TaskEvent | InboxEvent | BoardEvent;

export interface TimedEvent {
  readonly at: number;
  readonly event: Event;
}
