/** What one writer costs in a small repository and in a large one. */

import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { WebHost } from '../testkit/dsh.ts';
import { scratch } from '../testkit/install.ts';
import { bash } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, median, times, whole } from './figures.ts';
import { onHost } from './host.ts';
import { rounds } from './progress.ts';
import { filesIn, timed } from './projects.ts';
import {
  allSpare,
  checkoutsOf,
  type Hold,
  landing,
  MOST_HOLD_MS,
  patiently,
  watching,
} from './watch.ts';
import { sideBySide } from './writers.ts';

const ROUNDS = 3;
const [SMALL, LARGE] = [5_000, 50_000];
const IGNORED = 30_000;
const LANDED = 1_000;

async function worktreeAdd(repo: Repository): Promise<number> {
  const folder = scratch('worktree');
  const ms = await timed(() => repo.git('worktree', 'add', '--quiet', '--detach', folder));
  rmSync(folder, { recursive: true });
  repo.git('worktree', 'prune');
  return ms;
}

interface Run {
  /** From the tool call until the plugin asks the host for the child. */
  readonly readyMs: number;
  /** From the child's report until the orchestrator is told: check, proof and landing. */
  readonly landMs: number;
  readonly diffMs: number;
  readonly undoMs: number;
  readonly checkout: Hold;
  readonly landing: Hold;
}

let runs = 0;

async function runTask(host: WebHost, repo: Repository, command: string): Promise<Run> {
  const id = `t${++runs}`;
  repo.write({ 'src/0/0/0.js': `// The user's edit before ${id}.\n` });
  const session = await host.open({ workspace: repo.root });
  const child = session.child(`Write ${id}`);
  let [calledAt, landMs] = [0, 0];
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
    const reportedAt = performance.now();
    last.reply('Written.');
    landMs = (await landing(session, [id])) - reportedAt;
    await allSpare(host);
  });
  const diffMs = await timed(async () => {
    if (!('patch' in (await host.rpc('diff', { parentId: session.id, id }))))
      throw new Error(`${id} has no diff.`);
  });
  const undoMs = await timed(() => session.userActs('undo', { id }));
  await session.reaches(id, 'cancelled');
  return { readyMs: askedAt - calledAt, landMs, diffMs, undoMs, checkout, landing: landed };
}

function largestCheckoutMb(host: WebHost): number {
  const folders = readdirSync(checkoutsOf(host)).map((name) => join(checkoutsOf(host), name));
  const lines = execFileSync('du', ['-sk', ...folders], { encoding: 'utf8' }).trim();
  return Math.max(...lines.split('\n').map((line) => Number.parseInt(line, 10))) / 1024;
}

interface Costs {
  readonly cold: Run;
  readonly warm: Run[];
  readonly diskMb: number;
}

async function costsIn(host: WebHost, size: number): Promise<Costs & { repo: Repository }> {
  const repo = Repository.create();
  repo.git('config', 'gc.auto', '0');
  repo.commit({ ...filesIn('src', size), '.gitignore': 'node_modules\n' });
  repo.git('gc', '--quiet');
  repo.write(filesIn('node_modules', IGNORED));
  const cold = await runTask(host, repo, 'touch ID');
  const warm: Run[] = [];
  for (const _ of rounds(`${whole(size)} files`, ROUNDS))
    warm.push(await runTask(host, repo, 'touch ID'));
  return { repo, cold, warm, diskMb: largestCheckoutMb(host) };
}

function growth(small: Costs, large: Costs): Figure[] {
  const warm =
    (key: 'readyMs' | 'landMs' | 'diffMs' | 'undoMs') =>
    (costs: Costs): number =>
      median(costs.warm.map((run) => run[key]));
  const measures: [string, string, (costs: Costs) => number][] = [
    ['First snapshot and cold checkout', 'ms', ({ cold }) => cold.readyMs],
    ['Warm checkout', 'ms', warm('readyMs')],
    ['Check, proof and landing', 'ms', warm('landMs')],
    ['Diff', 'ms', warm('diffMs')],
    ['Undo', 'ms', warm('undoMs')],
    ['Disk for one checkout', 'MB', ({ diskMb }) => diskMb],
  ];
  return measures.map(([measure, unit, of]) =>
    figure(
      `${measure}, ${whole(SMALL)} → ${whole(LARGE)} files, and ${whole(IGNORED)} ignored`,
      `${whole(of(small))} → ${whole(of(large))} ${unit}, ${times(of(large) / of(small))}`,
      `at most ${LARGE / SMALL}×`,
      of(large) / of(small) <= LARGE / SMALL,
    ),
  );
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

async function againstWorktree(host: WebHost, repo: Repository): Promise<Figure> {
  // A worktree has no ignored files either.
  rmSync(repo.path('node_modules'), { recursive: true });
  await runTask(host, repo, 'touch ID');
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (const _ of rounds('against a worktree', ROUNDS)) {
    theirs.push(await worktreeAdd(repo));
    ours.push((await runTask(host, repo, 'touch ID')).readyMs);
  }
  const [own, other] = [median(ours), median(theirs)];
  return figure(
    `Warm checkout, ${whole(LARGE)} files and none ignored`,
    `${whole(own)} ms; \`git worktree add\` ${whole(other)} ms (${times(own / other)})`,
    'at most 0.2×',
    own <= 0.2 * other,
  );
}

export const benchCheckouts = (): Promise<Figure[]> =>
  onHost(async (host) => {
    // The host loads much of its code on first use, which is no part of a checkout.
    await sideBySide(host, 1);
    const [small, large] = [await costsIn(host, SMALL), await costsIn(host, LARGE)];
    const many = 'cp -R src/1 src/ID';
    const bulk = await runTask(host, large.repo, many);
    return [
      ...growth(small, large),
      holdFigure('cold checkout', [large.cold.checkout]),
      holdFigure(
        'warm checkout',
        large.warm.map((run) => run.checkout),
      ),
      holdFigure(`landing ${whole(LANDED)} files`, [bulk.landing]),
      await againstWorktree(host, large.repo),
    ];
  });
