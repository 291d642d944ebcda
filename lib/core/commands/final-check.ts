/** What came of running a plan's checks once more, on the tree that all its writers have left. */

import { MESSAGES } from '../../contract/messages.ts';
import type { FailedCheck, Plan } from '../../contract/records.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { post, topics } from '../inbox.ts';
import { plansInFinalCheck } from '../model/plan.ts';
import type { CheckResult } from '../stages/check.ts';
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
}

const MOST_SHOWN = 3;

function describe({ command, tasks, later, result }: FinalFailure): string {
  const output = (ended: string): string =>
    envelope('check-output', { task: tasks.at(-1), ended }, result.output ?? '');
  if (tasks.length === 0)
    return lines(
      `The plan's own check does not pass: ${command}`,
      output('error' in result ? `not run: ${result.error}` : result.ending),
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

function report(failures: readonly FinalFailure[]): string {
  const hasVerdict = failures.some(({ result }) => !('error' in result));
  const rest = failures.slice(MOST_SHOWN).flatMap(({ tasks }) => tasks);
  return lines(
    hasVerdict ? 'The final check failed.' : 'The final check could not run.',
    ...failures.slice(0, MOST_SHOWN).map(describe),
    rest.length > 0 && `Nor did the checks of ${listed(rest)} pass.`,
    hasVerdict
      ? 'continue the task at fault, or take it back with cancel_work and undo.'
      : 'Run it yourself, or tell the user that the final tree is not checked.',
  );
}

const recordOf = ({ command, result }: FinalFailure): FailedCheck => ({
  command,
  output: result.output ?? '',
  ...('error' in result
    ? { ending: MESSAGES['end.notRun'], error: result.error }
    : { ending: result.ending }),
});

/** No command runs for a plan whose work has all been cancelled. */
export function stopFinalChecks(draft: Draft): void {
  for (const { id } of plansInFinalCheck(draft.board)) {
    draft.emit({ type: 'plan_checked', plan: id, finalCheck: 'stopped' });
    settlePlan(draft, id);
  }
}

export function endFinalCheck(
  draft: Draft,
  { id: planId, movedAt }: Plan,
  failures: readonly FinalFailure[],
): void {
  // If the ledger could not store the result at once, a writer may have changed the tree meanwhile.
  const isCurrent = (plan: Plan): boolean => plan.id === planId && plan.movedAt === movedAt;
  if (!plansInFinalCheck(draft.board).some(isCurrent)) return;
  const isOwn = ({ tasks }: FinalFailure): boolean => tasks.length === 0;
  const verdicts = failures.filter(({ result }) => !('error' in result));
  const shown = verdicts.find(isOwn) ?? verdicts[0] ?? failures.find(isOwn) ?? failures[0];
  draft.emit({
    type: 'plan_checked',
    plan: planId,
    finalCheck: failures.length > 0 ? 'failed' : 'passed',
    failsOwnCheck: failures.some(isOwn) || undefined,
    failure: shown && recordOf(shown),
  });
  const failing = new Set(failures.flatMap(({ tasks }) => tasks));
  const { checked = [] } = draft.findPlan(planId) ?? {};
  const mended = draft.board.head.broken?.filter((id) => checked.includes(id) && !failing.has(id));
  for (const id of mended ?? [])
    draft.emit({ type: 'check_broken', id, attempt: draft.task(id).standing, isMended: true });
  const broken = new Map(verdicts.flatMap((one) => one.tasks.map((id) => [id, recordOf(one)])));
  for (const [id, failure] of broken) {
    draft.emit({ type: 'check_broken', id, attempt: draft.task(id).standing, failure });
    restateOutcome(draft, id);
  }
  if (failures.length > 0)
    post(draft, undefined, {
      text: report(failures),
      wake: 'plan',
      plan: planId,
      topic: topics.finalCheck,
    });
  settlePlan(draft, planId);
}
