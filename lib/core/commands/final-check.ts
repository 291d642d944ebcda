/** What came of running a plan's checks once more, on the tree that all its writers have left. */

import { inEnglish, say, type Words } from '../../contract/messages.ts';
import type { FailedCheck, Plan } from '../../contract/records.ts';
import type { Actor, TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { post, topics } from '../inbox.ts';
import { LIMITS } from '../limits.ts';
import { type CheckResult, endingOf } from '../model/check.ts';
import { brokenInEarnest, isTreeBroken } from '../model/labels.ts';
import type { Notice } from '../model/notice.ts';
import { plansInFinalCheck, unattendedPlan } from '../model/plan.ts';
import { statusOf } from '../model/task.ts';
import { envelope } from '../text/envelope.ts';
import { lines, listed } from '../text/excerpt.ts';
import { restateOutcome } from './outcome.ts';
import { settlePlan } from './plans.ts';

export interface FinalFailure {
  readonly command: string;
  /** The tasks whose check it is, in the order in which they ended. */
  readonly tasks: readonly TaskId[];
  /** The writers that changed the tree after the check last passed. */
  readonly later: readonly TaskId[];
  readonly result: CheckResult;
  /** For the project's checks: the tree from before they failed. */
  readonly since?: string;
  /** Only tasks of earlier plans have this check, so it is no fault of this plan. */
  readonly isEarlier?: boolean;
  /** The branch on which the check fails. Undefined if it fails on the user's files. */
  readonly branch?: string;
}

export interface FinalVerdict {
  readonly failures: readonly FinalFailure[];
  /** The tasks whose checks were looked at. */
  readonly judged?: readonly TaskId[];
  readonly hasRun?: boolean;
  /** The user's files were judged, and not only branches. */
  readonly isOfFiles?: boolean;
  /** The id of the user's tree, if every landed task's check now has a verdict for it. */
  readonly tree?: string;
}

const MOST_SHOWN = 3;

function describe({ command, tasks, later, result, since }: FinalFailure): string {
  const output = (ended: Words): string =>
    envelope('check-output', { task: tasks.at(-1), ended: inEnglish(ended) }, result.output ?? '');
  if (tasks.length === 0)
    return lines(
      `The plan's own check does not pass: ${command}`,
      output('error' in result ? `not run: ${result.error}` : result.ending),
    );
  if (since && !('error' in result))
    return lines(
      `The project's tests fail: ${command}`,
      `Suspects: ${listed(later) || "the user's own edits"}.`,
      output(result.ending),
    );
  const passed = `The check of ${listed(tasks)} passed, but`;
  if ('error' in result)
    return lines(`${passed} could not run on the final tree.`, output(`not run: ${result.error}`));
  return lines(
    `${passed} fails on the final tree: ${command}`,
    later.length > 0 ? `Landed after it: ${listed(later)}.` : 'No task landed after it.',
    output(result.ending),
  );
}

/** `line` has the facts without the advice, and also goes into a run's report. */
function report(failures: readonly FinalFailure[]): Pick<Notice, 'text' | 'line'> {
  const hasVerdict = failures.some(({ result }) => !('error' in result));
  const rest = failures.slice(MOST_SHOWN).flatMap(({ tasks }) => tasks);
  const line = lines(
    hasVerdict ? 'The final check failed.' : 'The final check could not run.',
    ...failures
      .slice(0, MOST_SHOWN)
      .map((each) =>
        lines(
          each.branch && envelope('changes', { state: 'on the branch' }, each.branch),
          describe(each),
        ),
      ),
    rest.length > 0 && `Nor did the checks of ${listed(rest)} pass.`,
  );
  const advice = hasVerdict
    ? 'continue the task at fault, or take it back with cancel_work and undo.'
    : 'Run it yourself, or tell the user that the final tree is not checked.';
  return { line, text: lines(line, advice) };
}

const reportOnEarlier = (failures: readonly FinalFailure[]): string =>
  lines(
    ...failures.slice(0, MOST_SHOWN).map(describe),
    `${listed(failures.flatMap(({ tasks }) => tasks))}: earlier work, and no longer proven. Mend that unless it is meant, and tell the user.`,
  );

const recordOf = ({ command, result }: FinalFailure): FailedCheck => ({
  command,
  output: result.output ?? '',
  ...('error' in result
    ? { ...endingOf(say('end.notRun')), error: result.error }
    : endingOf(result.ending)),
});

/** Ends every final check that is due, without a verdict. Call when all work has been cancelled. */
export function stopFinalChecks(draft: Draft): void {
  for (const { id } of plansInFinalCheck(draft.board)) {
    draft.emit({ type: 'plan_checked', plan: id, finalCheck: 'stopped' });
    settlePlan(draft, id);
  }
}

/** Marks the tasks whose checks fail, and clears those whose checks pass again. Returns the failures that are news. */
function relabel(
  draft: Draft,
  plan: Plan,
  { failures, judged = [], tree, isOfFiles }: FinalVerdict,
): FinalFailure[] {
  const before = draft.board.head;
  const failing = new Set(failures.flatMap(({ tasks }) => tasks));
  for (const id of before.broken?.filter((each) => judged.includes(each) && !failing.has(each)) ??
    []) {
    const task = draft.task(id);
    draft.emit({ type: 'check_broken', id, attempt: task.standing, isMended: true });
    if (statusOf(task) === 'failed') draft.emit({ type: 'failure_dismissed', id });
  }
  const verdicts = failures.filter(({ result }) => !('error' in result));
  const inEarnest = new Set(brokenInEarnest(before));
  // The project's checks come last, so that a task which fails both keeps the tree from before.
  const byTask = verdicts
    .toSorted((a, b) => Number(!!a.since) - Number(!!b.since))
    .flatMap((failure) => failure.tasks.map((id) => [id, failure] as const));
  for (const [id, failure] of new Map(byTask)) {
    const isSuperseded = (failure.isEarlier && !inEarnest.has(id)) || undefined;
    const mark = { failure: recordOf(failure), since: failure.since, isSuperseded };
    draft.emit({ type: 'check_broken', id, attempt: draft.task(id).standing, ...mark });
    restateOutcome(draft, id);
  }
  const news = verdicts.filter(({ tasks, command }) =>
    tasks.length > 0
      ? tasks.some((id) => !before.broken?.includes(id))
      : !before.brokenChecks?.includes(command),
  );
  const ownChecks = verdicts.filter(({ tasks, branch }) => tasks.length === 0 && !branch);
  const isStillBroken =
    news.length < verdicts.length || draft.board.head.broken?.some((id) => !judged.includes(id));
  const suspects = [
    ...((isStillBroken && before.suspects) || []),
    ...news.flatMap(({ later, tasks }) => (tasks.length > 0 ? later : (plan.checked ?? []))),
  ];
  draft.emit({
    type: 'tree_judged',
    tree,
    suspects: [...new Set(suspects)].slice(-LIMITS.watched),
    brokenChecks: isOfFiles ? ownChecks.map(({ command }) => command) : (before.brokenChecks ?? []),
  });
  return news;
}

export function endFinalCheck(draft: Draft, { id, movedAt }: Plan, verdict: FinalVerdict): void {
  // If the ledger could not store the result at once, a writer may have changed the tree meanwhile.
  const plan = plansInFinalCheck(draft.board).find(
    (each) => each.id === id && each.movedAt === movedAt,
  );
  if (!plan) return;
  const failures = verdict.failures.filter(({ isEarlier }) => !isEarlier);
  const isOwn = ({ tasks }: FinalFailure): boolean => tasks.length === 0;
  const verdicts = failures.filter(({ result }) => !('error' in result));
  const shown = verdicts.find(isOwn) ?? verdicts[0] ?? failures.find(isOwn) ?? failures[0];
  draft.emit({
    type: 'plan_checked',
    plan: id,
    finalCheck: failures.length > 0 ? 'failed' : 'passed',
    failsOwnCheck: failures.some(isOwn) || undefined,
    failure: shown && recordOf(shown),
  });
  const earlier = relabel(draft, plan, verdict).filter(({ isEarlier }) => isEarlier);
  const notice = { plan: id, topic: topics.finalCheck };
  if (earlier.length > 0) post(draft, undefined, { text: reportOnEarlier(earlier), wake: 'never' });
  if (failures.length > 0) post(draft, undefined, { ...report(failures), ...notice, wake: 'plan' });
  else if (verdict.hasRun && !isTreeBroken(draft.board.head))
    post(draft, undefined, { text: 'The final check passed.', wake: 'never' });
  settlePlan(draft, id);
}

/** Has the landed tasks' checks run again, in a plan that has no task. A failure wakes only an orchestrator that caused it. */
export function recheckTree(
  draft: Draft,
  by: Actor,
  why: Pick<Plan, 'rechecks' | 'base' | 'lastWriter'>,
): void {
  const name = `check:${draft.board.head.revision}`;
  const id = by === 'user' ? unattendedPlan(name) : name;
  draft.emit({
    type: 'plan_opened',
    plan: { id, startedAt: draft.now, failed: [], owesCheck: true, ...why },
  });
}
