/** What the orchestrator is told. Anything a child or provider wrote goes in an envelope. */

import { describeHold } from '../../contract/holds.ts';
import { type Coded, inEnglish } from '../../contract/messages.ts';
import type { Help } from '../../contract/records.ts';
import type { Wait } from '../../contract/views.ts';
import type { Cause, TaskId } from '../../contract/vocabulary.ts';
import { LIMITS, SHOWN } from '../limits.ts';
import { writesInPlace } from '../model/in-place.ts';
import { traitsOf } from '../model/kinds.ts';
import { aftermathOf, gatesStillHold, resultOf } from '../model/result.ts';
import { hasOwnChange } from '../model/spec.ts';
import { STOPPED } from '../model/stage.ts';
import { attemptOf, stageOf, type Task } from '../model/task.ts';
import { viewOf } from '../stages/views.ts';
import { envelope } from './envelope.ts';
import { caveats, leftBehindEnvelope, openFindings, strayWarning } from './evidence.ts';
import { ends, head, lines, listed } from './excerpt.ts';
import { groupNotice, summaryOf } from './group.ts';
import {
  changesLine,
  gateClaims,
  openPointsOf,
  restOf,
  resultEnvelope,
  resultInShort,
} from './results.ts';
import { testsEnvelope } from './tests.ts';

const NEXT_STEP: Readonly<Record<Cause, string>> = {
  start_failed: 'continue tries again; if the reason is a setting, tell the user.',
  model_error: 'continue retries with the same child; if the error will recur, tell the user.',
  max_tokens: 'continue with a request for a shorter answer, or split the task.',
  refused: 'continue with a reworded brief, or tell the user.',
  stalled: 'continue resumes the same child.',
  interrupted: 'continue resumes the same child.',
  disposed: 'continue resumes the same child.',
  ambiguous: 'continue resumes the same child.',
  check_failed: 'continue with new guidance, or replan.',
  review_rejected: 'You decide: continue with a ruling, which the next reviewer sees, or replan.',
  over_budget: "continue grants the task's budget again.",
  looping: 'continue with another way to go about it, or with a stronger model.',
  conflict: 'continue has the same child try again, on the workspace as it is then.',
  unknown: 'continue resumes the same child.',
};

export const errorEnvelope = (task: Task, text: string): string =>
  envelope('error', { task: task.id }, head(text, SHOWN.reason));

/** What the parent would not expect of where the task's files are. */
function whereabouts(task: Task): string {
  const { noLongerIgnored, updatePackages, inPlaceBecause, mergedByCode, branch, commit } =
    aftermathOf(task);
  const changes = (state: string, text: string): string =>
    envelope('changes', { task: task.id, state }, text);
  // A task from an earlier version has no reason.
  const why = inPlaceBecause ? `, because ${inPlaceBecause}` : '';
  return lines(
    writesInPlace(task) && !task.owner && `It worked in place, in the user's files${why}.`,
    commit && changes('committed to', `${branch}, as ${commit.slice(0, 8)}`),
    mergedByCode &&
      changes('in conflict, and merged by code with both sides kept', listed(mergedByCode)),
    leftBehindEnvelope(task),
    noLongerIgnored &&
      changes("the user's, and no longer ignored by git: tell them", listed(noLongerIgnored)),
    updatePackages && changes('the user updates their packages with', updatePackages),
    strayWarning(task),
  );
}

const aboutDone = (task: Task): string =>
  lines(changesLine(task), caveats(task), whereabouts(task), openFindings(task));

export const doneNotice = (task: Task): string =>
  task.fanOut
    ? groupNotice(task)
    : lines(
        resultInShort(task, attemptOf(task).verdict ? SHOWN.page : SHOWN.resultToParent),
        aboutDone(task),
      );

/** For a result that another agent gets in full. An answer to a help request needs no decision at all. */
export function doneLine(task: Task, onlyHelped: boolean): string {
  if (task.fanOut) return resultEnvelope(task, summaryOf(task));
  const result = resultOf(task);
  const points = onlyHelped ? '' : openPointsOf(result);
  const more = points === result ? {} : { rest: 'in orchestration_status' };
  return lines(resultEnvelope(task, points, more), aboutDone(task));
}

const ASK_ELSEWHERE = 'Forward the request again, or answer it with continue.';

/** A helper or a review that has ended cannot be continued. */
function nextStep(task: Task): string {
  if (task.isLost) return 'Dispatch it anew, if it is still wanted.';
  if (task.fanOut) return 'continue on the group retries only its failures.';
  const { isReview, helps } = traitsOf(task);
  if (isReview) return 'Mend the cause and call deep_review again.';
  if (!helps && stageOf(task).outcome === 'not_run')
    return "That is not the child's fault. continue with another check judges its finished change again.";
  return helps ? ASK_ELSEWHERE : NEXT_STEP[task.outcome?.cause ?? 'unknown'];
}

function failedReport(task: Task): string {
  if (task.standing === undefined) return resultInShort(task, SHOWN.resultToParent);
  const { text, next } = ends(attemptOf(task).report ?? '', SHOWN.resultToParent);
  return lines(
    resultEnvelope(task, text),
    next !== undefined && restOf(task, next),
    'Its earlier result is kept; orchestration_status has it.',
  );
}

function fateOfChange(task: Task): string | false {
  if (task.fanOut) return false;
  if (hasOwnChange(task)) return 'Its change has not landed.';
  const { cause = 'unknown' } = task.outcome ?? {};
  const wasCutOff = ['interrupted', 'disposed', 'ambiguous'].includes(cause);
  return writesInPlace(task) && wasCutOff && 'Its edits may be partial.';
}

export function failureNotice(
  task: Task,
  held: readonly TaskId[],
  openHelp: readonly string[],
): string {
  const stage = stageOf(task);
  const { reason } = task.outcome ?? {};
  return lines(
    task.fanOut ? groupNotice(task) : failedReport(task),
    reason && errorEnvelope(task, task.fanOut ? head(reason, SHOWN.openPoints) : reason),
    stage.outcome !== STOPPED && viewOf(stage).evidence?.(task),
    caveats(task),
    whereabouts(task),
    held.length > 0 && `Held behind it: ${listed(held)}. cancel_work on it drops them.`,
    fateOfChange(task),
    ...openHelp.map((id) => `${id} is still open.`),
    nextStep(task),
  );
}

export function failedEditNotice(task: Task): string {
  const stage = stageOf(task);
  const advice = {
    failed: 'Mend the cause without weakening a test, or take it back with cancel_work and undo.',
    strayed: 'Put those files back, or ask the user.',
  };
  return lines(
    `Your own edits, recorded as ${task.id}, have failed. They are still in the user's files.`,
    errorEnvelope(task, task.outcome?.reason ?? ''),
    stage.outcome !== STOPPED && viewOf(stage).evidence?.(task),
    testsEnvelope(task),
    stage.outcome === 'failed' || stage.outcome === 'strayed'
      ? advice[stage.outcome]
      : 'Tell the user that they are not checked.',
  );
}

/** For a task that is done again on its standing result. */
export const gatesLapsed = (task: Task): string | false =>
  gateClaims(task).length > 0 &&
  !gatesStillHold(task) &&
  `${task.id} is now unverified: its files may have changed since its gates passed. ` +
    'continue runs them again.';

export const answerUndelivered = (task: Task, reason: string): string =>
  lines(
    'The answer could not be delivered. It is kept, and continue tries again.',
    errorEnvelope(task, reason),
  );

export const helpEnvelope = (task: Task, help: Help, content = help.content): string =>
  envelope(
    'need_help',
    {
      id: help.id,
      intent: help.intent,
      child: attemptOf(task).childId,
      task: task.id,
      agent: task.agent,
    },
    content,
  );

export const helperGone = (helpId: string): string =>
  `${helpId} is still open: its helper was cancelled. ${ASK_ELSEWHERE}`;

export const couldNotHelp = (helper: Task, helpId: string, reason: string): string =>
  lines(
    `${helpId} is still open: ${helper.id} could not answer it, though its own result stands.`,
    errorEnvelope(helper, reason),
    strayWarning(helper),
    gatesLapsed(helper),
    ASK_ELSEWHERE,
  );

export const PAUSED_AFTER_FAILURES =
  `${LIMITS.failuresInARow} tasks failed in a row, so the queue is paused. Tell the user why; ` +
  'they resume it with /sisyphus resume or in the Orchestration tab.';

export const budgetSpent = (budget: string): string =>
  `Dispatch has stopped: ${budget} is spent. Tell the user; only they can raise it. Open tasks are kept, and go on then.`;

export const BUDGET_IS_BACK = "The session's budget has been raised. Go on with what it stopped.";

export const pausedOverPrice = (problem: string): string =>
  `The queue is paused until the settings change. ${problem} Tell the user.`;

export function describeWait(wait: Wait): string {
  switch (wait.kind) {
    case 'held':
      return `held because ${wait.id} failed`;
    case 'after':
      return `after ${listed(wait.ids)}`;
    case 'approval':
      return "waiting for the user's approval";
    case 'paused':
      return 'the queue is paused until the user resumes it';
    case 'planning':
      return 'no writer starts until plan mode ends';
    case 'budget':
      return "the session's budget is spent";
    case 'settings':
      return 'no task starts until the user mends the settings';
    case 'writer':
      return `${wait.id} writes the same paths first`;
    case 'branch':
    case 'git':
    case 'checked_out':
    case 'room':
      return inEnglish(describeHold(wait));
    case 'slots':
      return 'waiting for a slot';
    case 'ready':
      return 'waiting for room under maxChildren or providerSlots';
  }
}

/** The orchestrator must not take what the user did for its own doing. */
export const asDoneByUser = (account: Coded): string =>
  lines(
    ...account.map(({ code, values = {}, text }) => {
      if (code === 'did.cancel') return `The user cancelled ${values.ids}.`;
      return code === 'did.undo'
        ? `The user undid ${values.id}: its change to ${values.count} file(s) is taken back.`
        : text;
    }),
  );
