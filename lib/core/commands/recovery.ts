/** What becomes of work that was under way when its host, plugin or parent went away. */

import type { Status } from '../../contract/vocabulary.ts';
import { openTask, openTasks } from '../board.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../letters.ts';
import type { Task } from '../task.ts';
import { lines, listed } from '../text/excerpt.ts';
import { RESUME_AFTER_RESTART } from '../text/to-child.ts';
import { closeCheck, closeRun, fail } from './outcome.ts';
import { endRun } from './runs.ts';

type Loss = 'interrupted' | 'disposed';

const REASONS: Readonly<Record<Loss, string>> = {
  interrupted: 'The host or the plugin stopped while this child was at work.',
  disposed: "The parent's session was closed while this child was at work.",
};

/** A writer is never run again unasked, unless no child ever received its brief. */
function canResume(task: Task, loss: Loss): boolean {
  if (!task.childId || task.purpose.kind === 'reviewer') return true;
  return loss === 'interrupted' && task.access === 'read';
}

/** `until` is when the runs were last known to be alive; time after that is not charged. */
export function cutOff(draft: Draft, loss: Loss, until: number): void {
  const reason = REASONS[loss];
  for (const { id } of openTasks(draft.board)) {
    const task = openTask(draft.board, id);
    if (task?.status === 'checking') closeCheck(draft, id, until);
    if (task?.status !== 'running') continue;
    const run = task.runs.length;
    const asked = task.help?.run === run;
    closeRun(draft, id, asked ? 'asked' : task.findings ? 'completed' : loss, { until });
    if (asked || task.findings) endRun(draft, { id, run }, { kind: loss, reason });
    else if (canResume(task, loss)) {
      if (task.childId) post(draft, id, { text: RESUME_AFTER_RESTART, wake: 'now' });
      draft.emit({ type: 'task_requeued', id, keepsClaim: true });
    } else fail(draft, id, loss, reason);
  }
}

function summary(before: readonly Task[], draft: Draft): string {
  const tasks = before.filter((task) => !task.owner).map(({ id }) => draft.task(id));
  const group = (label: string, ...statuses: Status[]): string | false => {
    const ids = tasks.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
    return ids.length > 0 && `${label}: ${listed(ids)}.`;
  };
  return lines(
    'The host restarted. Do not dispatch these again.',
    group('Going on by themselves', 'queued', 'checking', 'reviewing'),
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
