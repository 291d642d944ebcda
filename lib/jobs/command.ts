/** Runs a task's shell commands. */

import { SHOWN } from '../core/limits.ts';
import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import { watchStage } from '../core/stages/flow.ts';
import { lines, tail } from '../core/text/excerpt.ts';
import { every } from '../engine/clock.ts';
import type { Errand, Job } from '../engine/job.ts';
import type { CommandResult, Site } from '../engine/ports.ts';
import { CannotSeal } from '../engine/ports.ts';
import { exposingFailures } from './hidden-failures.ts';
import { takeTurn } from './network-turn.ts';
import { getsPort, isPortTaken, USES_PORT, unlessAnsweredByOthers } from './other-servers.ts';
import { whyUnrunnable } from './unrunnable.ts';

export { takeTurn };

const WATCH_MS = 250;

/** The end of both streams, so that a flood on one cannot push out the other. */
function endOf(stdout: string, stderr: string): string {
  const errors = tail(stderr, Math.max(SHOWN.checkOutput / 2, SHOWN.checkOutput - stdout.length));
  return lines(tail(stdout, Math.max(1, SHOWN.checkOutput - errors.length)), errors);
}

function start(
  { parent, settings }: Errand,
  site: Site,
  command: string,
  signal: AbortSignal,
  isSealed: boolean,
): Promise<CommandResult> {
  const { checkSeconds } = settings.config;
  const written = site.inward(command);
  const strict = parent.shell === 'posix' ? exposingFailures(written) : written;
  return parent.runCommand(strict, checkSeconds, signal, site.directory, isSealed);
}

function resultOf(site: Site, command: string, ran: CommandResult): CheckResult {
  const { exitCode, ending, stdout, stderr } = ran;
  const output = endOf(site.outward(stdout), site.outward(stderr));
  const error = whyUnrunnable(ran, command, site.directory);
  return error
    ? { command, error: site.outward(error), output }
    : { command, exitCode, ending, output };
}

/** Runs on the machine's network, and waits for no turn. Never rejects. */
export async function runAt(
  errand: Errand,
  site: Site,
  command: string,
  signal: AbortSignal,
): Promise<CheckResult> {
  try {
    return resultOf(site, command, await start(errand, site, command, signal, false));
  } catch (error) {
    return { command, error: site.outward(messageOf(error)) };
  }
}

/** Our `PORT` moves a server that listens on `PORT || 3000` away from tests that call 3000. */
async function startSealed(
  errand: Errand,
  site: Site,
  command: string,
  signal: AbortSignal,
  reset?: () => Promise<void>,
): Promise<CommandResult> {
  const missedServer = ({ wasRefused, exitCode, needsNetwork }: CommandResult): boolean =>
    !!wasRefused && !!exitCode && !needsNetwork;
  const ran = await start(errand, site, command, signal, true);
  const mayDiffer =
    errand.parent.shell === 'posix' && getsPort(command) && !USES_PORT.test(command);
  if (!mayDiffer || !missedServer(ran)) return ran;
  await reset?.();
  const again = await start(errand, site, `unset PORT; ${command}`, signal, true);
  return missedServer(again) ? ran : again;
}

/** Each workspace and command that has reached beyond the machine since the plugin was loaded. */
const NEEDS_NETWORK = new Set<string>();

/**
 * Runs a check so that no other run can answer it: on a loopback of its own, or else in its turn on the
 * machine's network. `reset` restores the files before a second run. Never rejects.
 */
export async function runSealed(
  errand: Errand,
  site: Site,
  command: string,
  signal: AbortSignal,
  reset?: () => Promise<void>,
): Promise<CheckResult> {
  const key = JSON.stringify([errand.parent.workspace, command]);
  try {
    if (!NEEDS_NETWORK.has(key)) {
      const ran = await startSealed(errand, site, command, signal, reset);
      const result = resultOf(site, command, ran);
      if (!ran.needsNetwork) return ran.calledService ? unlessAnsweredByOthers(result) : result;
      NEEDS_NETWORK.add(key);
      await reset?.();
    }
  } catch (error) {
    if (!(error instanceof CannotSeal)) return { command, error: site.outward(messageOf(error)) };
  }
  const run = async (): Promise<CheckResult> => {
    const taken = await isPortTaken(command);
    return unlessAnsweredByOthers(await runAt(errand, site, command, signal), taken);
  };
  return takeTurn(errand, signal, run).catch((error: unknown) => ({
    command,
    error: messageOf(error),
  }));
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
