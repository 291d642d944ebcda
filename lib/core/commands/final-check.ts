/** What came of running a plan's checks once more, on the tree that all its writers have left. */

import type { TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { post } from '../inbox.ts';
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
  const ended = 'error' in result ? `not run: ${result.error}` : result.ending;
  return lines(
    `The check of ${listed(tasks)} passed, but ${'error' in result ? 'could not run' : 'fails'} on the final tree: ${command}`,
    later.length > 0
      ? `Landed after it: ${listed(later)}.`
      : 'No task landed after it; the files changed some other way.',
    envelope('check-output', { task: tasks.at(-1), ended }, result.output ?? ''),
  );
}

export function endFinalCheck(
  draft: Draft,
  planId: string,
  failures: readonly FinalFailure[],
): void {
  draft.emit({
    type: 'plan_checked',
    plan: planId,
    finalCheck: failures.length > 0 ? 'failed' : 'passed',
  });
  for (const id of failures.flatMap(({ tasks, result }) => ('error' in result ? [] : tasks))) {
    draft.emit({ type: 'check_broken', id, attempt: draft.task(id).standing });
    restateOutcome(draft, id);
  }
  if (failures.length > 0) {
    const rest = failures.slice(MOST_SHOWN).flatMap(({ tasks }) => tasks);
    const text = lines(
      'The final check failed.',
      ...failures.slice(0, MOST_SHOWN).map(describe),
      rest.length > 0 && `So did the checks of ${listed(rest)}.`,
      'continue the task at fault, or take it back with cancel_work and undo.',
    );
    post(draft, undefined, { text, wake: 'plan', plan: planId });
  }
  settlePlan(draft, planId);
}
