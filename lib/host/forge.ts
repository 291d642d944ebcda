/** Sessions for a forge's events, which no user opens. */

import type { OpenSession, SessionRequest } from '../app/forge/context.ts';
import type { LiveParent } from '../engine/ports.ts';
import { followForgeSettings } from '../entry/forge/service.ts';
import { offers } from './abilities/offers.ts';
import type { Bridge } from './bridge.ts';
import { nudge } from './delivery.ts';
import type { Agent, Context, SessionId } from './host-types.ts';
import type { Members } from './members.ts';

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

interface Titles {
  rename(session: Agent['session'], title: string): unknown;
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
    const titles: object | undefined = ctx.get('sessionTitle');
    if (offers<Titles>(titles, 'rename')) titles.rename(agent.session, request.title);
    // The WebUI hides a session that has had no turn. This one has no step, so no model is called.
    agent.steer(nudge(bridge));
    await agent.whenIdle();
    // Its children are resumed through it after a crash, so it must be on disk before they are.
    await ctx.sessions.flush(agent.session);
  };
}

/** The run's own session has the user's tree as its folder, so the event gets another. */
export function headlessSessions(bridge: Bridge, members: Members, own: LiveParent): OpenSession {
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

/** Only a profile with presets outlives one goal, and so only it listens. */
export function serveForge(bridge: Bridge, members: Members): void {
  bridge.ctx.inject(['agentPresets'], (scoped) => {
    scoped.effect(() => followForgeSettings(bridge.app, webSessions(bridge, members)));
  });
}
