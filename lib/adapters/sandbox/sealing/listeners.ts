/** The servers on this machine's loopback, and the processes behind them. Linux only. */

import { existsSync, readFileSync } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import type { Address } from './protocol.ts';

export interface Owner {
  readonly pid: number;
  readonly program: string;
  readonly directory: string;
  readonly args: readonly string[];
  /** As `NAME=value`. */
  readonly environment: readonly string[];
}

export interface Listener extends Address {
  /** Undefined for another user's process. */
  readonly owner?: Owner;
}

const LISTENING = '0A';
/** One socket may close just as another opens, which no count shows. */
const REREAD_MS = 1_000;

/** The kernel prints an address as little-endian words, in hexadecimal. */
function loopbackHosts(address: string): string[] {
  if (address === '0'.repeat(8)) return ['127.0.0.1'];
  if (address === '0'.repeat(32)) return ['127.0.0.1', '::1'];
  if (address === '01000000'.padStart(32, '0')) return ['::1'];
  const ipv4 = /^(?:0{16}FFFF0000)?(\w{6}7F)$/.exec(address)?.[1];
  return ipv4 ? [Buffer.from(ipv4, 'hex').reverse().join('.')] : [];
}

/** A process may end at any moment, or be another user's. A kernel may lack IPv6. */
const textOf = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
const targetOf = (path: string): Promise<string> => readlink(path).catch(() => '');

async function sockets(): Promise<(Address & { link: string })[]> {
  const tables = await Promise.all([readFile('/proc/net/tcp', 'utf8'), textOf('/proc/net/tcp6')]);
  return tables
    .flatMap((table) => table.split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => fields[3] === LISTENING)
    .flatMap((fields) => {
      const [address = '', port = ''] = fields[1]?.split(':') ?? [];
      const link = `socket:[${fields[9]}]`;
      return loopbackHosts(address).map((host) => ({ host, port: Number(`0x${port}`), link }));
    });
}

async function describe(pid: number): Promise<Owner> {
  return {
    pid,
    program: await targetOf(`/proc/${pid}/exe`),
    directory: await targetOf(`/proc/${pid}/cwd`),
    args: (await textOf(`/proc/${pid}/cmdline`)).split('\0'),
    environment: (await textOf(`/proc/${pid}/environ`)).split('\0'),
  };
}

async function ownersOf(links: ReadonlySet<string>): Promise<Map<string, Owner>> {
  const owners = new Map<string, Owner>();
  // The newest processes first, since a new socket is most likely theirs.
  const pids = (await readdir('/proc')).map(Number).filter(Boolean);
  for (const pid of pids.sort((one, other) => other - one)) {
    if (owners.size === links.size) break;
    const files = await readdir(`/proc/${pid}/fd`).catch(() => []);
    for (const link of await Promise.all(files.map((file) => targetOf(`/proc/${pid}/fd/${file}`))))
      if (links.has(link) && !owners.has(link)) owners.set(link, await describe(pid));
  }
  return owners;
}

/** How many TCP sockets are open, which the kernel knows without a walk. */
const socketCounts = (): string =>
  ['/proc/net/sockstat', '/proc/net/sockstat6']
    .filter((path) => existsSync(path))
    .map((path) => /^TCP6?: inuse \d+/m.exec(readFileSync(path, 'latin1')))
    .join();

export class Listeners {
  /** Finding an owner means reading every process's open files, so it is done once for a socket. */
  #searches = new Map<string, Promise<Map<string, Owner>>>();

  #latest?: {
    readonly begunAt: number;
    readonly counts: string;
    readonly listeners: Promise<Listener[]>;
  };

  /**
   * As they were at `since`, on the clock of `performance`, or later. Runs share a reading until a socket
   * opens or closes, since the kernel walks a table that grows with the machine's memory: 13 ms at 24 GB.
   */
  list(since: number): Promise<Listener[]> {
    const [now, counts] = [performance.now(), socketCounts()];
    const { begunAt = -Infinity, counts: before } = this.#latest ?? {};
    if (!this.#latest || counts !== before || begunAt < Math.max(since, now - REREAD_MS))
      this.#latest = { begunAt: now, counts, listeners: this.#read() };
    return this.#latest.listeners;
  }

  async #read(): Promise<Listener[]> {
    const open = await sockets();
    const unknown = new Set(
      open.map(({ link }) => link).filter((each) => !this.#searches.has(each)),
    );
    const search = unknown.size > 0 ? ownersOf(unknown) : Promise.resolve(new Map<string, Owner>());
    const searches = new Map(open.map(({ link }) => [link, this.#searches.get(link) ?? search]));
    this.#searches = searches;
    return Promise.all(
      open.map(async ({ host, port, link }) => ({
        host,
        port,
        owner: (await searches.get(link))?.get(link),
      })),
    );
  }
}
