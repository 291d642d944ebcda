/** What an event does to one attempt. */

import type { AttemptEvent, StageEvent } from './events.ts';
import type { Attempt, FileChanges } from './model/attempt.ts';
import { writesInPlace } from './model/in-place.ts';
import type { Stage } from './model/stage.ts';
import { isInQueuedStage, stageOf, type Task } from './model/task.ts';
import type { StageKind } from './stages/table.ts';

const union = (a: readonly string[], b: readonly string[]): string[] => [...new Set([...a, ...b])];

export const newStage = (kind: StageKind, number: number, round: number): Stage => ({
  kind,
  number,
  round,
  evidence: {},
});

function evolveStage(stage: Stage, event: StageEvent, at: number): Stage {
  if (event.type === 'stage_started') return { ...stage, startedAt: at };
  if (event.type === 'stage_requeued') return { ...stage, startedAt: undefined, wasHeld: true };
  if (event.type === 'stage_idled') return { ...stage, idleSince: at };
  if (event.type === 'stage_resumed') {
    const idleMs = (stage.idleMs ?? 0) + at - (stage.idleSince ?? at);
    return { ...stage, idleSince: undefined, idleMs };
  }
  const evidence = { ...stage.evidence, ...event.evidence };
  const end = event.type === 'stage_ended' && {
    endedAt: event.until ?? at,
    outcome: event.outcome,
    cause: event.cause,
  };
  // The cast is safe: `endStage` in flow.ts accepts only outcomes and evidence of the stage's own kind.
  return { ...stage, ...end, evidence } as Stage;
}

const withStage = (attempt: Attempt, event: StageEvent, at: number): Attempt => ({
  ...attempt,
  stages: attempt.stages.map((stage) => (stage.outcome ? stage : evolveStage(stage, event, at))),
});

export const withChange = (attempt: Attempt, change: Partial<FileChanges>): Attempt => ({
  ...attempt,
  change: { ...attempt.change, ...change },
});

export function evolveAttempt(
  task: Task,
  attempt: Attempt,
  event: AttemptEvent,
  at: number,
): Attempt {
  const { change } = attempt;
  switch (event.type) {
    case 'stage_entered':
      return {
        ...attempt,
        claimed: attempt.claimed && !event.releasesClaim,
        stages: [...attempt.stages, newStage(event.kind, stageOf(task).number + 1, event.round)],
      };
    case 'stage_started': {
      const started = withStage(attempt, event, at);
      if (!isInQueuedStage(task)) return started;
      // A run that was cut off has its files listed later, which needs the scopes that ran beside it.
      const neighbours = change.unlistedSince ? change.neighbours : [];
      return withChange({ ...started, claimed: writesInPlace(task) }, { neighbours });
    }
    case 'stage_requeued':
    case 'stage_idled':
    case 'stage_resumed':
    case 'evidence_added':
      return withStage(attempt, event, at);
    case 'stage_ended':
      return { ...withStage(attempt, event, at), report: event.report ?? attempt.report };
    case 'child_bound':
      return { ...attempt, childId: event.childId };
    case 'report_kept':
      return attempt.report
        ? { ...attempt, earlier: [...attempt.earlier, attempt.report], report: undefined }
        : attempt;
    case 'findings_submitted':
      return { ...attempt, findings: event.findings, verdict: event.verdict };
    case 'turn_set':
      return { ...attempt, turn: event.turn };
    case 'budget_warned':
      return { ...attempt, warned: true };
    case 'workspace_marked':
      return withChange(attempt, { base: change.base ?? event.mark, unlistedSince: event.mark });
    case 'change_rebased':
      return withChange(attempt, { base: event.base, tip: event.tip, conflicts: event.conflicts });
    case 'checkout_listed': {
      const { tip, files, strayed, conflicts, forbidden, leftBehind } = event;
      return withChange(attempt, {
        tip,
        files,
        strayed,
        conflicts,
        forbidden,
        leftBehind: leftBehind?.length ? leftBehind : undefined,
        unlistedSince: undefined,
      });
    }
    case 'protection_checked':
      return withChange(attempt, { forbidden: event.forbidden });
    case 'page_read':
      return { ...attempt, pagesAsked: [...(attempt.pagesAsked ?? []), event.page] };
    case 'pages_shown':
      return { ...attempt, pagesRead: attempt.pagesAsked };
    case 'check_broken':
      return {
        ...attempt,
        isBroken: !event.isMended,
        finalFailure: event.failure,
        brokenSince: event.since,
      };
    case 'edit_recorded': {
      const { base, tip, files, forbidden, unnamed } = event;
      return withChange(attempt, { base, tip, files, forbidden, unnamed, inTreeAt: at });
    }
    case 'child_released':
      return { ...attempt, childId: undefined };
    case 'change_landed':
      return withChange(attempt, {
        base: event.base,
        tip: event.tip,
        files: event.files,
        inTreeAt: at,
      });
    case 'writing_allowed':
      return withChange(attempt, { mayHaveWritten: true });
    case 'files_listed':
      return withChange(attempt, {
        tip: event.tip,
        unlistedSince: undefined,
        inTreeAt: event.isInTree ? at : change.inTreeAt,
        files: union(change.files, event.files),
        strayed: union(change.strayed, event.strayed),
      });
  }
}
