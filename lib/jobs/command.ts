/** Runs a task's shell commands. */

import { SHOWN } from '../core/limits.ts';
import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import { watchStage } from '../core/stages/flow.ts';
import { lines, tail } from '../core/text/excerpt.ts';
import { every } from '../engine/clock.ts';
import type { Errand, Job } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import { whyUnrunnable } from './unrunnable.ts';

const WATCH_MS = 250;

/** The end of both streams, so that a flood on one cannot push out the other. */
function endOf(stdout: string, stderr: string): string {
  const errors = tail(stderr, Math.max(SHOWN.checkOutput / 2, SHOWN.checkOutput - stdout.length));
  return lines(tail(stdout, Math.max(1, SHOWN.checkOutput - errors.length)), errors);
}

/** Never rejects. */
export async function runAt(
  { parent, settings }: Errand,
  site: Site,
  command: string,
  signal: AbortSignal,
): Promise<CheckResult> {
  try {
    const { checkSeconds } = settings.config;
    const ran = await parent.runCommand(site.inward(command), checkSeconds, signal, site.directory);
    const { exitCode, ending, stdout, stderr } = ran;
    const output = endOf(site.outward(stdout), site.outward(stderr));
    const error = whyUnrunnable(ran, command, site.directory);
    return error
      ? { command, error: site.outward(error), output }
      : { command, exitCode, ending, output };
  } catch (error) {
    return { command, error: site.outward(messageOf(error)) };
  }
}

/** Runs the commands in turn, up to the first that does not pass. */
export async function firstFailure(
  commands: readonly string[],
  run: (command: string) => Promise<CheckResult | undefined>,
): Promise<CheckResult | undefined> {
  let result: CheckResult | undefined;
  for (const command of commands) {
    result = await run(command);
    if (!result || !isPass(result)) break;
  }
  return result;
}

/** A task that runs out of time meanwhile fails, which aborts the job and so stops its command. */
export async function withinBudget<Result>(job: Job, work: () => Promise<Result>): Promise<Result> {
  const { boards, parent, ref, clock } = job;
  const watch = (): void => void boards.report(parent.id, (draft) => watchStage(draft, ref));
  const stopWatching = every(clock, WATCH_MS, watch, { inBackground: true });
  try {
    return await work();
  } finally {
    stopWatching();
  }
}
