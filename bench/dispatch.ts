/** From the model's tool call to the child's first request. */

import { setTimeout as delay } from 'node:timers/promises';
import type { WebHost } from '../testkit/dsh.ts';
import { call, type Reply } from '../testkit/model.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, median, times } from './figures.ts';
import { benchHost, STANDARD } from './host.ts';

const SAMPLES = 31;
const WARM_UP = 5;
const STORED_SESSIONS = 500;

/** Lets the host finish writing one sample's logs before the next begins. */
const QUIET_MS = 100;

async function sample(host: WebHost, preset: string, dispatch: Reply): Promise<number> {
  const session = await host.open({ preset });
  let calledAt = 0;
  await session.respond(() => {
    calledAt = performance.now();
    return dispatch;
  });
  const request = await session.child('Sample').answer('Sampled.');
  await session.hears('Sampled.');
  await delay(QUIET_MS);
  return request.at - calledAt;
}

async function compare(host: WebHost, label: string): Promise<Figure> {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let index = 0; index < WARM_UP + SAMPLES; index += 1) {
    ours.push(await sample(host, 'sisyphus', goWork('explore', 'Sample')));
    theirs.push(
      await sample(
        host,
        STANDARD,
        call('subagent', { description: 'Sample', prompt: 'Sample', run_in_background: true }),
      ),
    );
  }
  const [own, other] = [median(ours.slice(WARM_UP)), median(theirs.slice(WARM_UP))];
  const result = `${own.toFixed(1)} ms; \`subagent\` ${other.toFixed(1)} ms (${times(own / other)})`;
  return figure(
    `Tool call to the child's first request, ${label}`,
    result,
    'at most 1.1×',
    own <= 1.1 * other,
  );
}

async function storeSessions(host: WebHost): Promise<void> {
  const session = await host.open();
  const fillers = session.child('Filler').always('Filled.');
  await session.respond(
    Array.from({ length: STORED_SESSIONS }, () => goWork('explore', 'Filler', { wait: true })),
  );
  // On a small machine all the children together outlast one wait, so each has a wait of its own.
  for (let index = 0; index < STORED_SESSIONS; index += 1) await fillers.next();
  await session.until('every result to be delivered', async () => {
    const board = await session.board();
    return board && board.active.length + board.queue.length + board.undelivered.length === 0;
  });
  await session.hears('Filled.');
  await session.idle();
  host.model.requests.length = 0;
}

export async function benchDispatch(): Promise<Figure[]> {
  const host = await benchHost();
  try {
    const fresh = await compare(host, 'new home');
    await storeSessions(host);
    return [fresh, await compare(host, `over ${STORED_SESSIONS} stored sessions`)];
  } finally {
    await host.close();
  }
}
