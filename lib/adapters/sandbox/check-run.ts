/** What every sandbox does around one command: its environment, its seal, and the end of what it leaves running. */

import { dirname, join, relative } from 'node:path';
import type { Checkout } from '../../checkout/checkout.ts';
import { environmentOf } from '../../checkout/environment.ts';
import { SIGNS_OF_OVERLAY } from '../../checkout/lend/overlay.ts';
import { IS_SIGNED_OUT } from '../../core/model/complaints.ts';
import { listed } from '../../core/text/excerpt.ts';
import type { Services } from '../../engine/job.ts';
import type { CommandRequest, CommandResult } from '../../engine/ports.ts';
import { repositoryRoot } from '../../git/snapshots/shadow.ts';
import {
  closedIn,
  type IsUsed,
  loginsBut,
  openedBy,
  placesOfLogin,
  variablesBut,
} from '../../system/logins.ts';
import { secretsOfOthersBut } from '../../system/other-projects.ts';
import { physical } from '../../system/paths.ts';
import { withheldVariables } from '../../system/programs.ts';
import { noteOnPrivatePackage, settingsBut } from '../../system/tool-settings.ts';
import { registriesOf } from '../../system/unused-registries.ts';
import { getsPort, ownPorts } from '../../verify/command/other-servers.ts';
import { noteOnRefused, withRedirects } from './redirects.ts';
import { scratchFolders } from './scratch-folders.ts';
import { freePort } from './sealing/free-port.ts';
import type { Sealer } from './sealing/sealer.ts';
import type { Strays } from './strays.ts';
import { MARK } from './strays.ts';

/** The end of the output is kept, and TAP can be read only whole. */
export const MOST_PRINTED_BYTES = 4_000_000;

export interface Surroundings {
  readonly app: Pick<Services, 'checkouts' | 'warnings' | 'settings' | 'dataDirectory'>;
  readonly sealer: Sealer;
  readonly strays: Strays;
}

const ASKS_FOR_LOGIN = /(no|locate|load|default) ?credentials|kube-?config|auth login|az login/i;

/** On the secrets that a failed command seems to have missed. */
function noteOnSecrets(
  printed: string,
  given: readonly string[],
  logins: readonly string[],
  others: readonly string[],
): string {
  const lacksLogin = ASKS_FOR_LOGIN.test(printed) || IS_SIGNED_OUT.test(printed);
  const missed = [
    ...variablesBut(given).filter((name) => printed.includes(name)),
    ...logins.filter((path) => lacksLogin || printed.includes(path)),
    ...others,
  ];
  return missed.length > 0
    ? `\nChecks do not get these secrets of the user's: ${listed(missed)}. Give a test value in the command, as \`check\` or in \`checks\`. The user can name them in \`checkSecrets\`.\n`
    : '';
}

const CANNOT_STORE =
  /Could not transfer artifact .{0,600}\.(lock|part|tmp) \((No such file|Permission denied|Read-only|Operation not)/;

/** It stays a failure, since a found command that cannot run may be dropped. */
const noteOnMavensStore = (printed: string): string =>
  CANNOT_STORE.test(printed)
    ? "\nMaven cannot write to the user's local repository here, and no edit mends that. The user can fetch that artifact with `mvn dependency:get`, and retry.\n"
    : '';

/** The user's folder that a command in `directory` works for. */
export const projectAt = (checkouts: Services['checkouts'], directory: string): string =>
  checkouts.holding(directory)?.repository.root ?? repositoryRoot(directory) ?? directory;

/** By the user's files, so that nothing which a change adds can open a login. */
export function registriesAt(checkouts: Services['checkouts'], directory: string): IsUsed {
  const root = projectAt(checkouts, directory);
  return registriesOf(
    root,
    join(root, relative(checkouts.holding(directory)?.root ?? root, directory)),
  );
}

const searchPathOf = ({ env }: CommandRequest, checkout?: Checkout): string | undefined =>
  env?.PATH ??
  (checkout ? environmentOf(checkout.repository.root, checkout.root, process.env) : process.env)
    .PATH;

export type SandboxMode = 'read-only' | 'workspace-write' | 'danger-full-access';

/** `start` runs the command with these variables added. */
export async function runCommand(
  { app, sealer, strays }: Surroundings,
  request: CommandRequest,
  mode: SandboxMode,
  start: (env: Record<string, string>, signal: AbortSignal) => Promise<CommandResult>,
): Promise<CommandResult> {
  const { command, directory, isSealed, isCutOff, trusted = [] } = request;
  const given = [...app.settings.config.checkSecrets, ...(isSealed && isCutOff ? trusted : [])];
  const real = withheldVariables().filter((name) => given.includes(name));
  const checkout = app.checkouts.holding(directory);
  const isConfined = mode !== 'danger-full-access';
  const fetching = request.logins ?? new Map<string, undefined>();
  const opened = [...given, ...fetching.keys()];
  const logins = isConfined ? loginsBut(opened) : [];
  const parts = isConfined
    ? settingsBut(opened, registriesAt(app.checkouts, directory))
    : new Map<string, string>();
  for (const [path, part] of isConfined ? fetching : [])
    if (part !== undefined && closedIn(path, openedBy(given)).length > 0)
      parts.set(physical(path), part);
  const others = isConfined
    ? await secretsOfOthersBut(opened, projectAt(app.checkouts, directory), app.dataDirectory)
    : [];
  const { mark, end: endStrays } = strays.watch();
  const folders = scratchFolders({ mode }, checkout?.root);
  const port = getsPort(command) && { PORT: await freePort() };
  const env = {
    ...folders,
    ...request.env,
    ...Object.fromEntries(real.map((name) => [name, process.env[name] ?? ''])),
    CI: 'true',
    ...port,
    [MARK]: mark,
  };
  const run = {
    ...request,
    mark,
    mayWrite: mode !== 'read-only',
    secrets: [...logins.flatMap(placesOfLogin), ...others, ...parts.keys()],
    others,
    parts,
    isConfined,
    ownPorts: ownPorts(command),
  };
  const unshown = (await sealer.prepare()).place ? new Map<string, string>() : parts;
  const place = checkout ? dirname(checkout.root) : app.dataDirectory;
  const searchPath =
    request.keepsGit || unshown.size === 0 ? undefined : searchPathOf(request, checkout);
  const result = await withRedirects({ place, searchPath }, unshown, (redirects) =>
    sealer.run(run, (stop) =>
      start({ ...env, ...redirects }, stop).finally(() =>
        app.warnings.unlessDone('A check may have left a process running', endStrays),
      ),
    ),
  );
  const {
    exitCode,
    stdout,
    stderr,
    missed = others.filter((path) => result.stderr.includes(path)),
  } = result;
  const printed = stdout + stderr;
  // The user's own folder is in an overlay even with copies, and its runs are lenient.
  const mayNeedCopies = request.isOnUsersFiles
    ? !app.checkouts.needCopies.has(checkout?.repository.key ?? '')
    : exitCode !== 0;
  if (mayNeedCopies && checkout?.loans.isEmpty === false && SIGNS_OF_OVERLAY.test(printed))
    checkout.loans.wereInTheWay = true;
  if (!exitCode) return result;
  const notes = [
    noteOnSecrets(printed, given, logins, missed),
    noteOnPrivatePackage(printed, parts),
    noteOnRefused(printed, unshown),
    noteOnMavensStore(printed),
  ];
  return { ...result, stderr: stderr + notes.join('') };
}
