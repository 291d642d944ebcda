/** The plugin's end of one sealed run: it offers the relay the machine's services, and connects to them. */

import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import {
  ADDRESS_BYTES,
  type Address,
  CONTROL_SOCKET,
  RELAY_FILE,
  type Report,
  TUNNEL_SOCKET,
} from './protocol.ts';
import { splice } from './splice.ts';

/** A check may start a container, and then wait for its port. */
const OFFER_MS = 100;

/** The machine's services that the run may reach, as they were at `since` or later. */
export type Services = (since: number) => Promise<Address[]>;

interface Terms {
  /** A call to one of these ports is not passed on, and ends the run. */
  readonly decoys: readonly number[];
  /** No call is passed on, and one beyond the machine does not end the run. */
  readonly isOffline: boolean;
}

export class Loopback {
  /** Holds the relay and its sockets. */
  readonly folder: string;
  report: Report = { needsNetwork: false, wasRefused: false, used: [], privileged: [] };
  /** Whether any connection was passed on to a service. */
  wasUsed = false;
  /** The port of the decoy that the command has called. */
  calledDecoy?: number;
  readonly #terms: Terms;
  readonly #services: Services;
  readonly #openedAt = performance.now();
  readonly #stop = new AbortController();
  readonly #tunnels = new Set<Socket>();
  readonly #servers = {
    [CONTROL_SOCKET]: createServer((socket) => {
      // Only the relay may report, and it connects before the command starts.
      this.#servers[CONTROL_SOCKET].close();
      this.#heard = this.#hear(socket);
      this.#offer(socket).catch((error: unknown) => this.#stop.abort(error));
    }),
    [TUNNEL_SOCKET]: createServer({ allowHalfOpen: true }, (socket) => this.#forward(socket)),
  };
  #offered: readonly Address[] = [];
  #heard?: Promise<unknown>;

  private constructor(folder: string, services: Services, terms: Terms) {
    this.folder = folder;
    this.#terms = terms;
    this.#services = services;
  }

  /** `relay` is the relay's source. */
  static async open(relay: string, services: Services, terms: Terms): Promise<Loopback> {
    // Not in the data folder or TMPDIR: a socket's path may have only 107 bytes.
    const loopback = new Loopback(await mkdtemp('/tmp/dsh-sisyphus-run-'), services, terms);
    try {
      await writeFile(join(loopback.folder, RELAY_FILE), relay);
      for (const [name, server] of Object.entries(loopback.#servers))
        await once(server.listen(join(loopback.folder, name)), 'listening');
      return loopback;
    } catch (error) {
      await loopback.close();
      throw error;
    }
  }

  /** Aborts once there is no point in running on: the command needs the network or has called a decoy, or relaying failed. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get needsNetwork(): boolean {
    return this.report.needsNetwork && !this.#terms.isOffline;
  }

  #hear(control: Socket): Promise<unknown> {
    createInterface(control)
      // A relay that is killed resets the connection.
      .on('error', () => {})
      .on('line', (line) => {
        this.report = JSON.parse(line);
        if (this.needsNetwork) this.#stop.abort();
      });
    return new Promise((resolve) => control.on('error', () => {}).on('close', resolve));
  }

  async #offer(control: Socket): Promise<void> {
    while (control.writable) {
      this.#offered = await this.#services(this.#openedAt);
      if (control.writable) control.write(`${JSON.stringify(this.#offered)}\n`);
      await delay(OFFER_MS, undefined, { ref: false });
    }
  }

  #forward(tunnel: Socket): void {
    this.wasUsed = true;
    this.#tunnels.add(tunnel);
    tunnel.on('error', () => {}).on('close', () => this.#tunnels.delete(tunnel));
    const begin = (): void => {
      const asked: string | undefined = tunnel.read(ADDRESS_BYTES)?.toString().trimEnd();
      if (asked === undefined) return;
      tunnel.off('readable', begin);
      const address = this.#offered.find((each) => JSON.stringify(each) === asked);
      if (address && this.#terms.decoys.includes(address.port)) {
        this.calledDecoy = address.port;
        this.#stop.abort();
      } else if (address && !this.#terms.isOffline)
        splice(tunnel, connect({ ...address, allowHalfOpen: true, noDelay: true }));
      else tunnel.destroy();
    };
    tunnel.on('readable', begin);
  }

  /** Call when the command has ended. `report` is final afterwards. */
  async close(): Promise<void> {
    for (const server of Object.values(this.#servers)) server.close();
    await this.#heard;
    // With an error, so that the service's side is closed too.
    for (const tunnel of this.#tunnels) tunnel.destroy(new Error('The run has ended.'));
    await rm(this.folder, { recursive: true, force: true });
  }
}
