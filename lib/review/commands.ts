/** What a deep review does to a board, apart from adding its reviewers. */

import { isDeepStrictEqual } from 'node:util';
import type { TaskId } from '../contract/vocabulary.ts';
import { openTasks } from '../core/board.ts';
import { dispatch, type Origin } from '../core/commands/dispatch.ts';
import { REVIEWER_ROLE, submitReview } from '../core/commands/gates.ts';
import { fail, succeed } from '../core/commands/outcome.ts';
import type { Draft } from '../core/draft.ts';
import { Refusal } from '../core/refusal.ts';
import type { DeepReviewRequest, Finding, Task } from '../core/task.ts';
import { lines } from '../core/text/excerpt.ts';
import { brokenRules } from './findings.ts';
import { type Memo, memoOf, reportedTo } from './progress.ts';
import type { Report } from './report.ts';

const MOST_RULES_SHOWN = 12;

export const partsOf = (draft: Draft, { parts }: Task): Task[] => parts.map((id) => draft.task(id));

export function saveMemo(draft: Draft, id: TaskId, memo: Memo): void {
  draft.emit({ type: 'memo_saved', id, memo: JSON.stringify(memo) });
}

export function finishReview(draft: Draft, id: TaskId, { text, verdict, findings }: Report): void {
  draft.emit({ type: 'report_written', id, report: text, verdict, findings });
  const review = draft.task(id);
  // A gate's task must hear that its budget ran out, not that its work was rejected.
  const spent = review.owner && partsOf(draft, review).find(({ cause }) => cause === 'over_budget');
  if (spent) fail(draft, id, 'over_budget', spent.reason ?? '');
  else succeed(draft, id);
}

function titleOf({ base, head, pr }: DeepReviewRequest): string {
  if (pr) return `Deep review of pull request ${pr}`;
  return `Deep review of ${head ?? 'the working tree'} against ${base ?? 'the default branch'}`;
}

export type Opened = 'started' | 'stored' | 'underWay';

/** Starts a review, unless the same one is under way, or `stored` already answers it. */
export function openReview(
  draft: Draft,
  origin: Origin,
  { request, memo, stored }: { request: DeepReviewRequest; memo: Memo; stored?: Report },
): { id: TaskId; how: Opened } {
  const same = openTasks(draft.board).find((task) => memoOf(task)?.key === memo.key);
  if (same) return { id: same.id, how: 'underWay' };
  const { id } = dispatch(draft, origin, {
    agent: REVIEWER_ROLE,
    access: 'read',
    prompt: titleOf(request),
    priority: 'normal',
    purpose: { kind: 'deep_review', request },
    after: [],
    review: 'none',
  });
  saveMemo(draft, id, memo);
  if (stored) finishReview(draft, id, stored);
  return { id, how: stored ? 'stored' : 'started' };
}

/** Takes a reviewer's findings. A lead's are refused, with every reason, until they keep the rules. */
export function submitFindings(draft: Draft, id: TaskId, findings: readonly Finding[]): void {
  const { purpose, owner, findings: earlier = [] } = draft.task(id);
  const isLead = purpose.kind === 'reviewer' && purpose.leads !== undefined;
  const review = isLead && owner ? draft.task(owner) : undefined;
  const plan = review && memoOf(review)?.plan;
  const broken = plan ? brokenRules(findings, reportedTo(plan, partsOf(draft, review))) : [];
  if (broken.length > 0) {
    const shown = broken.slice(0, MOST_RULES_SHOWN);
    throw new Refusal(
      'bad_argument',
      lines(...shown, 'Correct that, and submit the whole list again.'),
    );
  }
  // One step may hold several calls. Each list of a lead's is whole; a reviewer's add up.
  const isNew = (finding: Finding): boolean =>
    !earlier.some((other) => isDeepStrictEqual(other, finding));
  submitReview(draft, id, isLead ? findings : [...earlier, ...findings.filter(isNew)]);
}
