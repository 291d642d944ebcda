/** What a deep review reads from a board, and how it ends. */

import { fail } from '../../core/commands/outcome.ts';
import type { Draft } from '../../core/draft.ts';
import { STOPPED, type StageRef } from '../../core/model/stage.ts';
import { attemptOf, reasonOf, statusOf, type Task } from '../../core/model/task.ts';
import { endStage } from '../../core/stages/flow.ts';
import { closeStage } from '../../core/stages/record.ts';
import type { StoredReport } from '../../store/reports.ts';
import type { PartState } from './progress.ts';

export const partsOf = (draft: Draft, { parts }: Task): PartState[] =>
  parts.map((id) => {
    const part = draft.task(id);
    const { cause, reason } = part.outcome ?? {};
    return { id, status: statusOf(part), cause, reason, findings: attemptOf(part).findings };
  });

export function finishReview(
  draft: Draft,
  ref: StageRef,
  { text, verdict, findings }: StoredReport,
): void {
  draft.emit({ type: 'findings_submitted', id: ref.id, findings, verdict });
  const review = draft.task(ref.id);
  // The task under review must hear that its budget ran out, not that its work was rejected.
  const spent = review.owner && partsOf(draft, review).find(({ cause }) => cause === 'over_budget');
  if (spent) {
    closeStage(draft, ref.id, { outcome: STOPPED, cause: 'over_budget', report: text });
    fail(draft, ref.id, 'over_budget', reasonOf(draft.task(spent.id)));
  } else endStage(draft, ref, { kind: 'conduct', outcome: 'reported', report: text });
}
