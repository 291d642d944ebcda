import type { Cause, ChildId, Outcome, TaskId, Verdict } from '../contract/vocabulary.ts';
import type { Note, PauseCause } from './board.ts';
import type {
  Budget,
  CheckRecord,
  Finding,
  Help,
  Letter,
  ReviewRecord,
  RunEnding,
  Task,
  TaskSpec,
} from './task.ts';
import type { Usage } from './usage.ts';

/** These shapes are stored: changing one needs a ledger migration. */

export interface Lesson {
  readonly layer: 'fact' | 'heuristic';
  readonly text: string;
  /** The words by which later tasks find it. */
  readonly about: string;
}

export interface Finish {
  readonly outcome: Outcome;
  readonly cause?: Cause;
  readonly reason?: string;
  /** It was the session's budget that stopped the task, not its own. */
  readonly sessionSpent?: true;
  /** A lent task gave no answer, and is done as it was before. */
  readonly restored?: true;
}

export type TaskEvent = { id: TaskId } & (
  | { type: 'task_requeued'; keepsClaim: boolean; rework?: true }
  | { type: 'task_reopened'; batch: string; lent: boolean }
  | { type: 'task_rebatched'; batch: string }
  | { type: 'task_waiting' }
  | { type: 'brief_amended'; text: string }
  | ({ type: 'task_finished' } & Finish)
  | { type: 'run_started' }
  | { type: 'run_ended'; ending: RunEnding; text?: string }
  | { type: 'child_bound'; childId: ChildId }
  | { type: 'model_chosen'; model: string; afterError?: string }
  | { type: 'result_kept' }
  | { type: 'usage_recorded'; model: string; usage: Partial<Usage> }
  | { type: 'budget_warned' }
  | { type: 'help_asked'; help: Help }
  | { type: 'help_assigned'; helperId?: TaskId }
  | { type: 'help_resolved' }
  | { type: 'check_started' }
  | { type: 'check_stopped' }
  | { type: 'check_ended'; record: CheckRecord }
  | { type: 'review_started' }
  | { type: 'review_ended'; record: ReviewRecord }
  | { type: 'findings_submitted'; findings: readonly Finding[] }
  | { type: 'memo_saved'; memo: string }
  | { type: 'report_written'; report: string; verdict: Verdict; findings: readonly Finding[] }
  | { type: 'workspace_marked'; mark: string }
  | { type: 'files_changed'; changed: readonly string[]; strayed: readonly string[] }
  | { type: 'files_reverted'; files: readonly string[] }
  | { type: 'notes_seen'; upTo: number }
);

/** `to` names the task whose child reads the letter; without it the parent does. */
export type LetterEvent = { to?: TaskId } & (
  | { type: 'letter_posted'; letter: Letter }
  | { type: 'letter_shortened'; letterId: string; batch: string }
  | { type: 'letters_offered'; letterIds: readonly string[]; messageId: string }
  | { type: 'letters_delivered'; letterIds: readonly string[] }
  | { type: 'letters_withdrawn'; letterIds: readonly string[] }
);

export type BoardEvent =
  | { type: 'task_added'; spec: TaskSpec; batch: string; awaiting: readonly TaskId[] }
  | { type: 'task_imported'; task: Task }
  | { type: 'dispatch_counted'; workspace: string }
  | { type: 'user_returned' }
  | { type: 'parent_muted' }
  | { type: 'queue_paused'; cause: PauseCause }
  | { type: 'queue_resumed' }
  | { type: 'budget_raised'; budget: Budget }
  | { type: 'note_posted'; note: Note }
  | { type: 'note_delivered'; noteId: number }
  | { type: 'note_deleted'; noteId: number }
  | { type: 'lesson_learned'; workspace: string; lesson: Lesson };

export type Event = TaskEvent | LetterEvent | BoardEvent;

export interface Stamped {
  readonly at: number;
  readonly event: Event;
}
