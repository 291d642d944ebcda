/** The largest inputs, on the real host: a group of 2,000, a 10 MB result, and 1 GB from a check. */

import type { WebHost } from '../testkit/dsh.ts';
import { goWork, type Session } from '../testkit/session.ts';
import { type Figure, figure, megabytes, whole } from './figures.ts';
import { onHost } from './host.ts';
import { MOST_HOLD_MS, patiently, watching } from './watch.ts';

interface Case {
  readonly name: string;
  readonly task: object;
  readonly report: string;
  /** What the orchestrator must be told. */
  readonly outcome: string;
}

const CASES: Case[] = [
  {
    name: 'A 10 MB result',
    task: {},
    report: 'A <long> line.\n'.repeat(700_000),
    outcome: 'status="done"',
  },
  {
    name: 'A check that prints 1 GB',
    task: { check: 'yes | head -c 1000000000' },
    report: 'Done.',
    outcome: 'check passed',
  },
  {
    name: 'A group of 2,000 items',
    task: { each: Array.from({ length: 2_000 }, (_, index) => `item-${index}`) },
    report: 'Done.',
    outcome: '2000 of 2000 done',
  },
];

async function run(session: Session, { task, report, outcome }: Case): Promise<number> {
  const { model } = session.host;
  model.on(({ sessionId }) => {
    // Thousands of requests would slow the search for the orchestrator's.
    if (sessionId === session.id) return undefined;
    model.requests.splice(0, Number.POSITIVE_INFINITY, ...session.self.requests);
    return report;
  });
  await session.respond(goWork('explore', 'Look at {item}', { ...task, wait: true }));
  await patiently('the result', () => session.self.requests[1]);
  const { news = '' } = session.self.requests[1] ?? {};
  if (!news.includes(outcome)) throw new Error(`Expected ${outcome} in: ${news}`);
  return news.length;
}

async function measure(host: WebHost, each: Case): Promise<Figure> {
  const session = await host.open();
  let told = 0;
  await host.call('/probe', 'startProfile', {});
  const { grownBytes, waitMs } = await watching(host, async () => {
    told = await run(session, each);
  });
  const own = await host.call<{ longestMs: number; where: string }>('/probe', 'stopProfile', {});
  return figure(
    each.name,
    `hold by the plugin ${whole(own.longestMs)} ms (${own.where}), by anything ${whole(waitMs)} ms; the host grew by ${megabytes(grownBytes)}; ${whole(told)} characters told`,
    `the plugin's hold under ${MOST_HOLD_MS} ms`,
    own.longestMs < MOST_HOLD_MS,
  );
}

export const benchLarge = (): Promise<Figure[]> =>
  onHost(async (host) => {
    // The host loads much of its code on first use.
    await run(await host.open(), {
      name: '',
      task: { check: 'true' },
      report: 'Done.',
      outcome: 'done',
    });
    const figures: Figure[] = [];
    for (const each of CASES) figures.push(await measure(host, each));
    return figures;
  });
