// Takes from a real host what later ones are said to lack, and the plugin cannot make up for.
export const inject = ['tools'];

function wrap(service, name, around) {
  let owner = service;
  while (!Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
  const original = owner[name];
  owner[name] = function (...args) {
    return around((...passed) => original.apply(this, passed), ...args);
  };
}

export function apply(ctx) {
  wrap(ctx.events, 'dispatch', (proceed, mode, args) => {
    const isGone = args.includes('agent/request-error');
    const listeners = proceed(mode, args);
    return isGone ? [] : listeners;
  });
  wrap(ctx.events, 'register', (proceed, label, hooks, listener, options) =>
    proceed(label, hooks, listener, { ...options, prepend: false }),
  );
  // In code mode, the tools behind `run_code` cannot be looked up.
  wrap(ctx.tools, 'get', (proceed, name, agent) =>
    name === 'go_work' && proceed('run_code', agent) ? undefined : proceed(name, agent),
  );
  ctx.provide('laterHost', {});
}
