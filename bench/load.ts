/** Fifty parents of twenty tasks, all at once. */

import { setTimeout as delay } from 'node:timers/promises';
import type { WebHost } from '../testkit/dsh.ts';
import { call, type Reply, type Request } from '../testkit/model.ts';
import { countOf, goWork, type Session } from '../testkit/session.ts';
import { until } from '../testkit/wait.ts';
import { type Figure, figure, megabytes, whole } from './figures.ts';
import { benchHost, STANDARD } from './host.ts';
import { patiently } from './watch.ts';

const PARENTS = 50;
const TASKS = 20;
const CHILD_MS = 100;
const [SETTLE_MS, SETTLED_BYTES] = [10_000, 2 ** 18];

interface Driver {
  readonly preset: string;
  plan(briefs: string[]): Reply;
}

const OURS: Driver = {
  preset: 'sisyphus',
  plan: (briefs) => briefs.map((brief) => goWork('explore', brief, { wait: true })),
};

/** The same children without the plugin, to tell what the host itself keeps of them. */
const CONTROL: Driver = {
  preset: STANDARD,
  plan: (briefs) =>
    call('workflow', {
      script: `return pipeline(${JSON.stringify(briefs)}, (brief) => agent(brief))`,
      meta: { name: 'load', description: 'Load' },
    }),
};

async function work(host: WebHost, { preset, plan }: Driver, parents: number): Promise<Session[]> {
  const sessions: Session[] = [];
  for (let index = 0; index < parents; index += 1) sessions.push(await host.open({ preset }));
  const finished = new Set<string>();
  for (const [parent, session] of sessions.entries()) {
    session.self.always(({ turn }) => {
      if (turn === 0)
        return plan(Array.from({ length: TASKS }, (_, task) => `Load ${parent}/${task}.`));
      finished.add(session.id);
      return 'Done.';
    });
  }
  await Promise.all(sessions.map((session) => session.prompt('Go.')));
  await patiently('every parent to hear its results', () => finished.size === parents);
  return sessions;
}

/** The actions of probe.mjs, and what each gives back. */
interface Probe {
  startProfile: undefined;
  stopProfile: { longestMs: number; ownMs: number; totalMs: number; where: string };
  closeParents: undefined;
  liveAgents: number;
  heap: number;
  unload: unknown;
  isLoaded: boolean;
}

interface Load {
  readonly sessions: readonly Session[];
  /** The children's briefs, in the order in which they reached the model. */
  readonly starts: readonly string[];
  readonly hold: Probe['stopProfile'];
  /** The whole host's heap over idle, and how much of it unloading the plugin frees. */
  readonly grown: number;
  readonly freed: number;
}

const briefOf = ({ opening }: Request): string | undefined =>
  opening.match(/^Load \d+\/\d+\./)?.[0];

async function load(driver: Driver): Promise<Load> {
  const host = await benchHost();
  const probe = <Action extends keyof Probe>(action: Action): Promise<Probe[Action]> =>
    host.call('/probe', action, {});
  const heapAtRest = async (): Promise<number> => {
    await probe('closeParents');
    await until('every agent to be gone', async () => (await probe('liveAgents')) === 0);
    // The host goes on writing its caches for some seconds, and holds what it has yet to write.
    for (let earlier = Infinity; ; await delay(SETTLE_MS)) {
      const heap = await probe('heap');
      if (earlier - heap < SETTLED_BYTES) return heap;
      earlier = heap;
    }
  };
  try {
    host.model.on((request) => briefOf(request) && delay(CHILD_MS, `Finished ${briefOf(request)}`));
    // Idle is measured after one parent's work, so that code loaded on first use counts as no leak.
    await work(host, driver, 1);
    const idle = await heapAtRest();
    host.model.requests.length = 0;
    await probe('startProfile');
    const sessions = await work(host, driver, PARENTS);
    const hold = await probe('stopProfile');
    const loaded = await heapAtRest();
    if (!(await probe('isLoaded'))) throw new Error('The probe cannot see the plugin.');
    await probe('unload');
    await until('the plugin to be gone', async () => !(await probe('isLoaded')));
    const starts = host.model.requests.flatMap((request) => briefOf(request) ?? []);
    return { sessions, starts, hold, grown: loaded - idle, freed: loaded - (await probe('heap')) };
  } finally {
    await host.close();
  }
}

/** The most tasks of other parents that started while one parent waited for its next. */
function longestWait(order: readonly string[]): number {
  const lastSeen = new Map<string, number>();
  return order.reduce((longest, parent, index) => {
    const wait = index - (lastSeen.get(parent) ?? -1) - 1;
    lastSeen.set(parent, index);
    return Math.max(longest, wait);
  }, 0);
}

export async function benchLoad(): Promise<Figure[]> {
  const { sessions, starts, hold, grown, freed } = await load(OURS);
  const control = await load(CONTROL);
  const total = PARENTS * TASKS;
  const toldOnce = starts.filter((brief) => {
    const parent = sessions[Number(brief.match(/\d+/)?.[0])];
    return countOf(parent?.told ?? '', `Finished ${brief}`) === 1;
  }).length;
  const tasks = new Set(starts).size;
  const wait = longestWait(starts.map((brief) => brief.split('/')[0] ?? ''));
  return [
    figure(
      `${PARENTS} parents of ${TASKS} tasks`,
      `${whole(starts.length)} runs of ${whole(tasks)} tasks; ${whole(toldOnce)} results told exactly once`,
      'none lost or doubled',
      [starts.length, tasks, toldOnce].every((count) => count === total),
    ),
    figure(
      "Most starts between two of one parent's",
      `${wait}; a strict round is ${PARENTS - 1}`,
      'no parent starved: under three rounds',
      wait < 3 * PARENTS,
    ),
    figure(
      'Longest hold of the event loop by plugin code',
      `${hold.longestMs.toFixed(1)} ms (${hold.where}); ${hold.ownMs.toFixed(1)} ms without collections and wrapped methods, and of that kind ${(hold.totalMs / total).toFixed(1)} ms a task in all`,
      'under 50 ms',
      hold.longestMs < 50,
    ),
    figure(
      "The plugin's heap afterwards, parents closed",
      `${megabytes(freed)} is freed by unloading it`,
      'at most 5 MB',
      freed <= 5 * 2 ** 20,
    ),
    figure(
      "The whole host's heap over idle",
      `${megabytes(grown)}; ${megabytes(control.grown)} after the same tasks through \`workflow\``,
    ),
  ];
}
