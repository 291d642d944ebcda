/** Four chains of three tasks, run through each tool with as few requests and bytes as it allows. */

import { setTimeout as delay } from 'node:timers/promises';
import type { WebHost } from '../testkit/dsh.ts';
import { call, type Reply, type Request } from '../testkit/model.ts';
import { goWork } from '../testkit/session.ts';
import { CHAIN_MS, CHAINS, LINKS, ORCHESTRATOR_MS, workflowOf } from './chains.ts';
import { type Figure, figure, median, times, whole } from './figures.ts';
import { benchHost, STANDARD } from './host.ts';
import { rounds } from './progress.ts';

const ROUNDS = 9;
const CRITICAL_PATH_MS = 2 * ORCHESTRATOR_MS + LINKS.length * Math.max(...CHAIN_MS);

const briefOf = (chain: number | string, link: number | string): string =>
  `Chain ${chain}, link ${link}: do the next part.`;
const resultOf = (chain: number, link: number): string =>
  `Result ${chain}.${link} `.padEnd(2_000, 'word ').trimEnd().padEnd(2_000, '.');

/** Each driver gives the orchestrator's answers before its final one. */
const DRIVERS: Record<string, { preset: string; steps: Reply[] }> = {
  sisyphus: {
    preset: 'sisyphus',
    steps: [
      LINKS.flatMap((link) =>
        CHAINS.map((chain) =>
          goWork('explore', briefOf(chain, link), {
            id: `${chain}.${link}`,
            after: link > 0 ? [`${chain}.${link - 1}`] : undefined,
            wait: (chain === 3 && link === 2) || undefined,
          }),
        ),
      ),
    ],
  },
  workflow: {
    preset: STANDARD,
    steps: [workflowOf(`'${briefOf("'+c+'", "'+l+'")}'+(l?p:'')`)],
  },
  subagent: {
    preset: STANDARD,
    steps: LINKS.map((link) =>
      CHAINS.map((chain) =>
        call('subagent', {
          description: `${chain}.${link}`,
          prompt: briefOf(chain, link) + (link > 0 ? resultOf(chain, link - 1) : ''),
          run_in_background: false,
        }),
      ),
    ),
  },
};

interface Round {
  readonly requests: readonly Request[];
  readonly bytes: number;
  readonly makespanMs: number;
}

async function playChild({ opening, told }: Request): Promise<Reply | undefined> {
  const [chain, link] =
    opening
      .match(/^Chain (\d), link (\d)/)
      ?.slice(1)
      .map(Number) ?? [];
  if (chain === undefined || link === undefined) return undefined;
  if (link > 0 && !told.includes(resultOf(chain, link - 1)))
    throw new Error(`${opening} lacks its input.`);
  return delay(CHAIN_MS[chain], resultOf(chain, link));
}

async function play(host: WebHost, { preset, steps }: (typeof DRIVERS)[string]): Promise<Round> {
  const session = await host.open({ preset });
  let endedAt: number | undefined;
  const waiting = [...steps];
  session.self.always(async ({ body }) => {
    await delay(ORCHESTRATOR_MS);
    // From host 0.2 on `subagent` cannot be waited for, and each child's end wakes the orchestrator.
    const isEnded = (link: number): boolean =>
      CHAINS.every((chain) => body.includes(resultOf(chain, link)));
    const sent = steps.length - waiting.length;
    if (waiting.length > 0) return sent === 0 || isEnded(sent - 1) ? waiting.shift() : 'Waiting.';
    if (!isEnded(LINKS.length - 1)) return 'Waiting.';
    endedAt ??= performance.now();
    return 'All four chains are done.';
  });
  await session.prompt('Work through the four chains.');
  const answeredAt = await session.until('the last answer', () => endedAt);
  await session.idle();
  const { requests } = session.self;
  const bytes = requests.reduce((sum, { body }) => sum + Buffer.byteLength(body), 0);
  return { requests, bytes, makespanMs: answeredAt - (requests[0]?.at ?? 0) };
}

function messageBytes({ body }: Request): number {
  const { messages }: { messages: { role: string }[] } = JSON.parse(body);
  return Buffer.byteLength(JSON.stringify(messages.filter(({ role }) => role !== 'system')));
}

export async function benchPlan(): Promise<Figure[]> {
  const host = await benchHost();
  host.model.on(playChild);
  const samples: Record<string, Round[]> = {};
  try {
    // Taking turns spreads the machine's noise evenly. The first round only warms up.
    for (const round of rounds('plan', ROUNDS + 1)) {
      for (const [name, driver] of Object.entries(DRIVERS)) {
        const played = await play(host, driver);
        samples[name] = round === 0 ? [] : [...(samples[name] ?? []), played];
      }
    }
  } finally {
    await host.close();
  }
  const of = (value: (round: Round) => number): [number, number, number] => {
    const medianOf = (driver: string): number => median((samples[driver] ?? []).map(value));
    return [medianOf('sisyphus'), medianOf('workflow'), medianOf('subagent')];
  };
  const sideBySide = (values: number[], unit: string): string =>
    `${whole(values[0] ?? 0)}${unit}; \`workflow\` ${whole(values[1] ?? 0)}${unit}, \`subagent\` ${whole(values[2] ?? 0)}${unit}`;
  const [requests, bytes, spans] = [
    of((r) => r.requests.length),
    of((r) => r.bytes),
    of((r) => r.makespanMs),
  ];
  const beyond = of(({ requests }) => requests.reduce((sum, each) => sum + messageBytes(each), 0));
  return [
    figure('Orchestrator requests for the plan', sideBySide(requests, ''), '2', requests[0] === 2),
    figure(
      "Bytes sent to the orchestrator's model",
      `${sideBySide(bytes, '')} (${times(bytes[0] / bytes[1])})`,
      'at most 0.8× `workflow`',
      bytes[0] <= 0.8 * bytes[1],
    ),
    figure(
      'Those of the conversation, without the prompt and schemas',
      `${sideBySide(beyond, '')} (${times(beyond[0] / beyond[1])})`,
      'at most 1.0× `workflow`',
      beyond[0] <= beyond[1],
    ),
    figure('Makespan', sideBySide(spans, ' ms'), "at most `workflow`'s", spans[0] <= spans[1]),
    figure(
      `Makespan over the critical path (${whole(CRITICAL_PATH_MS)} ms)`,
      times(spans[0] / CRITICAL_PATH_MS),
      'at most 1.1×',
      spans[0] <= 1.1 * CRITICAL_PATH_MS,
    ),
  ];
}
