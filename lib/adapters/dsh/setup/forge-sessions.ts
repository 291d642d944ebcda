/** Sessions for a forge's events, which no user opens. */

import type { Orchestrator } from '../../../engine/ports.ts';
import { followForgeSettings } from '../../../forge/intake/service.ts';
import type { OpenSession, SessionRequest } from '../../../forge/steps/context.ts';
import { offers } from '../abilities/offers.ts';
import { type Bridge, isOneShot } from '../bridge.ts';
import type { Agent, Context, SessionId } from '../host-types.ts';
import type { Members } from '../members.ts';
import { showSession } from './show-session.ts';

interface Creation {
  readonly sessionId: string;
  readonly cwd: string;
  readonly agentPreset: string;
}

interface Controller {
  create(request: Creation): Promise<unknown>;
  resolveAgent(id: string): Promise<{ error?: Error & { code?: string } }>;
}

interface Proxy {
  create(request: {
    rpcId: string;
    payload: Creation;
  }): Promise<{ result: { error?: { message: string } } }>;
}

/** Through the service that the WebUI calls, which differs from host to host. */
async function createOrResume(ctx: Context, { id, workspace }: SessionRequest): Promise<void> {
  const payload = { sessionId: id, cwd: workspace, agentPreset: 'sisyphus' };
  const controller: object | undefined = ctx.get('sessionController');
  if (offers<Controller>(controller, 'create', 'resolveAgent')) {
    // Given the id of a session that has had a turn, host 0.2 would create another.
    const { error } = await controller.resolveAgent(id);
    if (error && !/not-found/.test(error.code ?? '')) throw error;
    if (error) await controller.create(payload);
    return;
  }
  const proxy: object | undefined = ctx.get('apiProxy')?.sessions;
  if (!offers<Proxy>(proxy, 'create'))
    throw new Error('This host offers no way to open a session. Use the web profile.');
  const { result } = await proxy.create({ rpcId: crypto.randomUUID(), payload });
  if (result.error) throw new Error(result.error.message);
}

function admit({ ctx }: Bridge, members: Members, id: string): Agent {
  const agent = ctx.agents.get(id as SessionId);
  if (agent && members.admit(agent)) return agent;
  throw new Error(`The session ${id} did not get the Sisyphus preset.`);
}

function webSessions(bridge: Bridge, members: Members): OpenSession {
  const { ctx, app } = bridge;
  return async (request) => {
    // An event may be waiting while the host still loads its services and our preset.
    await ctx.get('loader')?.await();
    await createOrResume(ctx, request);
    const agent = admit(bridge, members, request.id);
    if (app.boards.peek(request.id)?.head.taskCount) return;
    await showSession(bridge, agent, request.title);
  };
}

/** The run's own session has the user's tree as its folder, so the event gets another. */
export function headlessSessions(bridge: Bridge, members: Members, own: Orchestrator): OpenSession {
  return async ({ id, workspace }) => {
    const { provider, model } = own.model();
    await bridge.ctx.agents.create({
      sessionId: id as string as SessionId,
      meta: { cwd: workspace },
      agentOptions: { provider, model },
    });
    admit(bridge, members, id);
  };
}

/** Only a profile that outlives one goal listens. */
export function serveForge(bridge: Bridge, members: Members): void {
  bridge.ctx.inject(['agentPresets'], (scoped) => {
    if (isOneShot({ ...bridge, ctx: scoped })) return;
    scoped.effect(() => followForgeSettings(bridge.app, webSessions(bridge, members)));
  });
}
