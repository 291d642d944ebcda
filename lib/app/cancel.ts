import { type Coded, coded, say, type Words } from '../contract/messages.ts';
import { type Actor, keyOf, type TaskId } from '../contract/vocabulary.ts';
import { stopFinalChecks } from '../core/commands/final-check.ts';
import { dismissFailure, named } from '../core/commands/groups.ts';
import { raiseAgain } from '../core/commands/help.ts';
import { cancelOne } from '../core/commands/outcome.ts';
import type { Draft } from '../core/draft.ts';
import { isRejected } from '../core/model/attempt.ts';
import { dependantsOf, openParts, openTasks } from '../core/model/board.ts';
import { traitsOf } from '../core/model/kinds.ts';
import { plansInFinalCheck } from '../core/model/plan.ts';
import { unacceptedAttempts } from '../core/model/result.ts';
import { attemptOf, isOpen, statusOf, type Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { listed } from '../core/text/excerpt.ts';
import { gatesLapsed } from '../core/text/to-parent.ts';

/** True if the task is done, or will be again, and has left nothing in the tree that one of its gates rejected. */
function canBeBuiltOn(task: Task): boolean {
  if (!isOpen(task)) return statusOf(task) === 'done';
  return (
    task.standing !== undefined && (task.isolated || !unacceptedAttempts(task).some(isRejected))
  );
}

/** The task, unless it has ended, and everything that waits for it. */
function withDependants(draft: Draft, task: Task): Task[] {
  const doomed = new Set([task]);
  if (!canBeBuiltOn(task)) {
    for (const each of doomed) {
      for (const dependant of dependantsOf(draft.board, each.id)) doomed.add(dependant);
      const members = each.fanOut ? openParts(draft.board, each) : [];
      for (const member of members) if (!canBeBuiltOn(member)) doomed.add(member);
    }
  }
  return [...doomed].filter(isOpen);
}

function targetsOf(draft: Draft, id: string): Task[] {
  if (keyOf(id) === 'all') return openTasks(draft.board).filter((task) => !task.owner);
  const task = named(draft, id);
  const targets = withDependants(draft, task);
  const dismisses = statusOf(task) === 'failed' && !task.isDismissed && !task.owner;
  if (dismisses) dismissFailure(draft, task);
  if (targets.length === 0 && !dismisses) {
    throw new Refusal('wrong_state', `${quote(task.id)} is ${statusOf(task)}; nothing to cancel.`);
  }
  if (task.owner && traitsOf(task).isReview) {
    throw new Refusal(
      'not_allowed',
      `${quote(task.id)} is part of a review. Cancel ${quote(task.owner)} instead.`,
    );
  }
  return targets;
}

function fateOf(task: Task): 'cancelled' | 'helped' | 'restored' {
  if (statusOf(task) === 'cancelled') return 'cancelled';
  return attemptOf(task).isHelping ? 'helped' : 'restored';
}

/** Returns the account of what was cancelled, which is how the parent hears of these outcomes. */
export function cancel(draft: Draft, id: string, by: Actor): Coded | undefined {
  const targets = targetsOf(draft, id);
  const isAll = keyOf(id) === 'all';
  const stopsCheck = isAll && plansInFinalCheck(draft.board).length > 0;
  if (targets.length === 0 && !stopsCheck)
    return isAll
      ? undefined
      : coded(`${draft.task(id).id} stays failed, and counts as dealt with.`);
  const reason = say(by === 'user' ? 'why.cancelledByUser' : 'why.cancelledByParent');
  const released = targets.flatMap((task) => cancelOne(draft, task.id, reason));
  if (isAll) stopFinalChecks(draft);
  const stillOpen = released.filter((helpId) => draft.find(helpId));
  if (by === 'user') for (const helpId of stillOpen) raiseAgain(draft, helpId);
  const groups = new Set<TaskId | undefined>(targets.map((task) => task.id));
  const ended = targets
    .filter(({ group }) => !groups.has(group))
    .map((task) => draft.task(task.id));
  const { cancelled = [], helped = [], restored = [] } = Object.groupBy(ended, fateOf);
  const idsOf = (tasks: readonly Task[]): TaskId[] => tasks.map((task) => task.id);
  const lapseOf = (task: Task): Words | false =>
    gatesLapsed(task) && (by === 'user' ? say('did.lapse', task) : gatesLapsed(task));
  return coded(
    cancelled.length > 0 && say('did.cancel', { ids: idsOf(cancelled).join(', ') }),
    helped.length > 0 && say('did.release', { ids: listed(idsOf(helped)) }),
    restored.length > 0 && say('did.restore', { ids: listed(idsOf(restored)) }),
    ...[...helped, ...restored].map(lapseOf),
    stopsCheck && say('did.stopCheck'),
    by === 'parent' && stillOpen.length > 0 && `Still open: ${listed(stillOpen)}.`,
  );
}
