// A plugin that makes the real host misbehave on request. Tests arm it through /faults.
import { json } from 'node:stream/consumers';

export const inject = ['agents', 'subagents', 'webServer', 'tools'];

/** Replaces a method where it is defined, since services are reached through proxies. */
function wrap(service, name, around) {
  let owner = service;
  while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
  if (!owner) return;
  const original = owner[name];
  owner[name] = function (...args) {
    return around(() => original.apply(this, args), ...args);
  };
}

const PATCHED = ['followup', 'steer', 'inject'];
const methodsOf = (agent) => PATCHED.map((name) => agent[name]);

const messageOf = (text) => ({
  id: crypto.randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'plugin:faults' },
});

export function apply(ctx) {
  const armed = [];
  const handles = new Map();
  const ownMethods = new WeakMap();
  const fires = (fault, subject) => {
    const entry = armed.find(
      (each) => each.fault === fault && each.times > 0 && subject.includes(each.match),
    );
    if (entry) entry.times -= 1;
    return entry !== undefined;
  };

  for (const name of ['startContinuable', 'startActivation']) {
    wrap(ctx.subagents, name, (proceed, { label }) => {
      if (fires('start never replies', label)) return proceed().then(() => new Promise(() => {}));
      if (fires('start hangs', label)) return new Promise(() => {});
      return fires('start fails', label)
        ? Promise.reject(new Error('no room at the inn'))
        : proceed();
    });
  }
  for (const name of ['followup', 'sendMessage']) {
    wrap(ctx.subagents, name, (proceed, _parent, childId) =>
      fires('resume fails', childId) ? Promise.reject(new Error('the door is stuck')) : proceed(),
    );
  }
  for (const name of ['create', 'resume']) {
    wrap(ctx.agents, name, async (proceed) => {
      const handle = await proceed();
      handles.set(handle.agent.id, handle);
      return handle;
    });
  }

  wrap(ctx.events, 'dispatch', (proceed, _mode, args) => {
    const [session, event] = args.slice(args.indexOf('session/event') + 1);
    const isEnd = args.includes('session/event') && event.type === 'turn/end';
    return isEnd && fires('turn end is not announced', session.id) ? [] : proceed();
  });
  ctx.on('agent/created', ({ agent }) => {
    ownMethods.set(agent, methodsOf(agent));
    const append = agent.session.append.bind(agent.session);
    agent.session.append = (type, ...rest) => {
      if (type === 'turn/end' && fires('turn end is lost', agent.id)) throw new Error('not logged');
      return append(type, ...rest);
    };
  });
  ctx.on('subagent/end', (info) => {
    if (fires('end is repeated', info.id)) ctx.emit('subagent/end', info);
  });
  ctx.on('agent/pre-step', ({ agent }, next) =>
    fires('step is rejected', agent.id) ? { kind: 'reject' } : next(),
  );
  ctx.on('agent/request', ({ agent }, next) => {
    if (fires('request throws', agent.id)) throw new Error('no request');
    return next();
  });
  // Dies with the notice in the parent's log on disk, before anyone else can learn that it is.
  wrap(ctx.get('sessions'), 'flush', async (proceed, session) => {
    const result = await proceed();
    const isTold = session
      .deriveMessages()
      .some(({ content }) => JSON.stringify(content).includes('<task-result'));
    if (isTold && fires('dies after logging', session.id)) process.kill(process.pid, 'SIGKILL');
    return result;
  });

  const row = () =>
    [...ctx.get('loader').entries()].find(({ options }) => options.id === 'sisyphus');
  const actions = {
    arm: (entry) => void armed.push({ times: 1, ...entry }),
    disarm: () => void armed.splice(0),
    left: ({ fault }) => armed.findLast((entry) => entry.fault === fault).times,
    dispose: ({ id }) => handles.get(id).dispose(),
    reload: ({ config }) => row().update({ config }),
    setLoaded: ({ isLoaded }) => row().update({ disabled: !isLoaded }),
    addRow: async (options) => void (await row().parent.create(options)),
    /** The agent's methods that are not the ones it was created with. */
    patched({ id }) {
      const agent = ctx.agents.get(id);
      return PATCHED.filter((name, index) => agent[name] !== ownMethods.get(agent)[index]);
    },
    /** The host's reports of stopped children that are in the agent's log, or wait for its step. */
    settlements({ id }) {
      const { session, inbox } = ctx.agents.get(id);
      return [...session.deriveMessages(), ...inbox.nextTurn, ...inbox.nextStep].filter(
        ({ source }) => source?.kind === 'subagent-settled',
      );
    },
    /** The user approves every plan that is put to them. */
    approvePlans: () =>
      wrap(ctx.get('userQuestions'), 'ask', async (proceed, { questions: [{ id, options }] }) =>
        id === 'plan-review' ? { answers: [{ id, selected: [options[0].label] }] } : proceed(),
      ),
    /** As the host's time context does, which puts its listener before all that are there. */
    addToEveryStep({ text }) {
      const add = async (_step, next) => {
        const decision = await next();
        return { ...decision, messages: [...decision.messages, messageOf(text)] };
      };
      ctx.on('agent/pre-step', add, { prepend: true });
    },
    nudge: ({ id }) => ctx.agents.get(id).steer(messageOf('(dsh-sisyphus) Go on.')),
    // The 0.2.1 wheel lacks a package that the host's own routes to these need.
    archive: ({ id, stopActivity }) =>
      ctx
        .get('workspaceRegistry')
        .archiveSession(id, { stopActivity })
        .catch(({ message }) => message),
    unarchive: ({ id }) => ctx.get('workspaceRegistry').unarchiveSession(id),
    isLive: ({ id }) => ctx.agents.get(id) !== undefined,
    setMode: ({ id, mode }) => void ctx.agents.get(id).session.append('sandbox/mode', { mode }),
  };
  ctx.webServer.register({
    kind: 'prefix',
    path: '/faults',
    async handler(request, response) {
      const { method, payload } = await json(request);
      response.end(JSON.stringify({ result: { ok: true, value: await actions[method](payload) } }));
    },
  });
}
