import { say } from '../../contract/messages.ts';
import { IMPORTED_PLAN } from '../../core/commands/tasks.ts';
import { LIMITS } from '../../core/limits.ts';
import { traitsOf } from '../../core/model/kinds.ts';
import { isOrder } from '../../core/model/notice.ts';
import { attemptOf, isOpen, statusOf, type Task } from '../../core/model/task.ts';
import { quote, Refusal } from '../../core/refusal.ts';

/** Refuses a task whose child cannot take another order. */
export function requireReachable(task: Task): void {
  const refuse = (problem: string): never => {
    throw new Refusal('wrong_state', `${quote(task.id)} ${problem}`);
  };
  if (statusOf(task) === 'cancelled')
    throw new Refusal('wrong_state', say('no.cancelled', { id: quote(task.id) }), {
      forModel: `${quote(task.id)} was cancelled, and stays so. Dispatch a new task.`,
    });
  if (traitsOf(task).isOwnEdit)
    throw new Refusal('wrong_state', say('no.ownEdit', { id: quote(task.id) }), {
      forModel: `${quote(task.id)} is your own edit. Edit again, or dispatch a new task.`,
    });
  if (traitsOf(task).isGiven)
    refuse('came finished from the user, and has no child. Dispatch a new task.');
  if (task.isLost) refuse('was lost with a damaged row of the ledger. Dispatch a new task.');
  if (traitsOf(task).isReview) {
    refuse('is a review, which stays independent. Continue the reviewed task, or review again.');
  }
  if (traitsOf(task).competes && !isOpen(task))
    refuse(`was one attempt at ${task.owner} and has ended. Name that task instead.`);
  if (task.owner && !isOpen(task)) {
    refuse(`was a helper of ${task.owner} and has ended. Forward again, or dispatch a new task.`);
  }
  if (task.plan === IMPORTED_PLAN && !attemptOf(task).childId) {
    refuse('was imported without a child that could be resumed. Dispatch a new task.');
  }
  // The limit spares a finished task: sending it back is the only way to have its inbox read.
  if (isOpen(task) && task.inbox.filter(isOrder).length >= LIMITS.inbox) {
    refuse(`has ${LIMITS.inbox} unread notices, which is the limit. Wait for it to run.`);
  }
}
