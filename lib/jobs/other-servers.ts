/** Refuses a pass that a server may have given which the check did not start. */

import { once } from 'node:events';
import { connect } from 'node:net';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';

const PORT_TAKEN = /address already in use|only one usage of each socket address/i;
const STARTS_JOB = /(?<![&>|])&(?![&>])/;
/** Not the address of a database, such as `postgres://me@localhost:5432`. */
const WEB_PORT =
  /(?<=^|[\s'"=]|(?:http|ws)s?:\/\/)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):(\d+)/g;
const CONNECT_MS = 2_000;
const ADVICE = 'Stop that server, or have the check use $PORT';

async function isOpen(port: number): Promise<boolean> {
  const socket = connect({ port, host: 'localhost', signal: AbortSignal.timeout(CONNECT_MS) });
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** The fixed ports on which a command that starts a server seems to call it. */
const ownPorts = (command: string): number[] =>
  STARTS_JOB.test(command)
    ? [...command.matchAll(WEB_PORT)]
        .map(([, port]) => Number(port))
        .filter((port) => port < 65_536)
    : [];

/** Those of the command's own ports on which the machine has a server already. */
export async function takenPorts(command: string): Promise<number[]> {
  const ports = ownPorts(command);
  const open = await Promise.all(ports.map(isOpen));
  return ports.filter((_, index) => open[index]);
}

/** For a run that could reach the machine's servers, such as those on `ports`. */
export function unlessAnsweredByOthers(result: CheckResult, ports: readonly number[]): CheckResult {
  const { command = '', output = '' } = result;
  const wasTaken = PORT_TAKEN.test(output) || ownPorts(command).some((own) => ports.includes(own));
  if (!isPass(result) || !wasTaken) return result;
  const error = `its port was taken, so another server may have answered it. ${ADVICE}`;
  return { command, error, output };
}
