/** Rebuilds a task's attempts and stages from its format-1 events. */

import type { Cause, Verdict } from '../../contract/vocabulary.ts';
import { newStage, withChange } from '../../core/evolve-attempt.ts';
import { type Attempt, newAttempt } from '../../core/model/attempt.ts';
import { STOPPED, type Stage } from '../../core/model/stage.ts';
import type { StageKind } from '../../core/stages/table.ts';
import { addUsage } from '../../core/usage.ts';
import type { OldEvent, OldTask } from './shapes.ts';
import { withUnpriced } from './usage.ts';

type EventOf<Type extends OldEvent['type']> = Extract<OldEvent, { type: Type }>;

const NOT_RUN = 'not run';

const REVIEW_OUTCOMES = {
  blocked: 'blocked',
  incomplete: 'incomplete',
  needs_verification: 'approved',
  mergeable: 'approved',
} as const satisfies Record<Verdict, Stage['outcome']>;

/** Format 1 told why a run ended without a report only by the event that came next. */
const RUN_OUTCOMES: Partial<Record<OldEvent['type'], Stage['outcome']>> = {
  task_requeued: 'cut_off',
  task_waiting: 'answer_undelivered',
};

/** The events that do not move a task on. */
const DETAILS = new Set<OldEvent['type']>([
  'usage_recorded',
  'child_bound',
  'workspace_marked',
  'files_changed',
]);

export class Timeline {
  /** The index of the latest attempt that succeeded. */
  standing: number | undefined;
  /** The index of the attempt that last marked the workspace. */
  marked: number | undefined;
  readonly #row: OldTask;
  readonly #ended: Attempt[] = [];
  #attempt: Attempt;
  #stage: Stage;
  #runs = 0;
  #isFinished = false;

  constructor(row: OldTask, events: readonly OldEvent[]) {
    this.#row = row;
    this.#stage =
      row.purpose.kind === 'deep_review'
        ? { ...newStage('conduct', 1, 1), startedAt: row.createdAt }
        : newStage('work', 1, 1);
    this.#attempt = newAttempt(this.#stage);
    const steps = events.filter(({ type }) => !DETAILS.has(type));
    let taken = 0;
    for (const event of events) {
      if (DETAILS.has(event.type)) this.#addDetail(event);
      else this.#step(event, steps[++taken]);
    }
  }

  get attempts(): Attempt[] {
    return [...this.#ended, this.#attempt];
  }

  #set(change: Partial<Attempt>): void {
    this.#attempt = { ...this.#attempt, ...change };
  }

  #setStage(change: Partial<Stage>): void {
    // The finished task is checked against its schema, which pairs each kind with its outcomes.
    this.#stage = { ...this.#stage, ...change } as Stage;
    this.#set({ stages: this.#attempt.stages.with(-1, this.#stage) });
  }

  #end(at: number, outcome: Stage['outcome'], cause?: Cause, evidence?: Stage['evidence']): void {
    if (this.#stage.outcome) return;
    this.#setStage({ endedAt: at, outcome, cause, ...(evidence && { evidence }) } as Stage);
  }

  /** Does nothing if the task is in such a stage already. */
  #enter(kind: StageKind, at: number, round = this.#stage.round): void {
    if (this.#stage.kind === kind && !this.#stage.outcome) return;
    // A review that gave no verdict ended without an event of its own.
    this.#end(at, this.#stage.kind === 'review' ? 'unfinished' : STOPPED);
    this.#stage = newStage(kind, this.#stage.number + 1, round);
    this.#set({ stages: [...this.#attempt.stages, this.#stage] });
  }

  #start(kind: StageKind, at: number): void {
    this.#enter(kind, at);
    this.#setStage({ startedAt: at });
  }

  #startRun(at: number): void {
    const { model, modelErrors, notes } = this.#row.runs[this.#runs++] ?? {};
    this.#start('work', at);
    this.#setStage({ evidence: { model, modelErrors, notes } });
    // Format 1 did not record whether a writer called a tool that can write.
    if (this.#row.access === 'write')
      this.#attempt = withChange(this.#attempt, { mayHaveWritten: true });
  }

  #endRun({ at, ending, text }: EventOf<'run_ended'>, next: OldEvent | undefined): void {
    if (ending === 'completed' || ending === 'asked') this.#end(at, ending);
    else if (ending === 'cancelled') this.#end(at, STOPPED);
    else this.#end(at, (next && RUN_OUTCOMES[next.type]) ?? 'failed', ending);
    this.#set({ report: text ?? this.#attempt.report });
  }

  #endCheck({ at, record: { passed, ...evidence } }: EventOf<'check_ended'>): void {
    this.#enter('check', at);
    if (evidence.ending === NOT_RUN) this.#end(at, 'not_run', undefined, { ending: NOT_RUN });
    else this.#end(at, passed ? 'passed' : 'failed', undefined, evidence);
  }

  #finish({ at, outcome, cause, restored }: EventOf<'task_finished'>): void {
    const { kind } = this.#stage;
    this.#isFinished = true;
    if (outcome === 'done' && !restored) {
      this.standing = this.#ended.length;
      this.#end(at, kind === 'conduct' ? 'reported' : 'completed');
    } else if (kind === 'review' && cause === 'review_rejected') this.#end(at, 'unfinished');
    else this.#end(at, STOPPED, cause);
  }

  #reopen({ lent }: EventOf<'task_reopened'>): void {
    this.#ended.push(this.#attempt);
    const { earlier = [], report } = (lent && this.#ended[this.standing ?? -1]) || {};
    this.#isFinished = false;
    this.#stage = newStage('work', this.#stage.number + 1, 1);
    this.#attempt = {
      ...newAttempt(this.#stage),
      isHelping: lent,
      childId: this.#attempt.childId,
      earlier: report ? [...earlier, report] : earlier,
    };
  }

  /**
   * Format 1 wrote `check_stopped` at a restart, but also just before a check's result or the
   * task's end. Only the restart is a cut-off.
   */
  #stopCheck(at: number, next: OldEvent | undefined): void {
    if (next?.at === at && (next.type === 'check_ended' || next.type === 'task_finished')) return;
    this.#end(at, 'cut_off');
    this.#enter('check', at);
  }

  #import({ at, task }: EventOf<'task_imported'>): void {
    const { id, status, cause, endedAt = at, childId, earlier, result } = task;
    const outcome = status === 'done' ? 'done' : 'failed';
    this.#set({ childId, earlier, report: result });
    this.#finish({ type: 'task_finished', id, at: endedAt, outcome, cause });
  }

  #step(event: OldEvent, next: OldEvent | undefined): void {
    const { at } = event;
    const { earlier, report } = this.#attempt;
    switch (event.type) {
      case 'run_started':
        this.#startRun(at);
        break;
      case 'run_ended':
        this.#endRun(event, next);
        break;
      case 'task_waiting':
        this.#enter('work', at);
        break;
      case 'task_requeued':
        this.#enter('work', at, this.#stage.round + (event.rework ? 1 : 0));
        break;
      case 'check_started':
        this.#start('check', at);
        break;
      case 'check_stopped':
        this.#stopCheck(at, next);
        break;
      case 'check_ended':
        this.#endCheck(event);
        break;
      case 'review_started':
        this.#start('review', at);
        break;
      case 'review_ended':
        this.#enter('review', at);
        this.#end(at, REVIEW_OUTCOMES[event.record.verdict], undefined, event.record);
        break;
      case 'result_kept':
        if (report && !this.#isFinished)
          this.#set({ earlier: [...earlier, report], report: undefined });
        break;
      case 'task_rebatched':
        this.#set({ isHelping: false });
        break;
      case 'task_finished':
        this.#finish(event);
        break;
      case 'task_reopened':
        this.#reopen(event);
        break;
      case 'task_imported':
        this.#import(event);
        break;
    }
  }

  #addDetail(event: OldEvent): void {
    const { usage, change } = this.#attempt;
    if (event.type === 'usage_recorded')
      this.#set({ usage: addUsage(usage, withUnpriced(event.usage)) });
    if (event.type === 'child_bound') this.#set({ childId: event.childId });
    if (event.type === 'workspace_marked') {
      this.marked = this.#ended.length;
      this.#attempt = withChange(this.#attempt, { base: change.base ?? event.mark });
    }
    if (event.type === 'files_changed') {
      const files = [...new Set([...change.files, ...event.changed])];
      // A run that found a mark left by an earlier attempt made none, and listed from that one.
      const base = change.base ?? this.#ended[this.marked ?? -1]?.change.base;
      this.#attempt = withChange(this.#attempt, { files, base });
    }
  }
}
