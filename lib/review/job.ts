import { unacceptedSpans } from '../core/model/result.ts';
import { attemptOf, type Task } from '../core/model/task.ts';
import { advanceReview, lastReviewerOf, needsDiff } from '../core/stages/review.ts';
import type { ShownDiff } from '../core/text/to-reviewer.ts';
import type { Job, Work } from '../engine/job.ts';
import type { Repository } from '../git/repository.ts';
import { tracking } from '../in-place/run.ts';
import { memoOf } from './deep/memo.ts';
import { showDiff } from './pages.ts';

/** A writer in place is reviewed on the workspace as it is now, since its check may have changed it. */
export async function markUnderReview(
  repository: Repository,
  task: Task,
): Promise<string | undefined> {
  return task.isolated ? attemptOf(task).change.tip : repository.mark();
}

const diffOf = (job: Job): Promise<ShownDiff | undefined> =>
  tracking(job, async (repository) => {
    const spans = unacceptedSpans(job.task, await markUnderReview(repository, job.task));
    return showDiff(repository.shadow, job.parent.workspace, spans);
  });

/** Asks for a review of the task's work, or passes its verdict on. */
export const requestReview: Work = async (job) => {
  const { task, ref, parent, boards, signal } = job;
  const hasSpans = unacceptedSpans(task).length > 0;
  const isShown = hasSpans && boards.execute(parent.id, (draft) => needsDiff(draft, task));
  const diff = isShown ? await diffOf(job) : undefined;
  if (signal.aborted) return undefined;
  return (draft) => {
    const last = lastReviewerOf(draft, task);
    advanceReview(draft, ref, diff, last && memoOf(last)?.agenda?.unseen);
  };
};
