/** A plugin that polices the shell tool, as a user's own might. */

export const name = 'shell-policy';
export const inject = ['tools'];

const runs = (exec, word) => exec.name === 'bash' && exec.arguments.command.includes(word);

export function apply(ctx) {
  ctx.tools.guard((exec) => (runs(exec, 'guarded') ? 'The policy forbids that.' : undefined));
  ctx.on('tools/pre-execute', async (exec, next) =>
    runs(exec, 'asked') ? { kind: 'ask', reason: 'The policy asks first.' } : next(),
  );
  ctx.on(
    'approval/request',
    async (request, next) =>
      /The policy|protected files/.test(request.reason) ? (answers.shift() ?? 'rejected') : next(),
    { prepend: true },
  );
  // The user says no to the first question, and yes to the second.
  const answers = ['rejected', 'allowed-once'];
}
