// Holds host 0.2.1-rc.2 to three rules that the hosts after it document, since none of those can be run.
export const inject = ['subagents'];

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

export function apply(ctx) {
  // The fields of a start stand on the spec, and a nested `request` is not read.
  let owner = ctx.subagents;
  while (!Object.hasOwn(owner, 'startActivation')) owner = Object.getPrototypeOf(owner);
  const { startActivation } = owner;
  owner.startActivation = function ({ parent, prompt, cwd, agentOptions, ...spec }) {
    return startActivation.call(this, { ...spec, request: { parent, prompt, cwd, agentOptions } });
  };

  ctx.on(
    'agent/created',
    ({ agent }) => void (agent.session.header.origin === 'subagent' && fixModelPerStep(agent)),
    { prepend: true },
  );

  // What a listener does to the tools of an assembled prompt is ignored.
  ctx.on(
    'system-prompt/assemble',
    async (assembly, _context, next) => ({ ...(await next()), tools: assembly.tools }),
    { prepend: true },
  );
}
