/** The way from a child's claim to `done`: the check, then the review. */

import type { Cause, TaskId, Verdict } from '../../contract/vocabulary.ts';
import { openParts } from '../board.ts';
import { outOfTime } from '../budget.ts';
import type { Draft } from '../draft.ts';
import type { Lesson } from '../events.ts';
import { hasOrders, post } from '../letters.ts';
import { type CheckRecord, type Finding, NOT_RUN, type Task } from '../task.ts';
import { checkFact, reviewFact } from '../text/facts.ts';
import {
  amendedBrief,
  checkRework,
  REVIEWER_BRIEF,
  reviewPacket,
  reviewRework,
} from '../text/to-child.ts';
import { addPart } from './dispatch.ts';
import { closeCheck, fail, succeed } from './outcome.ts';

export const REVIEWER_ROLE = 'oracle';

/** A message that the child has not seen sends the task round again: its work is about to change. */
function requeuedForOrders(draft: Draft, id: TaskId): boolean {
  const task = draft.task(id);
  if (!hasOrders(task) || task.findings) return false;
  draft.emit({ type: 'result_kept', id });
  draft.emit({ type: 'task_requeued', id, keepsClaim: true });
  return true;
}

export function enterGates(draft: Draft, id: TaskId): void {
  if (requeuedForOrders(draft, id)) return;
  if (draft.task(id).check) draft.emit({ type: 'check_started', id });
  else passCheck(draft, id);
}

function passCheck(draft: Draft, id: TaskId): void {
  if (requeuedForOrders(draft, id)) return;
  if (draft.task(id).review === 'none') succeed(draft, id);
  else draft.emit({ type: 'review_started', id });
}

function reworkOrFail(draft: Draft, task: Task, text: string, cause: Cause, why: string): void {
  // New guidance that the child has not seen yet is worth a round of its own.
  if (task.rework >= draft.rules.maxRework && !hasOrders(task)) {
    fail(draft, task.id, cause, `${why}, after ${task.rework} round(s) of rework.`);
    return;
  }
  post(draft, task.id, { text, wake: 'now' });
  draft.emit({ type: 'task_requeued', id: task.id, keepsClaim: true, rework: true });
}

/** A gate that gave no verdict must not keep the child from a message that it was promised. */
function failUnlessSteered(draft: Draft, id: TaskId, cause: Cause, why: string): void {
  if (!requeuedForOrders(draft, id)) fail(draft, id, cause, why);
}

function learn(draft: Draft, task: Task, lesson: Lesson | undefined): void {
  const { workspace } = draft.board.head;
  // A lent task was at work on another's request, which its brief does not describe.
  if (lesson && workspace && draft.rules.lessons && !task.lent) {
    draft.emit({ type: 'lesson_learned', workspace, lesson });
  }
}

export type CheckResult =
  | { readonly record: CheckRecord }
  /** The command never ran, which no rework can mend. */
  | { readonly error: string };

const isCurrentCheck = ({ status, runs }: Task, run: number): boolean =>
  status === 'checking' && runs.length === run;

/** Call while a check runs. It ends one that is out of time, and times one that a restart reran. */
export function watchCheck(draft: Draft, id: TaskId, run: number): void {
  const task = draft.task(id);
  if (!isCurrentCheck(task, run)) return;
  if (task.checkingSince === undefined) draft.emit({ type: 'check_started', id });
  const reason = outOfTime(draft.board, draft.rules, task, draft.now);
  if (reason) fail(draft, id, 'over_budget', `${reason} Its check was stopped unfinished.`);
}

export function endCheck(draft: Draft, id: TaskId, run: number, result: CheckResult): void {
  if (!isCurrentCheck(draft.task(id), run)) return;
  closeCheck(draft, id);
  if ('error' in result) {
    const record = { passed: false, ending: NOT_RUN, exitCode: null, output: '' };
    draft.emit({ type: 'check_ended', id, record });
    failUnlessSteered(draft, id, 'check_failed', `The check could not run: ${result.error}`);
    return;
  }
  draft.emit({ type: 'check_ended', id, record: result.record });
  const task = draft.task(id);
  if (result.record.passed) {
    learn(draft, task, checkFact(task));
    passCheck(draft, id);
  } else {
    const why = `The check \`${task.check}\` ended with ${result.record.ending}`;
    reworkOrFail(draft, task, checkRework(task), 'check_failed', why);
  }
}

export function verdictOf(findings: readonly Pick<Finding, 'kind'>[]): Verdict {
  const has = (wanted: Finding['kind']): boolean => findings.some(({ kind }) => kind === wanted);
  if (has('blocking')) return 'blocked';
  if (has('gap')) return 'incomplete';
  return has('verify') ? 'needs_verification' : 'mergeable';
}

/** Whether the task is in review and none of its parts is at work, so that code must move it on. */
export const needsConducting = (draft: Pick<Draft, 'board'>, task: Task): boolean =>
  task.status === 'reviewing' && openParts(draft.board, task).length === 0;

/** The reviewers of the task's latest run, oldest first. */
function reviewersOf(draft: Draft, task: Task): Task[] {
  const stem = `${task.id}#review-${task.runs.length}-`;
  return task.parts.filter((id) => id.startsWith(stem)).map((id) => draft.task(id));
}

function addReviewer(draft: Draft, task: Task, diff: string | undefined): void {
  const common = {
    name: `review-${task.runs.length}`,
    agent: REVIEWER_ROLE,
    access: 'read',
  } as const;
  if (task.review === 'deep') {
    const purpose = { kind: 'deep_review', request: { requirements: amendedBrief(task) } } as const;
    addPart(draft, task.id, { ...common, purpose, prompt: `Deep review of ${task.id}` });
    return;
  }
  const packet = reviewPacket(task, diff);
  addPart(draft, task.id, {
    ...common,
    purpose: { kind: 'reviewer' },
    prompt: REVIEWER_BRIEF,
    packet,
  });
}

function judge(draft: Draft, task: Task, reviewer: Task, findings: readonly Finding[]): void {
  const { id } = task;
  const verdict = reviewer.verdict ?? verdictOf(findings);
  draft.emit({ type: 'review_ended', id, record: { by: reviewer.id, verdict, findings } });
  if (verdict === 'blocked') {
    const blockers = findings.filter(({ kind }) => kind === 'blocking');
    const text = reviewRework(reviewer.id, blockers);
    reworkOrFail(draft, task, text, 'review_rejected', 'The review still blocks the work');
  } else if (verdict === 'incomplete') {
    failUnlessSteered(draft, id, 'review_rejected', 'The review left gaps, so it is no approval.');
  } else {
    learn(draft, task, reviewFact(draft.task(id)));
    if (!requeuedForOrders(draft, id)) succeed(draft, id);
  }
}

/** Whether `advanceReview` is about to start a reviewer that needs the task's diff. */
export const needsDiff = (draft: Draft, task: Task): boolean =>
  task.review === 'single' && reviewersOf(draft, task).at(-1)?.status !== 'done';

/** Starts a reviewer, replaces one that failed once, or acts on the verdict. */
export function advanceReview(draft: Draft, id: TaskId, diff: string | undefined): void {
  const task = draft.task(id);
  if (!needsConducting(draft, task)) return;
  const reviewers = reviewersOf(draft, task);
  const last = reviewers.at(-1);
  // A deep review retries its own reviewers.
  const attempts = task.review === 'deep' ? 1 : 2;
  if (last?.status === 'done' && last.findings) judge(draft, task, last, last.findings);
  else if (last?.cause === 'over_budget') fail(draft, id, 'over_budget', last.reason ?? '');
  else if (reviewers.length < attempts) addReviewer(draft, task, diff);
  else {
    const why = `The review did not finish (${last?.cause}), so it is no approval: ${last?.reason}`;
    failUnlessSteered(draft, id, 'review_rejected', why);
  }
}

export function submitReview(draft: Draft, id: TaskId, findings: readonly Finding[]): void {
  draft.emit({ type: 'findings_submitted', id, findings });
}
