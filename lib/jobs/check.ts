import { setTimeout as delay } from 'node:timers/promises';
import {
  advanceReview,
  type CheckResult,
  endCheck,
  needsDiff,
  watchCheck,
} from '../core/commands/gates.ts';
import { SHOWN } from '../core/limits.ts';
import { messageOf } from '../core/refusal.ts';
import { lines, tail } from '../core/text/excerpt.ts';
import type { Job } from '../engine/job.ts';

const WATCH_MS = 250;

/** The end of both streams, so that a flood on one cannot push out the other. */
function endOf(stdout: string, stderr: string): string {
  const errors = tail(stderr, Math.max(SHOWN.checkOutput / 2, SHOWN.checkOutput - stdout.length));
  return lines(tail(stdout, Math.max(1, SHOWN.checkOutput - errors.length)), errors);
}

async function runCheck({ task, parent, settings, signal }: Job): Promise<CheckResult> {
  try {
    const { exitCode, ending, stdout, stderr } = await parent.runCommand(
      task.check ?? '',
      settings.config.checkSeconds,
      signal,
    );
    return { record: { passed: exitCode === 0, exitCode, ending, output: endOf(stdout, stderr) } };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** A task that is out of time fails, which aborts this job and so stops the command. */
async function watch({ task, parent, boards, signal }: Job, isOver: () => boolean): Promise<void> {
  while (!isOver() && !signal.aborted) {
    await boards.report(parent.id, (draft) => watchCheck(draft, task.id, task.runs.length));
    await delay(WATCH_MS, undefined, { ref: false });
  }
}

export async function checkJob(job: Job): Promise<void> {
  const { task } = job;
  let isOver = false;
  void watch(job, () => isOver);
  const result = await runCheck(job);
  isOver = true;
  // A check that was cut off proves nothing; it runs again if the task is still checking.
  if (job.signal.aborted) return;
  await job.boards.report(job.parent.id, (draft) =>
    endCheck(draft, task.id, task.runs.length, result),
  );
}

export async function reviewJob(job: Job): Promise<void> {
  const { task, parent, boards } = job;
  const { baseline } = task;
  const diff =
    baseline && boards.execute(parent.id, (draft) => needsDiff(draft, task))
      ? await job.snapshots.diffSince(parent.workspace, baseline, task.changed)
      : undefined;
  if (job.signal.aborted) return;
  await boards.report(parent.id, (draft) => advanceReview(draft, task.id, diff));
}
