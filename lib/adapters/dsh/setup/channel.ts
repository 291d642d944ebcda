/** Serves the RPC endpoints on the host's web server, to this machine's own WebUI only. */

import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { CHANNEL, type Endpoints } from '../../../contract/rpc.ts';
import { offers } from '../abilities/offers.ts';
import type { Context } from '../host-types.ts';

const MOST_BODY_BYTES = 1024 * 1024;
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)(:\d+)?$/i;

/** These hosts have no login, and judge `loopback` by headers, which anyone on the network can set. */
function serveOnConnection(ctx: Context, endpoints: Endpoints): void {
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

/** Gives the status with which to turn away another origin, or a caller without the host's cookie. */
type Login = (request: IncomingMessage) => number | undefined;

interface Admitting {
  admit(
    request: IncomingMessage,
  ): { rejection: number } | { peer: { principal?: { kind: string } } };
}

function loginOf(connection: object): Login | undefined {
  if (offers<Admitting>(connection, 'admit'))
    return (request) => {
      const admission = connection.admit(request);
      if ('rejection' in admission) return admission.rejection;
      // The endpoints start work and change settings, so a guest of the host gets none of them.
      return (admission.peer.principal?.kind ?? 'owner') === 'owner' ? undefined : 403;
    };
  if (offers<{ requestRejection: Login }>(connection, 'requestRejection'))
    return (request) => connection.requestRejection(request);
  return undefined;
}

const requestSchema = z.object({
  type: z.literal('client-request'),
  rpcId: z.string(),
  method: z.string(),
  payload: z.unknown(),
});

function rejectionOf(login: Login, request: IncomingMessage): number | undefined {
  const { host = '', 'content-type': type = '', 'content-length': length } = request.headers;
  const rejection = LOOPBACK.test(host) ? login(request) : 403;
  if (rejection) return rejection;
  if (request.method !== 'POST') return 404;
  if (!/^application\/json\b/i.test(type)) return 415;
  if (length === undefined) return 411;
  return Number(length) > MOST_BODY_BYTES ? 413 : undefined;
}

/** Hosts with a login throw when a plugin asks for an RPC channel, so this speaks the same wire itself. */
function serveBehindLogin(ctx: Context, login: Login, endpoints: Endpoints): void {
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

/** `ctx` has the web server and its connection. */
export function serve(ctx: Context, endpoints: Endpoints): void {
  const login = loginOf(ctx.connection);
  if (login) serveBehindLogin(ctx, login, endpoints);
  else serveOnConnection(ctx, endpoints);
}
