import { unacceptedSpans } from '../core/model/result.ts';
import { advanceReview, needsDiff } from '../core/stages/review.ts';
import type { Work } from '../engine/job.ts';

/** Asks for a review of the task's work, or passes its verdict on. */
export const requestReview: Work = async ({ task, ref, parent, boards, snapshots, signal }) => {
  const spans = unacceptedSpans(task);
  const isShown = spans.length > 0 && boards.execute(parent.id, (draft) => needsDiff(draft, task));
  const diff = isShown ? await snapshots.diffOf(parent.workspace, spans) : undefined;
  return signal.aborted ? undefined : (draft) => advanceReview(draft, ref, diff);
};
