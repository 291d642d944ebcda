/** What becomes of work that was under way when its host, plugin or parent went away. */

import { type Coded, say } from '../../contract/messages.ts';
import type { Status } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../inbox.ts';
import { openTask, openTasks } from '../model/board.ts';
import { writesInPlace } from '../model/in-place.ts';
import { traitsOf } from '../model/kinds.ts';
import {
  attemptOf,
  hasRun,
  isUnderWay,
  refOf,
  stageOf,
  statusOf,
  type Task,
  timedSince,
} from '../model/task.ts';
import { endStage } from '../stages/flow.ts';
import { endRun, hasConcluded } from '../stages/work.ts';
import { lines, listed } from '../text/excerpt.ts';
import { RESUME_AFTER_RESTART } from '../text/to-child.ts';
import { cancelOne, fail } from './outcome.ts';

type Loss = 'interrupted' | 'disposed';

const REASONS: Readonly<Record<Loss, Coded>> = {
  interrupted: say('why.hostStopped'),
  disposed: say('why.sessionClosed'),
};

/** Whether a run that was cut off resumes by itself. A writer in place does so only if no child got its brief. */
function canResume(task: Task, loss: Loss): boolean {
  if (!attemptOf(task).childId || traitsOf(task).isReview) return true;
  return loss === 'interrupted' && !writesInPlace(task);
}

function cutOffRun(draft: Draft, task: Task, loss: Loss, until: number): void {
  if (hasConcluded(task) || !canResume(task, loss)) {
    endRun(draft, refOf(task), { kind: loss, reason: REASONS[loss] }, until);
    return;
  }
  if (attemptOf(task).childId) post(draft, task.id, { text: RESUME_AFTER_RESTART, wake: 'now' });
  endStage(draft, refOf(task), { kind: 'work', outcome: 'cut_off', cause: loss, until });
}

/** `until` is when the stages were last known to be alive; time after that is not charged. */
export function cutOff(draft: Draft, loss: Loss, until: number): void {
  for (const { id } of openTasks(draft.board)) {
    const task = openTask(draft.board, id);
    if (!task || timedSince(task) === undefined) continue;
    const { kind } = stageOf(task);
    if (kind === 'work') cutOffRun(draft, task, loss, until);
    else endStage(draft, refOf(task), { kind, outcome: 'cut_off', cause: loss, until });
  }
}

function summary(before: readonly Task[], draft: Draft): string {
  const tasks = before.filter((task) => !task.owner).map(({ id }) => draft.task(id));
  const group = (label: string, ...statuses: Status[]): string | false => {
    const ids = tasks.filter((task) => statuses.includes(statusOf(task))).map(({ id }) => id);
    return ids.length > 0 && `${label}: ${listed(ids)}.`;
  };
  return lines(
    'The host restarted. Do not dispatch these again.',
    group('Going on by themselves', 'queued', 'running', 'checking', 'reviewing'),
    group('Still waiting for help', 'waiting'),
    group('Interrupted', 'failed'),
  );
}

/** Takes over a board whose host is gone. However many restarts pass, one summary waits. */
export function recover(draft: Draft, until = draft.board.head.updatedAt): void {
  const before = openTasks(draft.board);
  if (before.length === 0) return;
  cutOff(draft, 'interrupted', until);
  withdraw(draft, undefined, topics.restart);
  post(draft, undefined, { text: summary(before, draft), wake: 'never', topic: topics.restart });
}

/** Ends every task: those that have begun as interrupted, and the others as cancelled. */
export function stopEverything(draft: Draft, reason: string): void {
  draft.emit({ type: 'parent_muted' });
  const begun = openTasks(draft.board).filter(
    (task) => !task.owner && !task.fanOut && (hasRun(task) || isUnderWay(task)),
  );
  for (const { id } of begun) fail(draft, id, 'interrupted', reason);
  for (const { id } of openTasks(draft.board)) cancelOne(draft, id, reason);
}
