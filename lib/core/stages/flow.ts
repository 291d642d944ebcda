/** Takes a task from one stage to the next, as the table says. No kind of stage is special here. */

import { outOfTime } from '../budget.ts';
import { awaitHelp } from '../commands/help.ts';
import { fail, succeed } from '../commands/outcome.ts';
import type { Draft } from '../draft.ts';
import { post } from '../inbox.ts';
import { LIMITS } from '../limits.ts';
import { stagesDue } from '../model/gates.ts';
import { traitsOf } from '../model/kinds.ts';
import type { StageRef } from '../model/stage.ts';
import { sequelOf } from '../model/stage.ts';
import type { Task } from '../model/task.ts';
import { attemptOf, hasOrders, stageOf } from '../model/task.ts';
import { factFrom } from '../text/facts.ts';
import { MERGE_AGAIN } from '../text/to-child.ts';
import { win } from './race.ts';
import type { StageClose } from './record.ts';
import { closeStage, startUnlessQueued } from './record.ts';
import type { EvidenceOf, OutcomeOf, Sequel, StageKind } from './table.ts';
import { ruleOf } from './table.ts';
import { viewOf } from './views.ts';

export interface StageEnd<Kind extends StageKind> extends StageClose {
  readonly kind: Kind;
  readonly outcome: OutcomeOf<Kind>;
  readonly evidence?: EvidenceOf<Kind>;
  /** Why the outcome is no success, in case the task fails or waits over it. */
  readonly reason?: string;
}

type Follow = (draft: Draft, task: Task, reason: string) => void;

function backToWork(
  draft: Draft,
  task: Task,
  more: { round?: number; releasesClaim?: true },
): void {
  const { round } = stageOf(task);
  draft.emit({ type: 'stage_entered', id: task.id, kind: 'work', round, ...more });
}

/** An order that the child has not read sends the task round again: its work is about to change. */
function wentBackForOrders(draft: Draft, task: Task): boolean {
  if (!hasOrders(task) || attemptOf(task).findings) return false;
  draft.emit({ type: 'report_kept', id: task.id });
  backToWork(draft, task, {});
  return true;
}

function learn(draft: Draft, task: Task): void {
  const { workspace } = draft.board.head;
  // A task that is helping was at work on another's request, which its brief does not describe.
  if (!workspace || !draft.rules.lessons || attemptOf(task).isHelping) return;
  const lesson = factFrom(task);
  if (lesson) draft.emit({ type: 'lesson_learned', workspace, lesson });
}

const failOver: Follow = (draft, task, reason) => {
  const stage = stageOf(task);
  fail(draft, task.id, stage.cause ?? ruleOf(stage).rejectsAs ?? 'unknown', reason);
};

const FOLLOW: Readonly<Record<Sequel, Follow>> = {
  next(draft, task) {
    learn(draft, task);
    if (wentBackForOrders(draft, task)) return;
    const { kind, round } = stageOf(task);
    const kinds = stagesDue(task);
    const next = kinds[kinds.indexOf(kind) + 1];
    if (!next) return traitsOf(task).competes ? win(draft, task) : succeed(draft, task.id);
    draft.emit({ type: 'stage_entered', id: task.id, kind: next, round });
    startUnlessQueued(draft, task.id);
  },
  // The stage is entered but not started: after a restart, no time counts until the parent is live.
  again(draft, task) {
    const { kind, round } = stageOf(task);
    draft.emit({ type: 'stage_entered', id: task.id, kind, round });
  },
  wait(draft, task, problem) {
    backToWork(draft, task, { releasesClaim: true });
    awaitHelp(draft, task, problem);
  },
  rework(draft, task, reason) {
    const stage = stageOf(task);
    const reworked = stage.round - 1;
    // An unread order may hold what the child lacked, so it gets a round even when none is left.
    if (reworked >= draft.rules.maxRework && !hasOrders(task))
      return failOver(draft, task, `${reason}, after ${reworked} round(s) of rework.`);
    post(draft, task.id, { text: viewOf(stage).rework?.(task) ?? reason, wake: 'now' });
    backToWork(draft, task, { round: stage.round + 1 });
  },
  resolve(draft, task, reason) {
    const rounds =
      attemptOf(task).stages.filter((stage) => sequelOf(stage) === 'resolve').length - 1;
    if (rounds >= LIMITS.conflicts && !hasOrders(task))
      return failOver(draft, task, `${reason}, after ${rounds} rounds of resolving conflicts.`);
    post(draft, task.id, { text: MERGE_AGAIN, wake: 'now' });
    backToWork(draft, task, {});
  },
  no_verdict(draft, task, reason) {
    if (!wentBackForOrders(draft, task)) failOver(draft, task, reason);
  },
  fail: failOver,
};

/** Records a stage's outcome, and goes on from it. Does nothing if the task has left that stage. */
export function endStage<Kind extends StageKind>(
  draft: Draft,
  ref: StageRef,
  end: StageEnd<Kind>,
): void {
  const task = draft.taskAt(ref);
  if (!task) return;
  const stage = stageOf(task);
  const sequel = stage.kind === end.kind && ruleOf(stage).follows[end.outcome];
  if (!sequel) throw new Error(`A ${stage.kind} stage cannot end as ${String(end.outcome)}.`);
  closeStage(draft, task.id, end);
  FOLLOW[sequel](draft, draft.task(task.id), end.reason ?? '');
}

/** Call while a stage's job runs a command. It fails a task that is out of time. */
export function watchStage(draft: Draft, ref: StageRef): void {
  const task = draft.taskAt(ref);
  const reason = task && outOfTime(draft.board, draft.rules, task, draft.now);
  if (!reason) return;
  fail(draft, ref.id, 'over_budget', `${reason} Its ${stageOf(task).kind} was stopped unfinished.`);
}
