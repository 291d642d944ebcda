import { type Actor, keyOf } from '../../contract/vocabulary.ts';
import { dependantsOf, openTasks } from '../board.ts';
import type { Draft } from '../draft.ts';
import { quote, Refusal } from '../refusal.ts';
import { isOpen, isReviewPart, keepsOutcome, type Task } from '../task.ts';
import { lines, listed } from '../text/excerpt.ts';
import { cancelOne, raiseAgain } from './outcome.ts';

/** The task, unless it has ended, and everything that waits for it. */
function withDependants(draft: Draft, task: Task): Task[] {
  const doomed = new Set([task]);
  // A done task's dependants no longer wait for it.
  if (task.status !== 'done' && !keepsOutcome(task)) {
    for (const each of doomed) {
      for (const dependant of dependantsOf(draft.board, each.id)) doomed.add(dependant);
    }
  }
  return [...doomed].filter(isOpen);
}

function targetsOf(draft: Draft, id: string): Task[] {
  if (keyOf(id) === 'all') return openTasks(draft.board).filter((task) => !task.owner);
  const task = draft.task(id);
  const targets = withDependants(draft, task);
  if (targets.length === 0) {
    throw new Refusal('wrong_state', `${quote(task.id)} is ${task.status}; nothing to cancel.`);
  }
  if (isReviewPart(task)) {
    throw new Refusal(
      'not_allowed',
      `${quote(task.id)} is part of a review. Cancel ${quote(task.owner)} instead.`,
    );
  }
  return targets;
}

/** Returns the account of what was cancelled, which is how the parent hears of these outcomes. */
export function cancel(draft: Draft, id: string, by: Actor): string | undefined {
  const targets = targetsOf(draft, id);
  if (targets.length === 0) return undefined;
  const reason = by === 'user' ? 'Cancelled by the user.' : 'Cancelled by Sisyphus.';
  const released = targets.flatMap((task) => cancelOne(draft, task.id, reason));
  const stillOpen = released.filter((helpId) => draft.find(helpId));
  if (by === 'user') for (const helpId of stillOpen) raiseAgain(draft, helpId);
  const { done = [], cancelled = [] } = Object.groupBy(
    targets.map((task) => task.id),
    (each) => draft.task(each).status,
  );
  return lines(
    cancelled.length > 0 &&
      `${by === 'user' ? 'The user cancelled' : 'Cancelled'} ${cancelled.join(', ')}.`,
    done.length > 0 && `No longer helping, and still done: ${listed(done)}.`,
    by === 'parent' && stillOpen.length > 0 && `Still open: ${listed(stillOpen)}.`,
  );
}
