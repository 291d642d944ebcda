/** Serves the RPC endpoints on the host's web server, to this machine's own WebUI only. */

import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import type { Endpoints } from '../contract/rpc.ts';
import { CHANNEL } from '../contract/rpc.ts';
import { offers } from './generation.ts';
import type { Context } from './host-types.ts';

const MOST_BODY_BYTES = 1024 * 1024;
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)(:\d+)?$/i;

/** These hosts have no login, and judge `loopback` by headers, which anyone on the network can set. */
export function serveOnConnection(ctx: Context, endpoints: Endpoints): void {
  if (!LOOPBACK.test(ctx.webServer.host)) {
    throw new Error(
      `The host listens on ${ctx.webServer.host} without authentication, so the Orchestration ` +
        'panel is not served. Bind the web server to 127.0.0.1 to use it.',
    );
  }
  ctx.connection.rpc.handle(
    CHANNEL,
    async (endpoint, payload) => ({ ok: true, value: await endpoints(endpoint, payload) }),
    { authority: 'loopback' },
  );
}

interface Login {
  /** The status with which to turn away another origin, or a caller without the host's cookie. */
  requestRejection(request: IncomingMessage): number | undefined;
}

const requestSchema = z.object({
  type: z.literal('client-request'),
  rpcId: z.string(),
  method: z.string(),
  payload: z.unknown(),
});

function rejectionOf(login: Login, request: IncomingMessage): number | undefined {
  const { host = '', 'content-type': type = '', 'content-length': length } = request.headers;
  const rejection = LOOPBACK.test(host) ? login.requestRejection(request) : 403;
  if (rejection) return rejection;
  if (request.method !== 'POST') return 404;
  if (!/^application\/json\b/i.test(type)) return 415;
  if (length === undefined) return 411;
  return Number(length) > MOST_BODY_BYTES ? 413 : undefined;
}

/** These hosts throw when a plugin asks for an RPC channel, so this speaks the same wire itself. */
export function serveBehindLogin(ctx: Context, endpoints: Endpoints): void {
  const login: object = ctx.connection;
  if (!offers<Login>(login, 'requestRejection'))
    throw new Error('the host cannot authenticate a route');
  const handler = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const rejection = rejectionOf(login, request);
    // A body that is no JSON fails the schema like any other bad body.
    const call = rejection
      ? undefined
      : requestSchema.safeParse(await json(request).catch(() => null)).data;
    if (!call || request.url !== `${CHANNEL}/${call.method}`) {
      response.writeHead(rejection ?? 400).end();
      return;
    }
    const result = { ok: true, value: await endpoints(call.method, call.payload) };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ type: 'server-response', rpcId: call.rpcId, result }));
  };
  ctx.effect(() => ctx.webServer.register({ kind: 'prefix', path: CHANNEL, handler }));
}
