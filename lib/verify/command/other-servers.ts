/** The ports of a check's own servers, and the passes that another server may have given. */

import { once } from 'node:events';
import { connect } from 'node:net';
import { type CheckResult, isPass } from '../../core/model/check.ts';

const PORT_TAKEN = /address already in use|only one usage of each socket address/i;
const STARTS_JOB = /(?<![&>|])&(?![&>])/;
/** A web address on this machine. It does not match that of a database, such as `postgres://me@localhost:5432`. */
const WEB_PORT =
  /(?<=^|[\s'"=]|(?:http|ws)s?:\/\/)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):(\d+)/g;
const FIXED_PORT = /(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):\d/;
export const USES_PORT = /\bPORT\b/;
const CONNECT_MS = 2_000;
const ADVICE = 'Stop that server, or have the check use $PORT';

async function isOpen(port: number): Promise<boolean> {
  const socket = connect({ port, host: 'localhost', signal: AbortSignal.timeout(CONNECT_MS) });
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** False for a command that calls a fixed port: a server on `PORT || 3000` would move away from there. */
export const getsPort = (command: string): boolean =>
  USES_PORT.test(command) || !FIXED_PORT.test(command);

/** The fixed ports on which a command that starts a server seems to call it. */
export const ownPorts = (command: string): number[] =>
  STARTS_JOB.test(command)
    ? [...command.matchAll(WEB_PORT)]
        .map(([, port]) => Number(port))
        .filter((port) => port < 65_536)
    : [];

/** Whether the machine has a server already on one of the command's own ports. */
export async function isPortTaken(command: string): Promise<boolean> {
  return (await Promise.all(ownPorts(command).map(isOpen))).includes(true);
}

/** Voids a pass that a server of the machine may have given in place of the check's own. */
export function unlessAnsweredByOthers(result: CheckResult, wasTaken = false): CheckResult {
  const { command, output = '' } = result;
  if (!isPass(result) || !(wasTaken || PORT_TAKEN.test(output))) return result;
  const error = `its port was taken, so another server may have answered it. ${ADVICE}`;
  return { command, error, output };
}
