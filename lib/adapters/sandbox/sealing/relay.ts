/**
 * A program of its own, `relay FOLDER NODE_OPTIONS COMMAND…`, that runs a command within its network
 * namespace. It listens there in place of the machine's services, and reports what the command tried.
 */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { constants } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import {
  ADDRESS_BYTES,
  type Address,
  CONTROL_SOCKET,
  type Report,
  TUNNEL_SOCKET,
} from './protocol.ts';
import { splice } from './splice.ts';

const REPORT_MS = 200;
/** The kernel lists a connection for a minute after it has closed. */
const LOOK_AT_PORTS_MS = 30_000;

const [folder = '', nodeOptions, program = '', ...args] = process.argv.slice(2);
// A check's `pkill node` must not end it.
process.title = 'sisyphus-relay';

const control = connect(join(folder, CONTROL_SOCKET));
const servers = new Map<string, Server>();
const [used, privileged] = [new Set<number>(), new Set<number>()];

async function listen(key: string, address: Address): Promise<void> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const tunnel = connect({ path: join(folder, TUNNEL_SOCKET), allowHalfOpen: true });
    tunnel.write(key.padEnd(ADDRESS_BYTES));
    splice(client, tunnel);
  });
  servers.set(key, server);
  // Any other error means that the command has the port already, and it may keep it.
  await once(server.listen(address), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'EACCES') privileged.add(address.port);
  });
}

async function listenOnly(addresses: readonly Address[]): Promise<void> {
  const wanted = new Map(addresses.map((address) => [JSON.stringify(address), address]));
  for (const [key, server] of servers) {
    if (wanted.has(key)) continue;
    server.close();
    servers.delete(key);
  }
  await Promise.all([...wanted].map(([key, address]) => servers.has(key) || listen(key, address)));
}

/** The kernel's counters for this namespace, by such names as `IpOutNoRoutes`. */
function counters(): Map<string, number> {
  const rowsOf = (file: string): string[][] =>
    readFileSync(`/proc/net/${file}`, 'latin1')
      .split('\n')
      .map((row) => row.split(/:?\s+/));
  const all = new Map<string, number>();
  const rows = rowsOf('snmp');
  // A row of names is followed by a row of values.
  for (let at = 0; at < rows.length; at += 2) {
    const [protocol, ...names] = rows[at] ?? [];
    for (const [index, name] of names.entries())
      all.set(protocol + name, Number(rows[at + 1]?.[index + 1]));
  }
  if (existsSync('/proc/net/snmp6'))
    for (const [name = '', value] of rowsOf('snmp6')) all.set(name, Number(value));
  return all;
}

function lookAtPorts(): void {
  for (const table of ['/proc/net/tcp', '/proc/net/tcp6'].filter((path) => existsSync(path)))
    for (const [port] of readFileSync(table, 'latin1').matchAll(/(?<= \w{8,32}:)\w{4}(?= )/g))
      used.add(Number(`0x${port}`));
}

function report(hasEnded = false): string {
  const counted = counters();
  const isAny = (...names: string[]): boolean => names.some((name) => counted.get(name));
  const wasRefused = isAny('TcpAttemptFails');
  if (hasEnded && wasRefused) lookAtPorts();
  const now: Report = {
    // A resolver on loopback is asked over UDP, which is not relayed.
    needsNetwork: isAny('IpOutNoRoutes', 'Ip6OutNoRoutes', 'UdpNoPorts', 'Udp6NoPorts'),
    wasRefused,
    used: hasEnded ? [...used] : [],
    privileged: [...privileged],
  };
  return `${JSON.stringify(now)}\n`;
}

function run(): void {
  const env = { ...process.env, NODE_OPTIONS: nodeOptions || undefined };
  spawn(program, args, { env, stdio: 'inherit', windowsHide: true }).on('exit', (code, signal) =>
    control.end(report(true), () => process.exit(signal ? 128 + constants.signals[signal] : code)),
  );
  setInterval(() => control.writable && control.write(report()), REPORT_MS);
  setInterval(lookAtPorts, LOOK_AT_PORTS_MS);
}

createInterface(control)
  .once('line', (line) => listenOnly(JSON.parse(line)).then(run))
  .on('line', (line) => listenOnly(JSON.parse(line)));
