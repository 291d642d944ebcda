import type { Socket } from 'node:net';

/** Both sockets must allow half-open connections: a client may end its request and still await the answer. */
export function splice(one: Socket, other: Socket): void {
  one.on('error', () => other.destroy()).pipe(other);
  other.on('error', () => one.destroy()).pipe(one);
}
