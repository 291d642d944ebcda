/** Takes a task from one stage to the next, as the table says. No kind of stage is special here. */

import { inEnglish, say, type Words } from '../../contract/messages.ts';
import { outOfTime } from '../budget.ts';
import { awaitHelp } from '../commands/help.ts';
import { fail, succeed } from '../commands/outcome.ts';
import type { Draft } from '../draft.ts';
import { post, topics } from '../inbox.ts';
import { LIMITS } from '../limits.ts';
import { nextStageOf } from '../model/gates.ts';
import { traitsOf } from '../model/kinds.ts';
import type { StageRef } from '../model/stage.ts';
import {
  attemptOf,
  hasOrders,
  resolvingsOf,
  reworksOf,
  stageOf,
  type Task,
} from '../model/task.ts';
import { turnOf } from '../model/turns.ts';
import { factFrom } from '../text/facts.ts';
import { MERGE_AGAIN } from '../text/to-child.ts';
import { win } from './race.ts';
import { closeStage, loseTurn, type StageClose, startUnlessQueued } from './record.ts';
import { type EvidenceOf, type OutcomeOf, ruleOf, type Sequel, type StageKind } from './table.ts';
import { viewOf } from './views.ts';

export interface StageEnd<Kind extends StageKind> extends StageClose {
  readonly kind: Kind;
  readonly outcome: OutcomeOf<Kind>;
  readonly evidence?: EvidenceOf<Kind>;
  /** Why the outcome is no success, in case the task fails or waits over it. */
  readonly reason?: Words;
}

type Follow = (draft: Draft, task: Task, reason: Words) => void;

function enter(draft: Draft, task: Task, kind: StageKind): void {
  draft.emit({ type: 'stage_entered', id: task.id, kind, round: stageOf(task).round });
  startUnlessQueued(draft, task.id);
}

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
    const next = nextStageOf(task);
    if (!next) return traitsOf(task).competes ? win(draft, task) : succeed(draft, task.id);
    enter(draft, task, next);
  },
  recheck(draft, task) {
    if (!wentBackForOrders(draft, task)) enter(draft, task, 'check');
  },
  // The stage is entered but not started: after a restart, no time counts until the parent is live.
  again(draft, task) {
    const { kind, round } = stageOf(task);
    draft.emit({ type: 'stage_entered', id: task.id, kind, round });
  },
  wait(draft, task, problem) {
    loseTurn(draft, task.id);
    backToWork(draft, task, { releasesClaim: true });
    awaitHelp(draft, task, inEnglish(problem));
  },
  rework(draft, task, reason) {
    const stage = stageOf(task);
    if (!traitsOf(task).hasChild) return failOver(draft, task, reason);
    // An unread order may hold what the child lacked, so it gets a round even when none is left.
    if (reworksOf(task) >= draft.rules.maxRework && !hasOrders(task))
      return failOver(draft, task, reason);
    post(draft, task.id, { text: viewOf(stage).rework?.(task) ?? inEnglish(reason), wake: 'now' });
    backToWork(draft, task, { round: stage.round + 1 });
  },
  resolve(draft, task, reason) {
    if (!traitsOf(task).hasChild) return failOver(draft, task, reason);
    if (resolvingsOf(task) >= LIMITS.conflicts && turnOf(task) !== 'lost' && !hasOrders(task))
      return failOver(draft, task, reason);
    draft.emit({ type: 'report_kept', id: task.id });
    draft.emit({ type: 'turn_set', id: task.id, turn: 'wanted' });
    post(draft, task.id, { text: MERGE_AGAIN, wake: 'now', topic: topics.conflict });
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
  fail(
    draft,
    ref.id,
    'over_budget',
    say('why.gateOutOfTime', { reason, stage: stageOf(task).kind }),
  );
}
