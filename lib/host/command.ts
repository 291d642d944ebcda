import { asParentId } from '../contract/vocabulary.ts';
import { messageOf } from '../core/refusal.ts';
import type { SlashCommand } from '../entry/slash.ts';
import type { Context } from './host-types.ts';
import type { Members } from './members.ts';

export function registerCommand(ctx: Context, command: SlashCommand, members: Members): void {
  const { name, description, hint } = command;
  ctx.commands.register({
    name,
    description,
    input: { hint },
    async handler({ agent, rawInput }) {
      if (members.known(agent)?.kind !== 'parent' && !members.hasBroker(agent))
        return { kind: 'error', text: 'Use this in a session with the Sisyphus preset.' };
      try {
        // A plan can be run in a session that has not had a turn yet.
        if (/^\s*run\b/i.test(rawInput)) members.admit(agent);
        return { kind: 'success', text: await command.run(asParentId(agent.id), rawInput) };
      } catch (error) {
        return { kind: 'error', text: messageOf(error) };
      }
    },
  });
}
