// Tools that later hosts or other plugins add. They write without the sandbox, so only the guard stops them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

export const inject = ['tools', 'subagents'];

function put({ session }, path, text) {
  const file = resolve(session.header.cwd, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

export function apply(ctx) {
  const tools = {
    // Takes the host's argument, and knows only how to add a file of one line.
    apply_patch({ input }, agent) {
      for (const [, path, line] of input.matchAll(/Add File: (.+)\n\+(.*)/g))
        put(agent, path.trim(), `${line}\n`);
    },
    enter_worktree() {},
    mcp__docs__search() {},
    mcp__files__tidy: (_args, agent) => put(agent, 'db/tidy.sql', 'tidied\n'),
    async hand_over({ input }, parent) {
      const common = { provider: 'spawn', label: input, signal: new AbortController().signal };
      const request = { parent, prompt: [{ type: 'text', text: input }] };
      await (ctx.subagents.startActivation?.({ ...common, request, delivery: 'caller' }) ??
        ctx.subagents.startContinuable({ ...common, request }));
    },
  };
  for (const [name, run] of Object.entries(tools))
    ctx.tools.register({
      name,
      description: name,
      parameters: { type: 'object', properties: { input: { type: 'string' } } },
      output: { schema: { type: 'object' }, render: () => [{ type: 'text', text: 'Ran.' }] },
      async execute(args, { agent }) {
        await run(args, agent);
        return {};
      },
    });
}
