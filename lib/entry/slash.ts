/** `/sisyphus`: status and brakes without a model turn. */

import type { App } from '../app/app.ts';
import { overviewOf } from '../app/status.ts';
import { userCancels, userPauses, userResumes } from '../app/user.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import type { Command } from '../core/draft.ts';
import { quote, Refusal } from '../core/refusal.ts';

export interface SlashCommand {
  readonly name: string;
  readonly description: string;
  readonly hint: string;
  /** Returns the reply. `input` is what the user typed after the command's name. */
  run(parentId: ParentId, input: string): Promise<string>;
}

const HISTORY_SHOWN = 10;

export function createSlashCommand({ boards, ledger, engine }: App): SlashCommand {
  const verbs = new Map<string, Command<string>>([
    ['status', (draft) => overviewOf(ledger, draft, HISTORY_SHOWN)],
    ['pause', userPauses],
    ['resume', userResumes],
    ['stop', (draft) => userCancels(draft, 'all')],
  ]);
  const hint = [...verbs.keys()].join(' | ');
  return {
    name: 'sisyphus',
    description: "Show, pause, resume or stop this session's tasks",
    hint,
    async run(parentId, input) {
      const command = verbs.get(keyOf(input) || 'status');
      if (!command)
        throw new Refusal('bad_argument', `Unknown word ${quote(input.trim())}. Use ${hint}.`);
      await engine.hold(parentId);
      return boards.execute(parentId, command);
    },
  };
}
