import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:net';

const FIXED_PORT = /(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):\d/;

/**
 * A free `PORT` for a command. One that calls a fixed port, and never speaks of `PORT`, gets none: a
 * server that listens on `PORT || 3000` would move away from where it is called.
 */
export async function portFor(command: string): Promise<{ PORT?: string }> {
  if (FIXED_PORT.test(command) && !/\bPORT\b/.test(command)) return {};
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return { PORT: String(port) };
}
