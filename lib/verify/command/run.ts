/** Runs a task's shell commands. */

import { SHOWN } from '../../core/limits.ts';
import {
  type CheckResult,
  type Ended,
  following,
  hasFailure,
  isPass,
} from '../../core/model/check.ts';
import { complaintsIn } from '../../core/model/complaints.ts';
import { messageOf } from '../../core/refusal.ts';
import { withoutColours } from '../../core/text/colours.ts';
import { lines, tail } from '../../core/text/excerpt.ts';
import type { JobContext } from '../../engine/job.ts';
import {
  CannotSeal,
  type CommandRequest,
  type CommandResult,
  type Site,
} from '../../engine/ports.ts';
import { type Adjustments, LAID_OVER, OWN_FOLDER } from '../excuses/adjustments.ts';
import { exposingFailures } from './hidden-failures.ts';
import { getsPort, isPortTaken, USES_PORT, unlessAnsweredByOthers } from './other-servers.ts';
import { inTerminal, withoutVariable } from './terminal.ts';
import { whyUnrunnable } from './unrunnable.ts';

/** How a command of a check is watched. Each start of it is watched afresh. */
export interface Watch extends Pick<CommandRequest, 'logins' | 'isCutOff' | 'trusted' | 'decoys'> {
  readonly adjustments?: Adjustments;
  readonly seconds?: number;
  /** Restores the files before the command is started a second time. */
  readonly reset?: () => Promise<void>;
  /** Returns what to add to the environment. */
  readonly begin?: () => Promise<CommandRequest['env']>;
  readonly end?: (result: Ended, stdout: string) => Promise<Ended>;
}

/** The end of both streams, so that a flood on one cannot push out the other. */
function endOf(stdout: string, stderr: string): string {
  const errors = tail(stderr, Math.max(SHOWN.checkOutput / 2, SHOWN.checkOutput - stdout.length));
  return lines(tail(stdout, Math.max(1, SHOWN.checkOutput - errors.length)), errors);
}

async function start(
  { sandbox, settings, signal }: JobContext,
  site: Site,
  command: string,
  {
    isSealed,
    logins,
    isCutOff,
    trusted,
    decoys,
    seconds: most = Infinity,
    begin,
    adjustments = [],
  }: Watch & { isSealed: boolean },
): Promise<CommandResult> {
  const seconds = Math.min(settings.config.checkSeconds, Math.ceil(most));
  const written = site.inward(command);
  const strict = sandbox.shell === 'posix' ? exposingFailures(written) : written;
  const plain = adjustments.includes('CI') ? withoutVariable('CI', strict, sandbox.shell) : strict;
  const isAtUsersPath = adjustments.includes('terminal');
  const env = begin && (await begin());
  return sandbox.run({
    command: isAtUsersPath ? inTerminal(plain, sandbox.shell) : plain,
    isAtUsersPath,
    isOnUsersFiles: !!trusted && adjustments.includes(OWN_FOLDER),
    keepsStores: adjustments.includes(LAID_OVER),
    keepsGit: adjustments.includes(OWN_FOLDER),
    directory: site.directory,
    seconds,
    isSealed,
    isCutOff,
    trusted,
    decoys,
    logins,
    env,
    signal,
  });
}

async function resultOf(
  site: Site,
  command: string,
  ran: CommandResult,
  { end, trusted }: Watch,
): Promise<CheckResult> {
  const { exitCode, ending, stdout, stderr, keptFrom, lackedLowPort, missed, calledDecoy } = ran;
  if (calledDecoy) return { command, error: 'it called a decoy', calledDecoy };
  const shown = site.outward(withoutColours(stdout));
  const errors = site.outward(withoutColours(stderr));
  const output = trusted ? '' : endOf(shown, errors);
  const error = whyUnrunnable(ran, command, site.directory);
  if (error)
    return {
      command,
      error: site.outward(error),
      output,
      ...(ran.wasDenied && { wasDenied: true }),
    };
  const ended = {
    command,
    exitCode,
    ending,
    output,
    ...(!!keptFrom?.length && { keptFrom }),
    ...(lackedLowPort && { lackedLowPort }),
    ...(missed && { missed }),
  };
  if (!end) return ended;
  const result = await end(ended, stdout);
  if (!hasFailure(result)) return result;
  return { ...result, complaints: complaintsIn(lines(shown, errors)) };
}

const reachingOut = (result: CheckResult): CheckResult =>
  'error' in result ? result : { ...result, reachedOut: true };

/** It names no command, or a found one would be dropped for a fault of the sandbox or of ours. */
const faultAt = (site: Site, error: unknown): CheckResult => ({
  error: site.outward(messageOf(error)),
});

/** Runs on the machine's network, and waits for no turn. Never rejects. */
export async function runAt(
  context: JobContext,
  site: Site,
  command: string,
  watch: Watch = {},
): Promise<CheckResult> {
  try {
    return await resultOf(
      site,
      command,
      await start(context, site, command, { ...watch, isSealed: false }),
      watch,
    );
  } catch (error) {
    return faultAt(site, error);
  }
}

/** A check on the machine's network, where a server of the user's may have the check's own port. */
async function runOnNetwork(
  context: JobContext,
  site: Site,
  command: string,
  watch: Watch,
): Promise<CheckResult> {
  const taken = await isPortTaken(command);
  return unlessAnsweredByOthers(await runAt(context, site, command, watch), taken);
}

/** For a check that the settings say cannot be sealed. */
export const runUnsealed = (
  context: JobContext,
  site: Site,
  command: string,
  watch: Watch,
): Promise<CheckResult> => runOnNetwork(context, site, command, watch).then(reachingOut);

/** Our `PORT` moves a server that listens on `PORT || 3000` away from tests that call 3000. */
async function startSealed(
  context: JobContext,
  site: Site,
  command: string,
  watch: Watch,
): Promise<CommandResult> {
  const missedServer = ({ wasRefused, exitCode, needsNetwork }: CommandResult): boolean =>
    !!wasRefused && !!exitCode && !needsNetwork;
  const startAs = (written: string): Promise<CommandResult> =>
    start(context, site, written, { ...watch, isSealed: true });
  const withoutPort = withoutVariable('PORT', command, 'posix');
  const mayDiffer =
    context.sandbox.shell === 'posix' && getsPort(command) && !USES_PORT.test(command);
  // A second start would install packages, on the network, where the first has had the secrets.
  if (mayDiffer && (watch.trusted || watch.adjustments?.includes('PORT')))
    return startAs(withoutPort);
  const ran = await startAs(command);
  if (!mayDiffer || !missedServer(ran)) return ran;
  await watch.reset?.();
  const again = await startAs(withoutPort);
  return missedServer(again) ? ran : again;
}

/**
 * Runs a check so that no other run can answer it: on a loopback of its own, or else in its turn on the
 * machine's network. Never rejects.
 */
export async function runSealed(
  context: JobContext,
  site: Site,
  command: string,
  watch: Watch = {},
): Promise<CheckResult> {
  const { needsNetwork } = context.runs;
  const key = JSON.stringify([context.parent.workspace, command, watch.adjustments ?? []]);
  try {
    if (!needsNetwork.has(key) || watch.isCutOff) {
      const ran = await startSealed(context, site, command, watch);
      if (!ran.needsNetwork) {
        const result = await resultOf(site, command, ran, watch);
        return ran.calledService ? reachingOut(unlessAnsweredByOthers(result)) : result;
      }
      if (watch.isCutOff) return { command, error: 'it called the network' };
      needsNetwork.add(key);
      await watch.reset?.();
    }
  } catch (error) {
    if (watch.trusted || !(error instanceof CannotSeal)) return faultAt(site, error);
  }
  const run = (): Promise<CheckResult> =>
    (needsNetwork.has(key) ? runUnsealed : runOnNetwork)(context, site, command, watch);
  return context.runs.takeTurn(context.signal, run).catch((error: unknown) => faultAt(site, error));
}

/** Runs the commands in turn, up to the first that does not pass. */
export async function firstFailure(
  commands: readonly string[],
  run: (command: string) => Promise<CheckResult>,
): Promise<CheckResult> {
  let result: CheckResult = { error: 'there is no command to run' };
  for (const command of commands) {
    const earlier = result;
    result = await run(command);
    if (!('error' in earlier || 'error' in result)) result = following(earlier, result);
    if (!isPass(result)) break;
  }
  return result;
}
