/** `POST /webhook`. The host's own server is for this machine's WebUI, so this one is separate. */

import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { verify } from '@octokit/webhooks-methods';
import { isRefusal, messageOf } from '../../core/refusal.ts';
import type { ForgeDesk } from '../desk.ts';
import { FORGE_LIMITS } from '../limits.ts';
import type { ForgeSettings } from '../settings.ts';
import { ASKS_NOTHING } from './intake.ts';
import { eventOf } from './payloads.ts';

type Reply = readonly [status: number, text: string];

const TOO_LARGE: Reply = [413, `The limit is ${FORGE_LIMITS.bodyBytes} bytes.`];
const REQUEST_MS = 30_000;

function headerOf({ headers }: IncomingMessage, name: string): string | undefined {
  const values = ['forgejo', 'gitea', 'github'].map((forge) => headers[`x-${forge}-${name}`]);
  return values.find((value) => typeof value === 'string');
}

/** Undefined as soon as it is too large. The rest is dropped, so that the sender can read the reply. */
function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= FORGE_LIMITS.bodyBytes) chunks.push(chunk);
      else resolve(undefined);
    });
    request.on('end', () => resolve(Buffer.concat(chunks).toString())).on('error', reject);
  });
}

async function replyTo(
  request: IncomingMessage,
  settings: ForgeSettings,
  desk: ForgeDesk,
  warn: (message: string) => void,
): Promise<Reply> {
  if (request.url?.split('?')[0] !== '/webhook') return [404, 'Use POST /webhook.'];
  if (request.method !== 'POST') return [405, 'Use POST /webhook.'];
  if (Number(request.headers['content-length']) > FORGE_LIMITS.bodyBytes) return TOO_LARGE;
  const body = await bodyOf(request);
  if (body === undefined) return TOO_LARGE;
  const signature =
    request.headers['x-hub-signature-256'] ?? `sha256=${headerOf(request, 'signature')}`;
  if (!body || !signature || !(await verify(settings.secret, body, String(signature))))
    return [
      401,
      "The signature is missing or wrong. The hook's secret must be SISYPHUS_FORGE_SECRET.",
    ];
  try {
    const event = eventOf(headerOf(request, 'event') ?? '', body, settings);
    if (!event) return [202, ASKS_NOTHING];
    return [202, desk.take(event, headerOf(request, 'delivery')).message];
  } catch (error) {
    if (isRefusal(error, 'bad_argument')) return [400, error.message];
    warn(
      `An event from the forge was not stored: ${messageOf(error)}. Mend that, and redeliver it.`,
    );
    return [503, 'The event was not stored. Deliver it again.'];
  }
}

/** Returns the function that stops it. */
export async function listen(
  address: NonNullable<ForgeSettings['listen']>,
  settings: ForgeSettings,
  desk: ForgeDesk,
  warn: (message: string) => void,
): Promise<() => Promise<void>> {
  const server = createServer({ requestTimeout: REQUEST_MS }, (request, response) => {
    replyTo(request, settings, desk, warn).then(
      ([status, text]) =>
        response
          .writeHead(status, { 'content-type': 'text/plain; charset=utf-8' })
          .end(`${text}\n`),
      // The sender hung up.
      () => response.destroy(),
    );
  });
  await once(server.listen(address), 'listening');
  return async () => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  };
}
