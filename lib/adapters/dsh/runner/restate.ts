import { restatedToChild } from '../../../core/text/restate.ts';
import type { Bridge } from '../bridge.ts';
import { isRelayed, mayBeBrief, remark, textOf } from '../conversation/delivery.ts';
import type { Agent, UserMessage } from '../host-types.ts';

/**
 * The brief and the notices that a compaction has taken out of a child's conversation. They are read
 * from its log, since the ledger drops a notice once it is delivered.
 */
export async function restatementFor(
  bridge: Bridge,
  agent: Agent,
  room: number,
): Promise<UserMessage | undefined> {
  const { events } = await bridge.ctx.sessionQuery.readSession(agent.id);
  const shown = new Set(agent.session.deriveMessages().map(({ id }) => id));
  const messages = events.flatMap(({ type, data }) => (type === 'user/message' ? [data] : []));
  const brief = messages.find(mayBeBrief);
  const told = messages.filter((message) => isRelayed(bridge, message) && !shown.has(message.id));
  if (!brief || (shown.has(brief.id) && told.length === 0)) return undefined;
  const text = restatedToChild(
    textOf(brief.content),
    told.map(({ content }) => textOf(content)),
    room,
  );
  const message = remark(bridge, text);
  return {
    ...message,
    content: [...message.content, ...brief.content.filter(({ type }) => type === 'image')],
  };
}
