/** Delivers webhooks as a forge does. */

import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:net';

export const SECRET = 'hook-secret-for-tests';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Gives the status and the text of the reply. */
export async function deliver(
  port: number,
  event: string,
  payload: object | string,
  { id = crypto.randomUUID() as string, secret = SECRET } = {},
): Promise<string> {
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  const response = await fetch(`http://127.0.0.1:${port}/webhook`, {
    method: 'POST',
    body,
    headers: {
      connection: 'close',
      'x-github-event': event,
      'x-github-delivery': id,
      ...(secret && { 'x-hub-signature-256': signature }),
    },
  });
  return `${response.status} ${(await response.text()).trim()}`;
}
