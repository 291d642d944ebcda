import type { Draft } from '../draft.ts';
import { needsJob } from '../model/board.ts';
import type { StageRef } from '../model/stage.ts';
import { lines } from '../text/excerpt.ts';
import { type Member, resultsOf, summarise } from '../text/group.ts';
import { endStage } from './flow.ts';

/** Ends a group whose tasks have all ended. It fails if any of them has. */
export function endGroup(draft: Draft, ref: StageRef, members: readonly Member[]): void {
  const group = draft.taskAt(ref);
  if (!group || !needsJob(draft.board, group)) return;
  const summary = summarise(members);
  const common = {
    kind: 'gather',
    evidence: { summary },
    report: lines(summary, resultsOf(members)),
  } as const;
  const first = members.find(({ status }) => status === 'failed');
  if (!first) endStage(draft, ref, { ...common, outcome: 'gathered' });
  else
    endStage(draft, ref, {
      ...common,
      outcome: 'failed',
      cause: first.cause,
      reason: `${first.id}: ${first.reason}`,
    });
}
