/** An order is only text. What the user has attached to it is found in the child's log, which outlasts the host. */

import { mayBeBrief } from '../conversation/delivery.ts';
import type { SessionEvent, UserMessage } from '../host-types.ts';

/** The messages that steps have taken from the inbox. The user may also withdraw one. */
function claimedIn(events: readonly SessionEvent[]): UserMessage[] {
  const queues = { 'next-turn': [] as UserMessage[], 'next-step': [] as UserMessage[] };
  return events.flatMap(({ type, data }) => {
    if (type !== 'agent/inbox/spliced') return [];
    const removed = queues[data.target].splice(
      data.start,
      data.removedCount ?? 0,
      ...data.inserted,
    );
    return data.outcome ? [] : removed;
  });
}

/** The user's messages that no step has shown, without their text. */
export function unseenAttachments(events: readonly SessionEvent[]): UserMessage[] {
  const seen = new Set(
    events.flatMap(({ type, data }) => (type === 'user/message' ? data.id : [])),
  );
  const [, ...later] = claimedIn(events).filter(mayBeBrief);
  return later
    .filter(({ id, source }) => source.kind === 'user' && !seen.has(id))
    .map((message) => ({
      ...message,
      content: message.content.filter(({ type }) => type !== 'text'),
    }))
    .filter(({ content }) => content.length > 0);
}
