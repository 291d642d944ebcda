// Runs inside the host, and measures it on request.
import { Session } from 'node:inspector/promises';
import { json } from 'node:stream/consumers';

export const inject = ['agents', 'subprocess', 'webServer'];

/**
 * The longest unbroken run of samples with the plugin on the stack, whatever it had called. `ownMs`
 * leaves out collections of garbage, and the host's methods that the plugin only wraps.
 */
function longestHold({ nodes, samples, timeDeltas }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const ours = new Map();
  const mark = (node, above) => {
    const { url, functionName } = node.callFrame;
    const frame = url.includes('/dsh-sisyphus/')
      ? { name: above?.name ?? (functionName || 'anonymous'), isOwn: functionName !== 'proceed' }
      : above;
    if (frame) ours.set(node.id, frame);
    for (const child of node.children ?? []) mark(byId.get(child), frame);
  };
  mark(nodes[0]);
  const longest = { longestMs: 0, ownMs: 0, totalMs: 0, where: '' };
  let [current, own] = [0, 0];
  for (const [index, id] of samples.entries()) {
    const [frame, ms] = [ours.get(id), timeDeltas[index] / 1000];
    // A collection has no stack of its own, and belongs to whatever it interrupted.
    const isCollecting =
      current > 0 && byId.get(id).callFrame.functionName === '(garbage collector)';
    current = frame || isCollecting ? current + ms : 0;
    if (!isCollecting) own = frame?.isOwn ? own + ms : 0;
    if (frame?.isOwn) longest.totalMs += ms;
    if (current > longest.longestMs && frame) longest.where = frame.name;
    longest.longestMs = Math.max(longest.longestMs, current);
    longest.ownMs = Math.max(longest.ownMs, own);
  }
  return longest;
}

/**
 * The longest wait of a timer that is due every millisecond, whoever caused it. On a busy machine that
 * includes waiting for a core, so the most processor time that the thread used in one wait is kept too.
 */
function watchLoop() {
  const cpuMs = () => {
    const { user, system } = process.threadCpuUsage();
    return (user + system) / 1000;
  };
  const longest = { waitMs: 0, cpuMs: 0, grownBytes: 0 };
  const idleBytes = process.memoryUsage.rss();
  let [lastAt, lastCpu] = [performance.now(), cpuMs()];
  const timer = setInterval(() => {
    const [at, cpu] = [performance.now(), cpuMs()];
    longest.waitMs = Math.max(longest.waitMs, at - lastAt);
    longest.cpuMs = Math.max(longest.cpuMs, cpu - lastCpu);
    longest.grownBytes = Math.max(longest.grownBytes, process.memoryUsage.rss() - idleBytes);
    [lastAt, lastCpu] = [at, cpu];
  }, 1);
  return () => {
    clearInterval(timer);
    return longest;
  };
}

export function apply(ctx) {
  const inspector = new Session();
  inspector.connect();
  const handles = new Map();
  let agents = ctx.agents;
  while (!Object.hasOwn(agents, 'create')) agents = Object.getPrototypeOf(agents);
  const { create } = agents;
  let childAskedAt;
  agents.create = async function (options) {
    if (options.meta?.origin === 'subagent') childAskedAt = Date.now();
    const handle = await create.call(this, options);
    if (options.meta?.origin !== 'subagent') handles.set(handle.agent.id, handle);
    return handle;
  };

  let checksRun = 0;
  let subprocess = ctx.subprocess;
  while (!Object.hasOwn(subprocess, 'spawn')) subprocess = Object.getPrototypeOf(subprocess);
  const { spawn } = subprocess;
  subprocess.spawn = function (spec) {
    if (spec.env?.SISYPHUS_CHECK) checksRun += 1;
    return spawn.call(this, spec);
  };

  let stopWatching;
  const actions = {
    startWatch() {
      stopWatching = watchLoop();
    },
    childAskedAt: () => childAskedAt,
    checksRun: () => checksRun,
    stopWatch: () => stopWatching(),
    async startProfile() {
      await inspector.post('Profiler.enable');
      await inspector.post('Profiler.start');
    },
    stopProfile: async () => longestHold((await inspector.post('Profiler.stop')).profile),
    async closeParents() {
      await Promise.all([...handles.values()].map((handle) => handle.dispose()));
      handles.clear();
    },
    liveAgents: () => ctx.agents.list().length,
    async heap() {
      await inspector.post('Profiler.disable');
      for (let round = 0; round < 3; round += 1)
        await inspector.post('HeapProfiler.collectGarbage');
      return process.memoryUsage().heapUsed;
    },
    unload: () =>
      [...ctx.get('loader').entries()]
        .find(({ options }) => options.id === 'sisyphus')
        .update({ disabled: true }),
    isLoaded: () => ctx.get('sisyphus') !== undefined,
  };
  ctx.webServer.register({
    kind: 'prefix',
    path: '/probe',
    async handler(request, response) {
      const { method } = await json(request);
      response.end(JSON.stringify({ result: { ok: true, value: await actions[method]() } }));
    },
  });
}
