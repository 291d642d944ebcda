/** Makes a session that has had no turn one that the WebUI lists, with tabs. */

import { offers } from '../abilities/offers.ts';
import type { Bridge } from '../bridge.ts';
import { nudge } from '../conversation/delivery.ts';
import type { Agent } from '../host-types.ts';

interface Titles {
  rename(session: Agent['session'], title: string): unknown;
}

export async function showSession(bridge: Bridge, agent: Agent, title: string): Promise<void> {
  const { ctx } = bridge;
  const titles: object | undefined = ctx.get('sessionTitle');
  if (offers<Titles>(titles, 'rename')) titles.rename(agent.session, title);
  // The WebUI hides a session that has had no turn. This one has no step, so no model is called.
  agent.steer(nudge(bridge));
  await agent.whenIdle();
  // Its children are resumed through it after a crash, so it must be on disk before they are.
  await ctx.sessions.flush(agent.session);
}
