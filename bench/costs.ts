/** Whether a task costs what its change does, or what its project does. */

import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import type { WebHost } from '../testkit/dsh.ts';
import { scratch } from '../testkit/install.ts';
import { bash, type Request } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, median, megabytes, times, whole } from './figures.ts';
import { onHost } from './host.ts';
import { progress, rounds } from './progress.ts';
import { filesIn, timed } from './projects.ts';
import { allSpare, checkoutsOf, landing } from './watch.ts';

const INSTALLED = 60_000;
const ROUNDS = 5;
const GB = 2 ** 30;

const emptyProject = (): Repository => Repository.create({ '.gitignore': 'node_modules\ndata\n' });

let tasks = 0;

/** Writers that each add a file, from the tool calls until the first child's first request, and until the last result. */
async function write(
  host: WebHost,
  repo: Repository,
  count = 1,
  check = (_id: string): string => 'true',
): Promise<{ startMs: number; allMs: number }> {
  const ids = Array.from({ length: count }, () => `t${++tasks}x`);
  const session = await host.open({ workspace: repo.root });
  const children = ids.map((id) => session.child(`Write ${id}`));
  for (const [index, child] of children.entries())
    child.always(({ results }: Request) =>
      results.length > 0 ? 'Written.' : bash(`touch ${ids[index]}`),
    );
  let calledAt = 0;
  await session.respond(() => {
    calledAt = performance.now();
    return ids.map((id) => goWork('hermes', `Write ${id}`, { id, check: check(id) }));
  });
  const allMs = (await landing(session, ids)) - calledAt;
  await allSpare(host);
  return { allMs, startMs: (children[0]?.requests[0]?.at ?? Number.NaN) - calledAt };
}

async function byHand(repo: Repository): Promise<number> {
  const folder = scratch('worktree');
  const ms = await timed(() => {
    repo.git('worktree', 'add', '--quiet', '--detach', folder);
    execFileSync('cp', ['-a', repo.path('node_modules'), folder]);
  });
  rmSync(folder, { recursive: true });
  repo.git('worktree', 'prune');
  return ms;
}

export const benchPackages = (): Promise<Figure[]> =>
  onHost(async (host) => {
    const [bare, full] = [emptyProject(), emptyProject()];
    progress(`writing ${whole(INSTALLED)} files`);
    // A thousand packages, of sixty files each.
    for (let index = 0; index < INSTALLED / 60; index += 1)
      full.write(filesIn(`node_modules/p${index}`, 60));
    execFileSync('sync');
    // The host loads much of its code on first use.
    await write(host, bare);
    const cold = await write(host, full);
    const samples = [];
    for (const _ of rounds('a task with and without packages', ROUNDS))
      samples.push({ without: await write(host, bare), with: await write(host, full) });
    const copyMs = median([await byHand(full), await byHand(full), await byHand(full)]);
    const [withMs, withoutMs] = [
      median(samples.map((each) => each.with.allMs)),
      median(samples.map((each) => each.without.allMs)),
    ];
    const start = (state: string, ms: number, most: number): Figure =>
      figure(
        `To the child's first request in that project, ${state}`,
        `${whole(ms)} ms; \`git worktree add\` and \`cp -a\` ${whole(copyMs)} ms (${times(ms / copyMs)})`,
        `below ${most}×`,
        ms < most * copyMs,
      );
    return [
      figure(
        `A task with an instant check, with ${whole(INSTALLED)} installed files`,
        `${whole(withMs)} ms; with none ${whole(withoutMs)} ms (${times(withMs / withoutMs)})`,
        'at most 1.5×',
        withMs <= 1.5 * withoutMs,
      ),
      start('cold', cold.startMs, 1),
      start('warm', median(samples.map((each) => each.with.startMs)), 0.1),
    ];
  });

/** The most that the checkouts take while `work` runs, above what they took before. */
async function peakBytes(host: WebHost, work: () => Promise<unknown>): Promise<number> {
  // `du` fails when a checkout is renamed under it, and still prints what it has counted.
  const bytes = (): Promise<number> =>
    new Promise((resolve) =>
      execFile('du', ['-sk', `${checkoutsOf(host)}/`], (_, output) =>
        resolve(Number.parseInt(output, 10) * 1024 || 0),
      ),
    );
  const before = await bytes();
  let [peak, isOver] = [before, false];
  const working = work().finally(() => {
    isOver = true;
  });
  for (; !isOver; await Promise.race([working, new Promise((end) => setTimeout(end, 500))]))
    peak = Math.max(peak, await bytes());
  await working;
  return Math.max(peak, await bytes()) - before;
}

export const benchDisk = (): Promise<Figure[]> =>
  onHost(async (host) => {
    await host.set({ slots: 6 });
    const repo = emptyProject().write({ 'data/README': '' });
    for (let index = 0; index < 1_024; index += 1)
      writeFileSync(repo.path(`data/${index}.bin`), Buffer.alloc(GB / 1_024, index));
    const reads = (id: string): string => `test -s data/7.bin && test -f ${id}`;
    const peak = await peakBytes(host, () => write(host, repo, 6, reads));
    return [
      figure(
        'Peak disk for six writers, with 1 GB of ignored files',
        megabytes(peak),
        'at most 2 GB',
        peak <= 2 * GB,
      ),
    ];
  });

export function benchGit(): Promise<Figure[]> {
  const GIT_TRACE2 = join(scratch('trace'), 'log');
  // The host runs git too, but without this setting.
  const runs = (): number =>
    existsSync(GIT_TRACE2)
      ? (readFileSync(GIT_TRACE2, 'utf8').match(/ start .*core\.hooksPath=\/dev\/null/g)?.length ??
        0)
      : 0;
  return onHost(
    async (host) => {
      const [repo, counts] = [emptyProject(), [] as number[]];
      for (const _ of rounds('runs of git', ROUNDS)) {
        const before = runs();
        await write(host, repo);
        counts.push(runs() - before);
      }
      const count = median(counts);
      return [
        figure(
          'Runs of git for one warm task, with the cleaning afterwards',
          `${count}`,
          'at most 25',
          count <= 25,
        ),
      ];
    },
    { GIT_TRACE2 },
  );
}

const busyMs = (): number =>
  cpus().reduce((sum, { times: { user, nice, sys } }) => sum + user + nice + sys, 0);

async function costOf(host: WebHost, count: number): Promise<number[]> {
  progress(`${count} writers`);
  const checksRun = (): Promise<number> => host.call('/probe', 'checksRun', {});
  const [checks, began] = [await checksRun(), busyMs()];
  const bytes = await peakBytes(host, () =>
    write(host, emptyProject(), count, (id) => `test -f ${id}`),
  );
  return [(await checksRun()) - checks, (busyMs() - began) / 1_000, bytes / 2 ** 20];
}

export const benchScale = (): Promise<Figure[]> =>
  onHost(async (host) => {
    await write(host, emptyProject());
    const [few, many] = [await costOf(host, 10), await costOf(host, 100)];
    return ['runs of checks', "seconds of the machine's processor time", 'MB of disk'].map(
      (unit, index) => {
        const [from = 0, to = 0] = [few[index], many[index]];
        return figure(
          `From 10 to 100 writers: ${unit}`,
          `${+from.toFixed(1)} → ${+to.toFixed(1)}, ${times(to / from)}`,
          'at most 11×',
          to <= 11 * from,
        );
      },
    );
  });
