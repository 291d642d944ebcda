/** Hosts that resume a child with `sendMessage`, and still start it as continuable: 0.1.2 to 0.1.6. */

import { serveBehindLogin } from '../channel.ts';
import { type Generation, offers } from '../generation.ts';
import type { Agent, ContentBlock, Context, SessionId } from '../host-types.ts';
import { continuableHost } from './followup.ts';

export interface Messaging {
  sendMessage(
    sender: Agent,
    to: SessionId,
    content: ContentBlock[],
    options: { signal: AbortSignal },
  ): Promise<unknown>;
}

export const resumeBy =
  (subagents: Messaging): Generation['resume'] =>
  ({ parent, childId, content, signal }) =>
    subagents.sendMessage(parent, childId, content, { signal });

export function messagingHost(ctx: Context): Generation | undefined {
  const common = continuableHost(ctx);
  const { subagents } = ctx;
  if (!common || !offers<Messaging>(subagents, 'sendMessage')) return undefined;
  return { ...common, resume: resumeBy(subagents), serve: serveBehindLogin };
}
