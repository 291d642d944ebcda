/** What a group costs the plugin itself: no host takes part, and each child ends at once. */

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { App } from '../lib/app/app.ts';
import { openCall } from '../lib/app/call.ts';
import { dispatch } from '../lib/app/dispatch.ts';
import { composeApp } from '../lib/compose.ts';
import { Settings } from '../lib/config/settings.ts';
import type { TaskRequest } from '../lib/contract/records.ts';
import { asChildId, asParentId } from '../lib/contract/vocabulary.ts';
import { inboxOf } from '../lib/engine/inbox.ts';
import type { Ports } from '../lib/engine/ports.ts';
import { untilBoard } from '../lib/plans/users-run.ts';
import { writeFiles } from '../testkit/dsh.ts';
import { ROOT } from '../testkit/hosts.ts';
import { scratch } from '../testkit/install.ts';
import { type Figure, figure, median, times, whole } from './figures.ts';

const HEAP_SAMPLES = 10;
const ROUNDS = 3;

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

function liveHeap(): number {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

/** Keeps no record of its children, so that the heap holds only what the plugin does. */
const instantPorts = (workspace: string, onChild: () => void): Ports => ({
  parent: {
    id: asParentId('parent'),
    workspace,
    givenWorkspace: workspace,
    model: () => ({ provider: 'scripted', model: 'usual' }),
    changed() {},
    images: () => undefined,
    requests: () => [],
    attention: () => ({ isWorking: false }),
  },
  runner: {
    async start(task, observer) {
      onChild();
      const messageId = crypto.randomUUID();
      observer.beforeRequest();
      observer.inbox.offer(messageId);
      await observer.briefed(asChildId(`child-of-${task.id}`), messageId);
      const text = `Finished ${task.item}. `.repeat(10);
      return { ended: Promise.resolve({ kind: 'completed', text }), stop() {} };
    },
  },
  sandbox: {
    shell: 'posix',
    run: async () => ({ exitCode: 0, ending: 'exit code 0', stdout: '', stderr: '' }),
    async vet() {},
  },
});

async function open(ports: Ports): Promise<App> {
  const print = console.error;
  const catalogue = {
    list: async () => ({ models: [], failures: [] }),
    problemWith: async () => undefined,
    providersOf: async () => ['scripted'],
    providers: () => ['scripted'],
    canSee: async () => false,
  };
  const app = composeApp({
    home: scratch('fan-out'),
    settings: new Settings({}, print),
    catalogue,
    print,
    packageRoot: ROOT,
    childCap: () => Number.POSITIVE_INFINITY,
  });
  app.engine.attach(ports);
  await app.engine.tryToHold(ports.parent.id);
  return app;
}

const PORT: TaskRequest = {
  id: 'port',
  agent: 'hermes',
  eachFile: 'src/**/*.js',
  check: 'node --check {item}',
  prompt: 'Port {item} from CommonJS to ES modules. Keep its exports, and change no other file.',
};

interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
  readonly notice: string;
}

/** Outside git, so that no time of git's own is counted. */
async function costOf(size: number): Promise<Cost> {
  const workspace = scratch('work');
  const files = Array.from({ length: size }, (_, index) => [`src/module-${index}.js`, '']);
  writeFiles(workspace, Object.fromEntries(files));
  let [children, peak, sampling] = [0, 0, 0];
  const processorTime = (): number => process.cpuUsage().user + process.cpuUsage().system;
  const ports = instantPorts(workspace, () => {
    children += 1;
    if (children % (size / HEAP_SAMPLES) !== 0) return;
    const before = processorTime();
    peak = Math.max(peak, liveHeap() - idle);
    sampling += processorTime() - before;
  });
  const { parent } = ports;
  const app = await open(ports);
  const caller = {
    ...ports,
    origin: { plan: 'plan', workspace },
    signal: new AbortController().signal,
  };
  const idle = liveHeap();
  const start = processorTime();
  await dispatch(await openCall(app, caller), PORT);
  await untilBoard(app, parent.id, ({ plans }) => plans.size === 0);
  const seconds = (processorTime() - start - sampling) / 1e6;
  const notice = inboxOf(app.boards, parent.id, undefined).offer('message') ?? '';
  await app.close();
  if (!notice.includes(`${size} of ${size} done`)) throw new Error(`The group failed: ${notice}`);
  return { seconds, megabytes: peak / 2 ** 20, notice };
}

export async function benchFanOut(): Promise<Figure[]> {
  const { notice } = await costOf(60);
  // Once unmeasured, since compiling the code would flatter the ratios.
  await costOf(200);
  const rounds: { small: Cost; large: Cost }[] = [];
  while (rounds.length < ROUNDS)
    rounds.push({ small: await costOf(200), large: await costOf(2_000) });
  const call = JSON.stringify({ ...PORT, wait: true }).length;
  const growth = (measure: string, key: 'seconds' | 'megabytes', unit: string): Figure => {
    const small = median(rounds.map((round) => round.small[key]));
    const large = median(rounds.map((round) => round.large[key]));
    const ratio = large / small;
    const result = `${small.toFixed(2)} → ${large.toFixed(2)} ${unit}, ${times(ratio)}`;
    return figure(`${measure}, from 200 to 2,000 items`, result, 'at most 12×', ratio <= 12);
  };
  const size = (measure: string, length: number, most: number): Figure =>
    figure(measure, `${whole(length)} characters`, `at most ${whole(most)}`, length <= most);
  return [
    size('The call for 60 files', call, 1_000),
    size('The notice for 60 files', notice.length, 4_000),
    growth("The plugin's processor time", 'seconds', 's'),
    growth('Its peak live heap above idle', 'megabytes', 'MB'),
  ];
}
