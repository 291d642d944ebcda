import { SHOWN } from '../core/limits.ts';
import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { endCheck } from '../core/stages/check.ts';
import { watchStage } from '../core/stages/flow.ts';
import { lines, tail } from '../core/text/excerpt.ts';
import { every } from '../engine/clock.ts';
import type { Job, Work } from '../engine/job.ts';

const WATCH_MS = 250;

/** The end of both streams, so that a flood on one cannot push out the other. */
function endOf(stdout: string, stderr: string): string {
  const errors = tail(stderr, Math.max(SHOWN.checkOutput / 2, SHOWN.checkOutput - stdout.length));
  return lines(tail(stdout, Math.max(1, SHOWN.checkOutput - errors.length)), errors);
}

async function resultOfCheck({ task, parent, settings, signal }: Job): Promise<CheckResult> {
  try {
    const { exitCode, ending, stdout, stderr } = await parent.runCommand(
      task.gates.check ?? '',
      settings.config.checkSeconds,
      signal,
    );
    return { exitCode, ending, output: endOf(stdout, stderr) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export const runCheck: Work = async (job) => {
  const { boards, parent, ref, clock, signal } = job;
  // A task that is out of time fails, which aborts this job and so stops the command.
  const watch = (): void => void boards.report(parent.id, (draft) => watchStage(draft, ref));
  const stopWatching = every(clock, WATCH_MS, watch, { inBackground: true });
  const result = await resultOfCheck(job);
  stopWatching();
  // A check that was cut off proves nothing; it runs again if the task is still checking.
  return signal.aborted ? undefined : (draft) => endCheck(draft, ref, result);
};
