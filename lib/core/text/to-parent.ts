/** What the orchestrator is told. Anything a child or provider wrote goes in an envelope. */

import type { Cause, FindingKind, TaskId } from '../../contract/vocabulary.ts';
import { envelope } from '../envelope.ts';
import { LIMITS, SHOWN } from '../limits.ts';
import type { Wait } from '../schedule.ts';
import type { Help, Task } from '../task.ts';
import { head, lines, listed } from './excerpt.ts';
import { findingsEnvelope, resultEnvelope, resultPage } from './results.ts';

const NEXT_STEP: Readonly<Record<Cause, string>> = {
  start_failed: 'continue tries again; if the reason is a setting, tell the user.',
  model_error: 'continue retries with the same child; if the error will recur, tell the user.',
  max_tokens: 'continue with a request for a shorter answer, or split the task.',
  refused: 'continue with a reworded brief, or tell the user.',
  stalled: 'continue resumes the same child.',
  interrupted: 'Its edits may be partial. continue resumes the same child.',
  disposed: 'Its edits may be partial. continue resumes the same child.',
  ambiguous: 'Look at the workspace before relying on it. continue resumes the same child.',
  check_failed: 'continue with new guidance, or replan.',
  review_rejected: 'You decide: continue with a ruling, which the next reviewer sees, or replan.',
  over_budget: "continue grants the task's budget again. Only the user can raise the session's.",
  unknown: 'continue resumes the same child.',
};

export const errorEnvelope = (task: Task, text: string): string =>
  envelope('error', { task: task.id }, head(text, SHOWN.reason));

export function checkEnvelope(task: Task): string | undefined {
  const check = task.checks.at(-1);
  return check && envelope('check-output', { task: task.id, ended: check.ending }, check.output);
}

const WEIGHT: Partial<Record<FindingKind, number>> = { blocking: 3, gap: 2, verify: 1 };

/** Findings of the last review that the parent should weigh. */
function openFindings(task: Task): string | undefined {
  const review = task.reviews.at(-1);
  const findings = review?.findings.filter(({ kind }) => kind !== 'highlight') ?? [];
  if (!review || findings.length === 0) return undefined;
  const shown = findings
    .toSorted((a, b) => (WEIGHT[b.kind] ?? 0) - (WEIGHT[a.kind] ?? 0))
    .slice(0, 10)
    .map((finding) => ({ ...finding, issue: head(finding.issue, 400) }));
  const rest = findings.length - shown.length;
  return lines(
    findingsEnvelope(review.by, shown),
    rest > 0 && `${rest} more in orchestration_status(id: "${review.by}").`,
  );
}

const strayWarning = (task: Task): string | false =>
  task.strayed.length > 0 &&
  envelope('changes', { task: task.id, outside: 'declared writes' }, listed(task.strayed));

export const doneNotice = (task: Task): string =>
  lines(
    resultPage(task, 0, task.verdict ? SHOWN.page : SHOWN.resultToParent),
    strayWarning(task),
    !task.verdict && openFindings(task),
  );

/** The one line for a result that the parent does not need in full. */
export const doneLine = (task: Task): string =>
  lines(
    resultEnvelope(task, '(not shown; orchestration_status has it)'),
    strayWarning(task),
    !task.verdict && openFindings(task),
  );

const ASK_ELSEWHERE = 'Forward the request again, or answer it with continue.';

function nextStep({ purpose, cause }: Task): string {
  if (purpose.kind === 'deep_review') return 'Mend the cause and call deep_review again.';
  // A helper that has ended cannot be continued.
  if (purpose.kind === 'helper') return ASK_ELSEWHERE;
  return NEXT_STEP[cause ?? 'unknown'];
}

export function failureNotice(
  task: Task,
  held: readonly TaskId[],
  openHelp: readonly string[],
): string {
  return lines(
    resultPage(task, 0, SHOWN.resultToParent),
    task.reason && errorEnvelope(task, task.reason),
    task.cause === 'check_failed' && checkEnvelope(task),
    task.cause === 'review_rejected' && openFindings(task),
    strayWarning(task),
    held.length > 0 && `Held behind it: ${listed(held)}. cancel_work on it drops them.`,
    ...openHelp.map((id) => `${id} is still open.`),
    nextStep(task),
  );
}

export const helpEnvelope = (task: Task, help: Help, content = help.content): string =>
  envelope(
    'need_help',
    { id: help.id, intent: help.intent, child: task.childId, task: task.id, agent: task.agent },
    content,
  );

export const helperGone = (helpId: string): string =>
  `${helpId} is still open: its helper was cancelled. ${ASK_ELSEWHERE}`;

export const couldNotHelp = (lent: Task, helpId: string, reason: string): string =>
  lines(
    `${helpId} is still open: ${lent.id} could not answer it, though its own result stands.`,
    errorEnvelope(lent, reason),
    strayWarning(lent),
    ASK_ELSEWHERE,
  );

export const PAUSED_AFTER_FAILURES =
  `${LIMITS.failuresInARow} tasks failed in a row, so the queue is paused. Tell the user why; ` +
  'they resume it with /sisyphus resume or in the Orchestration tab.';

export const budgetSpent = (budget: string): string =>
  `Dispatch has stopped: ${budget} is spent. Tell the user; only they can raise it.`;

export function describeWait(wait: Wait): string {
  switch (wait.kind) {
    case 'held':
      return `held because ${wait.id} failed`;
    case 'after':
      return `after ${listed(wait.ids)}`;
    case 'paused':
      return 'the queue is paused until the user resumes it';
    case 'budget':
      return "the session's budget is spent";
    case 'writer':
      return `${wait.id} writes the same paths first`;
    case 'slots':
      return 'waiting for a slot';
    case 'ready':
      return 'waiting for room under maxChildren';
  }
}
