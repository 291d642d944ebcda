/** Opens a deep review, and takes reviewers' findings. */

import { isDeepStrictEqual } from 'node:util';
import type { DeepReviewRequest, Finding } from '../contract/records.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import type { Draft } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import { openTasks } from '../core/model/board.ts';
import { NO_GATES } from '../core/model/spec.ts';
import { attemptOf, refOf } from '../core/model/task.ts';
import { Refusal } from '../core/refusal.ts';
import { REVIEWER_ROLE } from '../core/stages/review.ts';
import { hasConcluded } from '../core/stages/work.ts';
import { verbatim } from '../core/text/envelope.ts';
import { lines } from '../core/text/excerpt.ts';
import { finishReview, partsOf } from '../review/deep/commands.ts';
import { brokenRules } from '../review/deep/findings.ts';
import { type Memo, memoOf, saveMemo } from '../review/deep/memo.ts';
import { pinRequest, reportKey } from '../review/deep/pin.ts';
import { reportedTo } from '../review/deep/progress.ts';
import type { Target } from '../review/deep/target.ts';
import { pageOfDiff } from '../review/pages.ts';
import { type StoredReport, storedReport } from '../store/reports.ts';
import { requireReviewers } from './admission/models.ts';
import { requireText } from './admission/text.ts';
import { type Call, type Origin, ownStage } from './call.ts';
import { enqueue } from './dispatch.ts';
import { requireRepository } from './workspace.ts';

const MOST_RULES_SHOWN = 12;

function titleOf({ base, head, pr }: DeepReviewRequest): string {
  if (pr) return `Deep review of pull request ${pr}`;
  return `Deep review of ${head ?? 'the working tree'} against ${base ?? 'the default branch'}`;
}

export interface Opened {
  readonly id: TaskId;
  readonly how: 'started' | 'stored' | 'underWay';
}

/** Starts a review, unless the same one is under way, or `stored` already answers it. */
function openReview(
  draft: Draft,
  origin: Origin,
  { request, memo, stored }: { request: DeepReviewRequest; memo: Memo; stored?: StoredReport },
): Opened {
  const same = openTasks(draft.board).find((task) => memoOf(task)?.key === memo.key);
  if (same) return { id: same.id, how: 'underWay' };
  const review = enqueue(draft, origin, {
    kind: 'deep_review',
    agent: REVIEWER_ROLE,
    access: 'read',
    priority: 'normal',
    prompt: titleOf(request),
    request,
    after: [],
    gates: NO_GATES,
  });
  saveMemo(draft, refOf(review), memo);
  if (stored) finishReview(draft, refOf(review), stored);
  return { id: review.id, how: stored ? 'stored' : 'started' };
}

/** `known` is what the caller knows of the target beyond its two ends. */
export async function reviewDeeply(
  call: Call,
  request: DeepReviewRequest,
  known: Target = {},
): Promise<Opened> {
  const { workspace } = call.parent;
  if (request.requirements) requireText('requirements', request.requirements, LIMITS.prompt);
  await requireReviewers(call, 'deep');
  const { shadow } = (await call.repositories.open(workspace)) ?? {};
  if (!shadow) {
    throw new Refusal(
      'bad_argument',
      `${workspace} is not in a git repository. Ask oracle to review the files instead.`,
    );
  }
  const target = { ...(await pinRequest(shadow, request)), ...known };
  const key = reportKey(shadow.root, target, request);
  const stored = request.again ? undefined : storedReport(call.ledger.db, key);
  return call.execute((draft) =>
    openReview(draft, call.origin, { request, stored, memo: { target, key } }),
  );
}

/** Takes a reviewer's findings. A lead's are refused, with every reason, until they keep the rules. */
export function submitFindings(draft: Draft, id: TaskId, findings: readonly Finding[]): void {
  const task = draft.task(id);
  const isLead = task.reviewer?.leads !== undefined;
  const review = isLead && task.owner ? draft.task(task.owner) : undefined;
  const agenda = review && memoOf(review)?.agenda;
  const broken = agenda ? brokenRules(findings, reportedTo(agenda, partsOf(draft, review))) : [];
  if (broken.length > 0) {
    const shown = broken.slice(0, MOST_RULES_SHOWN);
    throw new Refusal(
      'bad_argument',
      lines(...shown, 'Correct that, and submit the whole list again.'),
    );
  }
  // One step may hold several calls. Each list of a lead's is whole; a reviewer's add up.
  const { findings: earlier = [] } = attemptOf(task);
  const isNew = (finding: Finding): boolean =>
    !earlier.some((other) => isDeepStrictEqual(other, finding));
  const all = isLead ? findings : [...earlier, ...findings.filter(isNew)];
  draft.emit({ type: 'findings_submitted', id, findings: all });
}

/** One page of the diff under review, for the reviewer that calls. */
export async function readDiff(call: Call, page: number): Promise<string> {
  const ref = ownStage(call);
  const { diff } = call.execute((draft) => draft.task(ref.id));
  const count = diff?.pages.length ?? 0;
  if (!diff || page > count)
    throw new Refusal('bad_argument', `The diff has ${count} page(s). Ask for one of them.`);
  const { workspace } = call.parent;
  const text = await pageOfDiff(
    (await requireRepository(call, workspace)).shadow,
    workspace,
    diff,
    page,
  );
  call.execute((draft) => {
    const reviewer = draft.taskAt(ref);
    // A page that is asked for in the step that submits the review comes too late to be read.
    if (reviewer && !hasConcluded(reviewer)) draft.emit({ type: 'page_read', id: ref.id, page });
  });
  return lines(`Page ${page} of ${count}:`, verbatim('diff', text));
}
