/** Whether the core and ledger slow down as finished tasks pile up. No host takes part. */

import type { App } from '../lib/app/app.ts';
import { enqueue } from '../lib/app/dispatch.ts';
import { snapshotsOf } from '../lib/app/views/snapshot.ts';
import { composeApp } from '../lib/compose.ts';
import { Settings } from '../lib/config/settings.ts';
import { asParentId, asTaskId, type ParentId } from '../lib/contract/vocabulary.ts';
import type { Command } from '../lib/core/draft.ts';
import { confirm, offer } from '../lib/core/inbox.ts';
import { NO_GATES } from '../lib/core/model/spec.ts';
import { endRun, startRun } from '../lib/core/stages/work.ts';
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

function open(home: string): App {
  const refuse = (): never => {
    throw new Error('No model is called here.');
  };
  return composeApp({
    home,
    packageRoot: ROOT,
    print: console.error,
    childCap: () => 0,
    settings: new Settings({ maxDispatches: 1e9 }, console.error),
    catalogue: {
      list: refuse,
      problemWith: refuse,
      providersOf: refuse,
      providers: () => [],
      canSee: refuse,
    },
  });
}

/** A task's whole life, from its dispatch to the delivery of its result. */
function lifeOf(name: string): Command[] {
  const id = asTaskId(name);
  const admitted = {
    id,
    agent: 'explore',
    access: 'read',
    prompt: 'Look. '.repeat(30),
    priority: 'normal',
    kind: 'work',
    after: [],
    gates: NO_GATES,
  } as const;
  return [
    (draft) => enqueue(draft, { plan: name, workspace: '/work' }, admitted),
    (draft) => startRun(draft, id),
    (draft) => endRun(draft, { id, stage: 1 }, { kind: 'completed', text: 'Found. '.repeat(40) }),
    (draft) => offer(draft, undefined, name),
    (draft) => confirm(draft, undefined, name),
  ];
}

function fill({ boards }: App, parentId: ParentId, tasks: number): void {
  boards.execute(parentId, (draft) => {
    for (let index = 0; index < tasks; index += 1) {
      for (const command of lifeOf(crypto.randomUUID())) command(draft);
    }
  });
}

async function build(shape: readonly number[]): Promise<string> {
  const home = scratch('history');
  const app = open(home);
  for (const [index, tasks] of shape.entries()) {
    for (let done = 0; done < tasks; done += 20) fill(app, asParentId(`parent-${index}`), 20);
  }
  await app.close();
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
    const app = open(home);
    app.boards.hold(PARENT);
    const ms = performance.now() - start;
    app.boards.release(PARENT, () => {});
    await app.close();
    return ms;
  });
  const apps = homes.map(open);
  for (const { boards } of apps) boards.hold(PARENT);
  const snapshots = apps.map(snapshotsOf);
  const ofOne = await medians(snapshots, (snapshot) => timed(() => snapshot(PARENT)));
  const ofAll = await medians(snapshots, (snapshot) => timed(() => snapshot()));
  const unchanged = await medians(snapshots, (snapshot) => {
    const { seq } = snapshot(PARENT);
    return timed(() => snapshot(PARENT, seq));
  });
  const command = await medians(apps, ({ boards }) => {
    const life = lifeOf(crypto.randomUUID());
    return timed(() => life.map((each) => boards.execute(PARENT, each))) / life.length;
  });
  await Promise.all(apps.map((app) => app.close()));
  return [
    growth('A command', command),
    growth("One parent's snapshot", ofOne),
    growth('The snapshot of all parents', ofAll),
    growth('An unchanged snapshot', unchanged),
    growth('Start-up', startUp),
  ];
}
