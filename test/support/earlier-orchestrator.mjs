// Leaves in a host what an earlier orchestrator would: sessions under its own preset, and children
// with its persona. The prompt "Start <brief>" starts a child.

export const inject = ['subagents', 'agentPresets'];

export async function apply(ctx) {
  // Older hosts find the preset in the home's .agent-presets instead.
  await ctx.agentPresets.register?.({
    id: 'dsh-my-go',
    plugins: [{ id: 'tool-fs', name: '@deepseek-ai/dsh-tool-fs' }],
  });
  ctx.on('agent/pre-step', async ({ agent: parent, messages }, next) => {
    for (const { content } of messages) {
      const text = content[0]?.text?.match(/^Start (.+)/)?.[1];
      if (!text) continue;
      const common = { provider: 'spawn', label: text, signal: new AbortController().signal };
      const request = { parent, prompt: [{ type: 'text', text }] };
      await (ctx.subagents.startActivation?.({ ...common, request, delivery: 'caller' }) ??
        ctx.subagents.startContinuable({
          ...common,
          request: { ...request, persona: 'You are an old hand.' },
        }));
    }
    return next();
  });
}
