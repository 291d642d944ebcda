/** What holds for every state that is stored. A command that would break one is not committed. */

import type { Change } from './draft.ts';
import type { Attempt } from './model/attempt.ts';
import { type Board, openParts, openTask } from './model/board.ts';
import { hasPassed, sinceWork, stagesDue } from './model/gates.ts';
import { writesInPlace } from './model/in-place.ts';
import { resultAttemptOf } from './model/result.ts';
import { attemptOf, isOpen, isUnderWay, stageOf, type Task } from './model/task.ts';
import { ruleOf, type StageKind } from './stages/table.ts';

/** A gate that is added in a later version was never due for work that is done already. */
const passedItsGates = (attempt: Attempt, kinds: readonly StageKind[]): boolean =>
  kinds.every((kind) => !ruleOf({ kind }).rejectsAs || hasPassed(attempt, kind));

const OF_A_TASK: Readonly<Record<string, (task: Task) => boolean>> = {
  'an open task is in exactly one stage, and a finished task in none': (task) =>
    task.attempts.every(({ stages }) =>
      stages.every(
        (stage) => (stage.outcome === undefined) === (isOpen(task) && stage === stageOf(task)),
      ),
    ),
  'a done task has a standing attempt': ({ outcome, standing }) =>
    outcome?.status !== 'done' || standing !== undefined,
  'the standing attempt passed every gate after its last run': (task) => {
    if (task.standing === undefined) return true;
    const attempt = task.attempts[task.standing];
    return (
      attempt !== undefined &&
      passedItsGates(
        attempt,
        stagesDue(task, attempt).filter((kind) => sinceWork(attempt, kind)),
      )
    );
  },
  'a task has a cause if, and only if, it failed': ({ outcome }) =>
    (outcome?.status === 'failed') === (outcome?.cause !== undefined),
  'a finished task holds no claim and no help request': (task) =>
    isOpen(task) || !(attemptOf(task).claimed || task.help),
  'only a writer in place holds a claim': (task) => !attemptOf(task).claimed || writesInPlace(task),
  'a task that waits for help is not under way': (task) =>
    !(task.help?.isAwaited && isUnderWay(task)),
};

const ON_A_BOARD: Readonly<Record<string, (task: Task, board: Board) => boolean>> = {
  "an open task's plan is open": (task, { plans }) => !isOpen(task) || plans.has(task.plan),
  "an open part's owner is open": (task, board) =>
    !isOpen(task) || !task.owner || openTask(board, task.owner) !== undefined,
  // A group's task can still help another, or be sent back after the group was cancelled.
  'a finished task has no open part': (task, board) =>
    isOpen(task) || !!task.fanOut || openParts(board, task).length === 0,
};

const TASK_RULES = Object.entries(OF_A_TASK);
const ALL_RULES = Object.entries({ ...OF_A_TASK, ...ON_A_BOARD });

/** The first invariant that a task breaks on its own, as a stored row may. */
export const brokenInvariant = (task: Task): string | undefined =>
  TASK_RULES.find(([, holds]) => !holds(task))?.[0];

/** Looks only at what the change touched, so its cost does not grow with the board. */
export function requireInvariants({ after, tasks, events }: Change): void {
  const succeeded = new Set(
    events.flatMap(({ event }) =>
      event.type === 'task_finished' && event.outcome === 'done' && !event.restored ? event.id : [],
    ),
  );
  for (const task of tasks) {
    const skipsGate =
      succeeded.has(task.id) &&
      !passedItsGates(resultAttemptOf(task), stagesDue(task, resultAttemptOf(task)));
    const broken = skipsGate
      ? 'a task is done only once it has passed every gate that is due'
      : ALL_RULES.find(([, holds]) => !holds(task, after))?.[0];
    if (broken) {
      throw new Error(
        `The change to task ${task.id} was not stored, since it breaks the rule that ${broken}. ` +
          'This is a fault in dsh-sisyphus; please report it.',
      );
    }
  }
}
