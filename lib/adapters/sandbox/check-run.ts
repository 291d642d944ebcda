/** What every sandbox does around one command: its environment, its seal, and the end of what it leaves running. */

import { SIGNS_OF_OVERLAY } from '../../checkout/lend/overlay.ts';
import type { Services } from '../../engine/job.ts';
import type { CommandRequest, CommandResult } from '../../engine/ports.ts';
import { withheldVariables } from '../../system/programs.ts';
import { getsPort, ownPorts } from '../../verify/command/other-servers.ts';
import { scratchFolders } from './scratch-folders.ts';
import { freePort } from './sealing/free-port.ts';
import type { Sealer } from './sealing/sealer.ts';
import type { Strays } from './strays.ts';
import { MARK } from './strays.ts';

/** The end of the output is kept, and TAP can be read only whole. */
export const MOST_PRINTED_BYTES = 4_000_000;

export interface Surroundings {
  readonly app: Pick<Services, 'checkouts' | 'warnings'>;
  readonly sealer: Sealer;
  readonly strays: Strays;
}

const noteOnSecrets = (names: readonly string[]): string =>
  `\nChecks do not get the user's ${names.join(', ')}, which looks secret. Give a test value in the command, as \`check\` or in \`checks\`.\n`;

export type SandboxMode = 'read-only' | 'workspace-write' | 'danger-full-access';

/** `start` runs the command with these variables added. */
export async function runCommand(
  { app, sealer, strays }: Surroundings,
  {
    command,
    directory,
    isSealed,
    isCutOff,
    decoys,
    isAtUsersPath,
    env: added,
    signal,
  }: CommandRequest,
  mode: SandboxMode,
  start: (env: Record<string, string>, signal: AbortSignal) => Promise<CommandResult>,
): Promise<CommandResult> {
  const { mark, end: endStrays } = strays.watch();
  const checkout = app.checkouts.holding(directory);
  const folders = scratchFolders({ mode }, checkout?.root);
  const port = getsPort(command) && { PORT: await freePort() };
  const env = { ...folders, ...added, CI: 'true', ...port, [MARK]: mark };
  const run = {
    mark,
    directory,
    mayWrite: mode !== 'read-only',
    isSealed,
    isCutOff,
    decoys,
    isAtUsersPath,
    ownPorts: ownPorts(command),
    signal,
  };
  const result = await sealer.run(run, (stop) =>
    start(env, stop).finally(() =>
      app.warnings.unlessDone('A check may have left a process running', endStrays),
    ),
  );
  const { exitCode, stdout, stderr } = result;
  const printed = stdout + stderr;
  if (exitCode !== 0 && checkout?.loans.isEmpty === false && SIGNS_OF_OVERLAY.test(printed))
    checkout.loans.wereInTheWay = true;
  const named = exitCode ? withheldVariables().filter((name) => printed.includes(name)) : [];
  return named.length > 0 ? { ...result, stderr: stderr + noteOnSecrets(named) } : result;
}
