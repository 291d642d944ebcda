/** Writers of one file side by side, and checkouts and landings in a large repository. */

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { WebHost } from '../testkit/dsh.ts';
import { scratch } from '../testkit/install.ts';
import { bash, type Request } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { goWork, type Session } from '../testkit/session.ts';
import { type Figure, figure, median, times, whole } from './figures.ts';
import { benchHost } from './host.ts';

const ROUNDS = 5;
const WRITERS = 6;
const MODEL_MS = 6_000;
const CHECK = 'sleep 2';
const FILES = 50_000;
const IGNORED = 30_000;
const LANDED = 1_000;
const MOST_HOLD_MS = 50;
/** A cold checkout on a busy machine outlasts the waits of the test kit. */
const PATIENCE_MS = 600_000;

async function patiently(what: string, probe: () => unknown): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await probe())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await delay(20);
  }
}

/** Returns when the orchestrator was told of the last of these tasks. */
async function landing(session: Session, ids: readonly string[]): Promise<number> {
  const tells = (id: string): Request | undefined =>
    session.self.requests.find(({ news }) => new RegExp(`<task-result[^>]* id="${id}"`).test(news));
  await patiently('the results', () => ids.every(tells));
  for (const id of ids) await session.reaches(id, 'done');
  return Math.max(...ids.map((id) => tells(id)?.at ?? 0));
}

const allSpare = ({ home }: WebHost): Promise<void> =>
  patiently('the checkouts to be spare', () => {
    const folder = join(home, 'dsh-sisyphus/checkouts');
    return existsSync(folder) && readdirSync(folder).every((name) => name.startsWith('spare'));
  });

/** From the tool calls to the orchestrator's request with the last result. Each checkout is cold. */
async function writers(host: WebHost, count: number): Promise<number> {
  const ids = Array.from({ length: count }, (_, index) => `w${index}`);
  const sections = Array.from({ length: WRITERS }, (_, index) => `todo w${index}\n-\n-\n-\n`);
  const repo = Repository.create({ 'README.md': sections.join('') });
  const session = await host.open({ workspace: repo.root });
  for (const id of ids) {
    session.child(`Write ${id}`).always(async ({ results }: Request) => {
      await delay(MODEL_MS / 2);
      return results.length > 0 ? 'Written.' : bash(`perl -pi -e 's/todo ${id}/done/' README.md`);
    });
  }
  let calledAt = 0;
  await session.respond(() => {
    calledAt = performance.now();
    return ids.map((id) =>
      goWork('hermes', `Write ${id}`, { id, check: CHECK, writes: ['README.md'] }),
    );
  });
  const endedAt = await landing(session, ids);
  if (repo.read('README.md')?.match(/done/g)?.length !== count)
    throw new Error('An edit was lost.');
  await allSpare(host);
  return endedAt - calledAt;
}

async function compareWriters(host: WebHost): Promise<Figure> {
  const [one, six]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    one.push(await writers(host, 1));
    six.push(await writers(host, WRITERS));
  }
  const ratio = median(six) / median(one);
  return figure(
    `${WRITERS} writers of one file`,
    `${whole(median(six))} ms; one ${whole(median(one))} ms (${times(ratio)}); worst round ${times(Math.max(...six) / median(one))}`,
    'at most 1.25×, never over 2×',
    ratio <= 1.25 && Math.max(...six) <= 2 * median(one),
  );
}

/** Fifty files of about 1 kB to a folder. */
const filesIn = (top: string, count: number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${top}/${Math.floor(index / 1_000)}/${Math.floor(index / 50)}/${index}.js`,
      `export const value = ${index};\n`.repeat(40),
    ]),
  );

function worktreeAdd(repo: Repository): number {
  const folder = scratch('worktree');
  const began = performance.now();
  repo.git('worktree', 'add', '--quiet', '--detach', folder);
  const ms = performance.now() - began;
  rmSync(folder, { recursive: true });
  repo.git('worktree', 'prune');
  return ms;
}

interface Hold {
  readonly waitMs: number;
  readonly cpuMs: number;
}

async function watching(host: WebHost, work: () => Promise<unknown>): Promise<Hold> {
  await host.call('/probe', 'startWatch', {});
  await work();
  return host.call('/probe', 'stopWatch', {});
}

interface Run {
  readonly readyMs: number;
  readonly checkout: Hold;
  readonly landing: Hold;
}

let runs = 0;

/** `readyMs` runs from the tool call until the plugin asks the host for the child. */
async function runTask(host: WebHost, repo: Repository, command: string): Promise<Run> {
  const id = `t${++runs}`;
  repo.write({ 'src/0/0/0.js': `// The user's edit before ${id}.\n` });
  const session = await host.open({ workspace: repo.root });
  const child = session.child(`Write ${id}`);
  let calledAt = 0;
  const checkout = await watching(host, async () => {
    await session.respond(() => {
      calledAt = Date.now();
      return goWork('hermes', `Write ${id}`, { id, check: 'true' });
    });
    await patiently('the child', () => child.requests.length > 0);
  });
  const askedAt: number = await host.call('/probe', 'childAskedAt', {});
  await child.answer(bash(command.replaceAll('ID', id)));
  const last = await child.next();
  const landed = await watching(host, async () => {
    last.reply('Written.');
    await landing(session, [id]);
    await allSpare(host);
  });
  return { readyMs: askedAt - calledAt, checkout, landing: landed };
}

async function compareReady(
  host: WebHost,
  repo: Repository,
  command: string,
): Promise<{ warm: Run[]; result: string; ratio: number }> {
  const [warm, theirs]: [Run[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    theirs.push(worktreeAdd(repo));
    warm.push(await runTask(host, repo, command));
  }
  const [own, other] = [median(warm.map(({ readyMs }) => readyMs)), median(theirs)];
  const result = `${whole(own)} ms; \`git worktree add\` ${whole(other)} ms (${times(own / other)})`;
  return { warm, result, ratio: own / other };
}

function holdFigure(during: string, holds: readonly Hold[]): Figure {
  const waitMs = Math.max(...holds.map((hold) => hold.waitMs));
  const cpuMs = Math.max(...holds.map((hold) => hold.cpuMs));
  return figure(
    `Longest hold of the host's event loop, ${during}`,
    `${whole(waitMs)} ms; ${whole(cpuMs)} ms of processor time`,
    `under ${MOST_HOLD_MS} ms`,
    waitMs < MOST_HOLD_MS,
  );
}

async function largeRepository(host: WebHost): Promise<Figure[]> {
  const repo = Repository.create();
  repo.git('config', 'gc.auto', '0');
  repo.commit({ ...filesIn('src', FILES), '.gitignore': 'node_modules\n' });
  repo.git('gc', '--quiet');
  repo.write(filesIn('node_modules', IGNORED));
  const many = `cp -R src/1 src/ID; cp -R node_modules/1 node_modules/ID`;
  const cold = await runTask(host, repo, many);
  const ignoring = await compareReady(host, repo, many);
  rmSync(repo.path('node_modules'), { recursive: true });
  repo.git('clean', '-fdq');
  await runTask(host, repo, 'touch ID');
  const plain = await compareReady(host, repo, 'touch ID');
  const [size, more] = [`${whole(FILES)} files`, `${whole(IGNORED)} ignored`];
  return [
    figure(`Warm checkout ready, ${size}`, plain.result, 'at most 0.2×', plain.ratio <= 0.2),
    figure(`The same with ${more} files too`, ignoring.result),
    figure(`First snapshot and cold checkout, ${size} and ${more}`, `${whole(cold.readyMs)} ms`),
    holdFigure('cold checkout', [cold.checkout]),
    holdFigure(
      'warm checkout',
      ignoring.warm.map((run) => run.checkout),
    ),
    holdFigure(
      `landing ${whole(LANDED)} files and as many ignored, and cleaning up`,
      [cold, ...ignoring.warm].map((run) => run.landing),
    ),
  ];
}

async function onHost(part: (host: WebHost) => Promise<Figure | Figure[]>): Promise<Figure[]> {
  const host = await benchHost();
  try {
    await host.set({ slots: WRITERS });
    // The host loads much of its code on first use, which is no part of a checkout.
    await writers(host, 1);
    const load = (): string => loadavg()[0]?.toFixed(1) ?? '';
    const before = load();
    const figures = [await part(host)].flat();
    return [...figures, figure('Load average before and after that', `${before}, ${load()}`)];
  } finally {
    await host.close();
  }
}

export const benchWriters = (): Promise<Figure[]> => onHost(compareWriters);
export const benchCheckouts = (): Promise<Figure[]> => onHost(largeRepository);
