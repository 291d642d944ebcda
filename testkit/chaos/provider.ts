/** The provider's part: it spoils a share of all requests, the orchestrator's included. */

import type { Reply, Request } from '../model.ts';
import { type Mishap, textOf } from './record.ts';

const LEAK =
  '<｜DSML｜tool_calls><｜DSML｜invoke name="glob"></｜DSML｜invoke></｜DSML｜tool_calls>';

const REPLIES: Readonly<Record<Mishap['kind'], readonly Reply[]>> = {
  'rate limits': [{ status: 429 }, { status: 429, retryAfter: 1 }],
  'cut streams': [
    { text: 'Half a', breaks: 'stream' },
    { text: 'Half a', breaks: 'connection' },
  ],
  'leaks of markup': [LEAK],
};

export const MISHAPS = Object.keys(REPLIES) as Mishap['kind'][];

/** What takes the place of the model's answer, if anything does. */
export function mishapFrom(
  random: () => number,
  share: number,
): { kind: Mishap['kind']; reply: Reply } | undefined {
  const pick = <Item>(items: readonly Item[]): Item | undefined =>
    items[Math.floor(random() * items.length)];
  const kind = random() < share ? pick(MISHAPS) : undefined;
  const reply = kind && pick(REPLIES[kind]);
  return kind && reply ? { kind, reply } : undefined;
}

/** A leaked answer did nothing, so what came before it is still news to the actor. */
export function withoutLeaks(request: Request): Request {
  const messages = request.messages.filter(
    ({ role, text }) => role !== 'assistant' || text !== LEAK,
  );
  const recent = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const results = recent.flatMap(({ role, text }) => (role === 'tool' ? [text] : []));
  return { ...request, messages, results, news: textOf(recent, 'user') };
}
