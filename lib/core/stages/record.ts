/** Opens and closes a task's stages. What follows from an outcome is decided in flow.ts. */

import type { Cause, TaskId } from '../../contract/vocabulary.ts';
import { charge } from '../commands/usage.ts';
import type { Draft } from '../draft.ts';
import { lineage, openTasks } from '../model/board.ts';
import { takesPartInQueue } from '../model/isolation.ts';
import { isKind, type Stage, type StageOf, type StageRef } from '../model/stage.ts';
import {
  attemptOf,
  isInQueuedStage,
  secondsUncharged,
  stageOf,
  timedSince,
} from '../model/task.ts';
import { aheadInTurn, turnOf } from '../model/turns.ts';
import type { EvidenceOf, StageKind } from './table.ts';

export interface StageClose {
  readonly outcome: NonNullable<Stage['outcome']>;
  readonly cause?: Cause;
  readonly evidence?: Stage['evidence'];
  /** What the stage wrote as the attempt's report. */
  readonly report?: string;
  /** When it was last known to be alive, if not now. Time after that is not charged. */
  readonly until?: number;
}

export function startUnlessQueued(draft: Draft, id: TaskId): void {
  const task = draft.task(id);
  if (stageOf(task).startedAt !== undefined || isInQueuedStage(task)) return;
  // A change that is in the merge queue already keeps its place.
  const hasJoined = ['check', 'prove', 'land'].includes(attemptOf(task).stages.at(-2)?.kind ?? '');
  const mustWait =
    !hasJoined && takesPartInQueue(task) && aheadInTurn(openTasks(draft.board), task);
  draft.emit({ type: mustWait ? 'stage_requeued' : 'stage_started', id });
}

/** Ends the task's stage, unless it has ended, and charges its time. */
export function closeStage(
  draft: Draft,
  id: TaskId,
  { outcome, cause, evidence, report, until }: StageClose,
): void {
  const task = draft.task(id);
  if (stageOf(task).outcome) return;
  draft.emit({ type: 'stage_ended', id, outcome, cause, evidence, report, until });
  if (timedSince(task) !== undefined)
    charge(draft, id, { seconds: secondsUncharged(task, until ?? draft.now) });
}

export function setIdle(draft: Draft, ref: StageRef, isIdle: boolean): void {
  if (draft.taskAt(ref)) draft.emit({ type: isIdle ? 'stage_idled' : 'stage_resumed', id: ref.id });
}

export function addEvidence<Kind extends StageKind>(
  draft: Draft,
  ref: StageRef,
  kind: Kind,
  added: (known: EvidenceOf<Kind>) => EvidenceOf<Kind>,
): void {
  const task = draft.taskAt(ref);
  const stage = task && stageOf(task);
  if (!stage || !isKind(stage, kind)) return;
  const known: StageOf<Kind> = stage;
  draft.emit({ type: 'evidence_added', id: ref.id, evidence: added(known.evidence) });
}

/**
 * Gives up the turn to resolve a conflict, for the task and its owners. Call when a child stalls or
 * waits for help.
 */
export function loseTurn(draft: Draft, id: TaskId): void {
  for (const task of lineage(draft.board, draft.task(id)))
    if (turnOf(task) === 'held') draft.emit({ type: 'turn_set', id: task.id, turn: 'lost' });
}
