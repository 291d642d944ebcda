/** Whether the core and ledger slow down as finished tasks pile up. No host takes part. */

import { snapshotsOf } from '../lib/app/snapshot.ts';
import { type Runtime, startRuntime } from '../lib/compose.ts';
import { Settings } from '../lib/config/settings.ts';
import { asParentId, asTaskId, type ParentId } from '../lib/contract/vocabulary.ts';
import { dispatch } from '../lib/core/commands/dispatch.ts';
import { endRun, startRun } from '../lib/core/commands/runs.ts';
import type { Command } from '../lib/core/draft.ts';
import { confirm, offer } from '../lib/core/letters.ts';
import { ROOT } from '../testkit/hosts.ts';
import { scratch } from '../testkit/install.ts';
import { type Figure, figure, median, times } from './figures.ts';

/** Tasks per parent. The first parent is the one that is measured. */
const SHAPES: Record<string, number[]> = {
  '1,000': [100, ...Array(45).fill(20)],
  '100,000': [100, ...Array(4_995).fill(20)],
  '10,000 in one parent': [10_000, ...Array(45).fill(20)],
};
const SAMPLES = 201;
const PARENT = asParentId('parent-0');

function open(home: string): Runtime {
  const refuse = (): never => {
    throw new Error('No model is called here.');
  };
  return startRuntime({
    ...{ home, packageRoot: ROOT, warn: console.error, childCap: () => 0 },
    settings: new Settings({ maxDispatches: 1e9 }, console.error),
    catalogue: { list: refuse, problemWith: refuse, providersOf: refuse },
  });
}

/** A task's whole life, from its dispatch to the delivery of its result. */
function lifeOf(name: string): Command[] {
  const id = asTaskId(name);
  const order = {
    id,
    agent: 'explore',
    access: 'read',
    prompt: 'Look. '.repeat(30),
    priority: 'normal',
    purpose: { kind: 'work' },
    after: [],
    review: 'none',
  } as const;
  return [
    (draft) => dispatch(draft, { batch: name, workspace: '/work' }, order),
    (draft) => startRun(draft, id),
    (draft) => endRun(draft, { id, run: 1 }, { kind: 'completed', text: 'Found. '.repeat(40) }),
    (draft) => offer(draft, undefined, name),
    (draft) => confirm(draft, undefined, name),
  ];
}

function fill({ boards }: Runtime, parentId: ParentId, tasks: number): void {
  boards.execute(parentId, (draft) => {
    for (let index = 0; index < tasks; index += 1) {
      for (const command of lifeOf(crypto.randomUUID())) command(draft);
    }
  });
}

async function build(shape: readonly number[]): Promise<string> {
  const home = scratch('history');
  const runtime = open(home);
  for (const [index, tasks] of shape.entries()) {
    for (let done = 0; done < tasks; done += 20) fill(runtime, asParentId(`parent-${index}`), 20);
  }
  await runtime.close();
  return home;
}

function timed(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Takes turns between the ledgers, so that the machine's noise falls on all alike. */
async function medians<Subject>(
  subjects: Subject[],
  measure: (subject: Subject) => number | Promise<number>,
): Promise<number[]> {
  const samples = subjects.map((): number[] => []);
  for (let round = 0; round < SAMPLES; round += 1) {
    for (const [index, subject] of subjects.entries()) samples[index]?.push(await measure(subject));
  }
  return samples.map(median);
}

function growth(what: string, [base = 0, ...larger]: number[]): Figure {
  const names = Object.keys(SHAPES);
  const results = larger.map((ms, index) => `${times(ms / base)} at ${names[index + 1]}`);
  return figure(
    `${what}, at 1,000 finished tasks`,
    `${base.toFixed(3)} ms; ${results.join(', ')}`,
    'at most 1.5×',
    larger.every((ms) => ms <= 1.5 * base),
  );
}

export async function benchHistory(): Promise<Figure[]> {
  const homes: string[] = [];
  for (const shape of Object.values(SHAPES)) homes.push(await build(shape));
  const startUp = await medians(homes, async (home) => {
    const start = performance.now();
    const runtime = open(home);
    runtime.boards.hold(PARENT);
    const ms = performance.now() - start;
    runtime.boards.release(PARENT, () => {});
    await runtime.close();
    return ms;
  });
  const runtimes = homes.map(open);
  for (const { boards } of runtimes) boards.hold(PARENT);
  const snapshots = runtimes.map(snapshotsOf);
  const ofOne = await medians(snapshots, (snapshot) => timed(() => snapshot(PARENT)));
  const ofAll = await medians(snapshots, (snapshot) => timed(() => snapshot()));
  const unchanged = await medians(snapshots, (snapshot) => {
    const { seq } = snapshot(PARENT);
    return timed(() => snapshot(PARENT, seq));
  });
  const command = await medians(runtimes, ({ boards }) => {
    const life = lifeOf(crypto.randomUUID());
    return timed(() => life.map((each) => boards.execute(PARENT, each))) / life.length;
  });
  await Promise.all(runtimes.map((runtime) => runtime.close()));
  return [
    growth('A command', command),
    growth("One parent's snapshot", ofOne),
    growth('The snapshot of all parents', ofAll),
    growth('An unchanged snapshot', unchanged),
    growth('Start-up', startUp),
  ];
}
