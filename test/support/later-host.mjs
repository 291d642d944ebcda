// Holds host 0.2.1-rc.2 to rules that the hosts after it document, since none of those can be run.
export const inject = ['agents', 'subagents', 'tools'];

const ROUTE = ['provider', 'model', 'reasoningEffort'];
const routeOf = (config) =>
  Object.fromEntries(ROUTE.filter((key) => config[key]).map((key) => [key, config[key]]));

/** A child's model is fixed as its step begins, and only `agent.model.select` chooses the next one. */
function fixModelPerStep(agent) {
  let selected = routeOf(agent.options);
  let fixed;
  agent.model = {
    select(route) {
      selected = route;
    },
  };
  agent.ctx.on('agent/pre-step', (_step, next) => {
    fixed = selected;
    return next();
  });
  agent.ctx.on('agent/request', async (_request, next) => {
    const { reasoningEffort: _, ...config } = await next();
    return { ...config, ...fixed };
  });
  const refuseSwaps = async (_request, next) => {
    const config = await next();
    if (ROUTE.some((key) => config[key] !== fixed[key]))
      throw new Error('use agent.model.select() before step preparation');
    return config;
  };
  agent.ctx.on('agent/request', refuseSwaps, { prepend: true });
}

function ownerOf(service, name) {
  let owner = service;
  while (!Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
  return owner;
}

/** The host itself still needs what later ones have removed, so it is taken from the plugin alone. */
function removeForPlugin(owner, name, instead) {
  const value = owner[name];
  Object.defineProperty(owner, name, {
    get() {
      // Below this getter is the trap of cordis's proxy, and below that whoever reads the property.
      const frames = new Error().stack.split('\n').filter((line) => !line.includes('<anonymous>)'));
      return /dsh-sisyphus.dist/.test(frames[3]) ? instead() : value;
    },
  });
}

/** A child's brief is logged as a message from its parent. */
function briefAsParent(agent) {
  const source = {
    kind: 'agent-message',
    form: 'relay',
    senderSessionId: agent.session.header.parentSession,
  };
  agent.ctx.on('agent/pre-step', async (_step, next) => {
    const decision = await next();
    const messages = decision.messages?.map((message) =>
      message.source.kind === 'user' ? { ...message, source } : message,
    );
    return { ...decision, ...(messages && { messages }) };
  });
}

/** An agent that is closing throws for any input. Here one is closing once its model has said so. */
function refuseInputWhenClosing(agent) {
  const steer = agent.steer.bind(agent);
  agent.steer = (message) => {
    if (JSON.stringify(agent.session.deriveMessages()).includes('I am closing.'))
      throw Object.assign(new Error('the agent is closed'), { code: 'AGENT_CLOSED' });
    steer(message);
  };
}

export function apply(ctx) {
  const tools = ownerOf(ctx.tools, 'schemas');
  tools.getAll = tools.schemas;
  removeForPlugin(tools, 'schemas', () => undefined);

  const { root } = ctx;
  root[Symbol.for('cordis.root')] = root;
  removeForPlugin(root, 'root', () => {
    throw new Error('cannot get property "root" without inject');
  });
  // Reading the stack is slow, and the plugin asks for the root only as it loads.
  ctx.inject(['sisyphus'], () => void Object.defineProperty(root, 'root', { value: root }));

  // A fork does not name the session that it came from.
  const agents = ownerOf(ctx.agents, 'create');
  const { create } = agents;
  agents.create = function (options) {
    const { parentSession: _, ...meta } = options.meta ?? {};
    return create.call(this, meta.origin === 'subagent' ? options : { ...options, meta });
  };

  // The fields of a start stand on the spec, and a nested `request` is not read.
  const owner = ownerOf(ctx.subagents, 'startActivation');
  const { startActivation } = owner;
  owner.startActivation = function ({ parent, prompt, cwd, agentOptions, ...spec }) {
    return startActivation.call(this, { ...spec, request: { parent, prompt, cwd, agentOptions } });
  };

  ctx.on(
    'agent/created',
    ({ agent }) => {
      if (agent.session.header.origin !== 'subagent') return refuseInputWhenClosing(agent);
      fixModelPerStep(agent);
      briefAsParent(agent);
    },
    { prepend: true },
  );

  // What a listener does to the tools of an assembled prompt is ignored.
  ctx.on(
    'system-prompt/assemble',
    async (assembly, _context, next) => ({ ...(await next()), tools: assembly.tools }),
    { prepend: true },
  );
  ctx.provide('laterHost', {});
}
