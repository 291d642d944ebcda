/** The review gate. Single and deep review differ only in the part that they ask for a verdict. */

import { say } from '../../contract/messages.ts';
import type { Finding } from '../../contract/records.ts';
import type { Verdict } from '../../contract/vocabulary.ts';
import { fail } from '../commands/outcome.ts';
import { addPart, type Part } from '../commands/tasks.ts';
import type { Draft } from '../draft.ts';
import { needsJob } from '../model/board.ts';
import { unacceptedSpans } from '../model/result.ts';
import { isSourceFile } from '../model/source-files.ts';
import type { StageRef } from '../model/stage.ts';
import { attemptOf, reasonOf, reworksOf, runsOf, type Task } from '../model/task.ts';
import { quote } from '../refusal.ts';
import { listed } from '../text/excerpt.ts';
import {
  amendedBrief,
  PAGES_IN_PACKET,
  type ShownDiff,
  singleReviewPacket,
} from '../text/to-reviewer.ts';
import { endStage, type StageEnd } from './flow.ts';

export const REVIEWER_ROLE = 'oracle';

export function verdictOf(findings: readonly Pick<Finding, 'kind'>[]): Verdict {
  const has = (wanted: Finding['kind']): boolean => findings.some(({ kind }) => kind === wanted);
  if (has('blocking')) return 'blocked';
  if (has('gap')) return 'incomplete';
  return has('verify') ? 'needs_verification' : 'mergeable';
}

function endOn(
  verdict: Verdict,
  task: Task,
  unseen: readonly string[],
): Pick<StageEnd<'review'>, 'outcome' | 'reason'> {
  if (verdict === 'blocked')
    return { outcome: verdict, reason: say('why.review', { rounds: reworksOf(task) }) };
  if (verdict === 'incomplete') return { outcome: verdict, reason: say('why.reviewGaps') };
  const sources = unseen.filter(isSourceFile).map(quote);
  return sources.length > 0
    ? { outcome: 'incomplete', reason: say('why.reviewUnseen', { files: listed(sources) }) }
    : { outcome: 'approved' };
}

interface Mode {
  /** How many parts may be asked in turn, until one finishes. */
  readonly mostAsked: number;
  readonly part: (
    task: Task,
    diff?: ShownDiff,
  ) => Pick<Part, 'kind' | 'prompt' | 'packet' | 'request' | 'diff'>;
}

const SINGLE: Mode = {
  mostAsked: 2,
  part: (task, diff) => ({
    kind: 'reviewer',
    prompt:
      'Review the work below against its brief, then call submit_review. You can run commands, such as its tests, but not write.',
    diff: diff?.paged,
    packet: singleReviewPacket(task, diff),
  }),
};

const DEEP: Mode = {
  // A deep review retries its own reviewers.
  mostAsked: 1,
  part: (task) => ({
    kind: 'deep_review',
    prompt: `Deep review of ${task.id}`,
    request: { requirements: amendedBrief(task) },
  }),
};

const nameOf = (task: Task): string => `review-${runsOf(task).length}`;

/** The parts that were asked to review the task's latest run, oldest first. */
const reviewersOf = (draft: Draft, task: Task): Task[] =>
  task.parts
    .filter((id) => id.startsWith(`${task.id}#${nameOf(task)}-`))
    .map((id) => draft.task(id))
    // One that was stopped because the gates were replaced has not failed, so it is not counted.
    .filter(({ outcome }) => outcome?.status !== 'cancelled');

export const lastReviewerOf = (draft: Draft, task: Task): Task | undefined =>
  reviewersOf(draft, task).at(-1);

/** Whether `advanceReview` is about to start a reviewer that needs the task's diff. */
export const needsDiff = (draft: Draft, task: Task): boolean =>
  task.gates.review !== 'deep' && lastReviewerOf(draft, task)?.outcome?.status !== 'done';

/** The files of which the reviewer has not had every page. */
function unseenBy(reviewer: Task, author: Task): string[] {
  // Git could not give the diff.
  if (!reviewer.diff) return [...new Set(unacceptedSpans(author).flatMap(({ files }) => files))];
  const { pages, opaque } = reviewer.diff;
  const { pagesRead = [] } = attemptOf(reviewer);
  const unread = pages.filter(
    (_, index) => index >= PAGES_IN_PACKET && !pagesRead.includes(index + 1),
  );
  return [...new Set([...unread.flat(), ...opaque])];
}

/**
 * Starts a reviewer, replaces one that failed, or ends the stage on the verdict. `leftOut` are the
 * files that a deep review has not shown to its reviewers.
 */
export function advanceReview(
  draft: Draft,
  ref: StageRef,
  diff: ShownDiff | undefined,
  leftOut: readonly string[] = [],
): void {
  const task = draft.taskAt(ref);
  if (!task || !needsJob(draft.board, task)) return;
  const mode = task.gates.review === 'deep' ? DEEP : SINGLE;
  const reviewers = reviewersOf(draft, task);
  const last = reviewers.at(-1);
  const { status, cause, reason = '' } = last?.outcome ?? {};
  const findings = last && status === 'done' ? attemptOf(last).findings : undefined;
  if (last && findings) {
    const verdict = verdictOf(findings);
    const files = mode === DEEP ? leftOut : unseenBy(last, task);
    const evidence = {
      by: last.id,
      verdict,
      findings,
      unseen: files.length > 0 ? files : undefined,
    };
    endStage(draft, ref, { kind: 'review', ...endOn(verdict, task, files), evidence });
  } else if (last && cause === 'over_budget') fail(draft, task.id, cause, reasonOf(last));
  else if (reviewers.length < mode.mostAsked) {
    const part = mode.part(task, diff);
    addPart(draft, task.id, { ...part, name: nameOf(task), agent: REVIEWER_ROLE, access: 'read' });
  } else {
    const why = `The review did not finish (${cause}), so it is no approval: ${reason}`;
    endStage(draft, ref, { kind: 'review', outcome: 'unfinished', reason: why });
  }
}
