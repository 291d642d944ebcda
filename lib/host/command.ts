/** `/sisyphus`: status and brakes without a model turn. */

import type { Runtime } from '../compose.ts';
import { asParentId, keyOf } from '../contract/vocabulary.ts';
import { userCancels, userPauses, userResumes } from '../core/commands/user.ts';
import type { Command } from '../core/draft.ts';
import { messageOf, quote } from '../core/refusal.ts';
import { overview } from '../core/text/status.ts';
import { boardView } from '../core/views.ts';
import type { Context } from './host-types.ts';
import type { Members } from './members.ts';

const HISTORY_SHOWN = 10;

export function registerCommand(
  ctx: Context,
  { boards, ledger, engine }: Runtime,
  members: Members,
): void {
  const status: Command<string> = ({ board, rules, now }) =>
    overview(
      boardView(board, rules, now),
      ledger.history(board.parentId, { limit: HISTORY_SHOWN }).tasks,
    );
  const verbs = new Map<string, Command<string>>([
    ['status', status],
    ['pause', userPauses],
    ['resume', userResumes],
    ['stop', (draft) => userCancels(draft, 'all')],
  ]);
  const hint = [...verbs.keys()].join(' | ');
  ctx.commands.register({
    name: 'sisyphus',
    description: "Show, pause, resume or stop this session's tasks",
    input: { hint },
    async handler({ agent, rawInput }) {
      const command = verbs.get(keyOf(rawInput) || 'status');
      const isParent = members.known(agent)?.kind === 'parent' || members.hasBroker(agent);
      if (!command)
        return { kind: 'error', text: `Unknown word ${quote(rawInput.trim())}. Use ${hint}.` };
      if (!isParent)
        return { kind: 'error', text: 'Use this in a session with the Sisyphus preset.' };
      try {
        await engine.hold(asParentId(agent.id));
        return { kind: 'success', text: boards.execute(asParentId(agent.id), command) };
      } catch (error) {
        return { kind: 'error', text: messageOf(error) };
      }
    },
  });
}
