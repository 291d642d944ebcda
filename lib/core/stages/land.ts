/** The `land` stage: a change goes from its checkout into the user's tree. */

import { say } from '../../contract/messages.ts';
import type { Draft } from '../draft.ts';
import { traitsOf } from '../model/kinds.ts';
import { branchOf } from '../model/spec.ts';
import type { StageRef } from '../model/stage.ts';
import { hasOrders, resolvingsOf, stageOf } from '../model/task.ts';
import { turnOf } from '../model/turns.ts';
import { listed } from '../text/excerpt.ts';
import { endStage } from './flow.ts';
import type { EvidenceOf } from './table.ts';

/** Ends a `check` or a `land` stage, whichever found that the change cannot be merged. */
export function endInConflict(
  draft: Draft,
  ref: StageRef,
  conflicts: readonly string[],
  wasMerged = false,
): void {
  const task = draft.taskAt(ref);
  if (!task) return;
  endStage(draft, ref, {
    kind: stageOf(task).kind === 'land' ? 'land' : 'check',
    outcome: 'conflicted',
    cause: 'conflict',
    evidence: {
      conflicts,
      mergedByCode: wasMerged ? conflicts : undefined,
      lostRace: turnOf(task) === 'lost' || undefined,
    },
    reason: say(traitsOf(task).hasChild ? 'why.conflict' : 'why.givenConflict', {
      files: listed(conflicts),
      rounds: resolvingsOf(task),
    }),
  });
}

/** Ends the stage if the child has new orders. Returns whether the change may land. */
export function mayLand(draft: Draft, ref: StageRef): boolean {
  const task = draft.taskAt(ref);
  if (!task || !hasOrders(task)) return task !== undefined;
  endStage(draft, ref, { kind: 'land', outcome: 'superseded' });
  return false;
}

interface Landed {
  readonly receipt: string;
  /** The user's tree before and after. */
  readonly base: string;
  readonly tip: string;
  readonly files: readonly string[];
  readonly evidence: EvidenceOf<'land'>;
}

/** The files are in the user's tree. Unless this stores the receipt, they are taken out again. */
export function endLanding(
  draft: Draft,
  ref: StageRef,
  { receipt, evidence, ...change }: Landed,
): void {
  if (!mayLand(draft, ref)) return;
  draft.emit({ type: 'receipt_stored', id: ref.id, receipt });
  draft.emit({ type: 'change_landed', id: ref.id, ...change });
  endStage(draft, ref, { kind: 'land', outcome: 'landed', evidence });
}

export function blockLanding(draft: Draft, ref: StageRef, problem: string): void {
  const branch = branchOf(draft.task(ref.id));
  const reason = branch
    ? say('why.notCommitted', { branch, problem })
    : say('why.notWritten', { problem });
  endStage(draft, ref, { kind: 'land', outcome: 'blocked', reason });
}
