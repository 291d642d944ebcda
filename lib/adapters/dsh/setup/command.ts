import { say } from '../../../contract/messages.ts';
import { asParentId } from '../../../contract/vocabulary.ts';
import { messageOf, Refusal } from '../../../core/refusal.ts';
import type { SlashCommand } from '../../cli/slash.ts';
import type { Bridge } from '../bridge.ts';
import type { Context } from '../host-types.ts';
import type { Members } from '../members.ts';
import { showSession } from './show-session.ts';

export function registerCommand(
  ctx: Context,
  bridge: Bridge,
  command: SlashCommand,
  members: Members,
): void {
  const { app } = bridge;
  const { name, description, hint } = command;
  ctx.commands.register({
    name,
    description,
    input: { hint },
    async handler({ agent, rawInput }) {
      try {
        const isOurs = members.known(agent)?.kind === 'parent' || members.hasBroker(agent);
        if (!isOurs)
          command.refuse(asParentId(agent.id), new Refusal('wrong_state', say('no.preset')));
        // A plan can be run in a session that has not had a turn yet.
        const runs = /^\s*run\b/i.test(rawInput) && members.admit(agent);
        const isBlank =
          agent.status === 'idle' &&
          agent.session.deriveMessages().length === 0 &&
          !app.boards.peek(asParentId(agent.id))?.head.taskCount;
        if (runs && isBlank) await showSession(bridge, agent, `/${name} ${rawInput.trim()}`);
        return { kind: 'success', text: await command.run(asParentId(agent.id), rawInput) };
      } catch (error) {
        return { kind: 'error', text: messageOf(error) };
      }
    },
  });
}
