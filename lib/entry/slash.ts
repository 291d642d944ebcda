/** `/sisyphus`: what the user can do from the chat box, with no model turn. */

import type { App } from '../app/app.ts';
import { branch } from '../app/branch.ts';
import { openUsersCall } from '../app/call.ts';
import { diffOfTask } from '../app/diff.ts';
import { landHere } from '../app/holds.ts';
import { finishRun, startUsersRun, untilBoard } from '../app/plans/users-run.ts';
import { boardOf } from '../app/sessions.ts';
import { overviewForUser } from '../app/status.ts';
import { undo } from '../app/undo.ts';
import { userApproves, userPauses, userResumes, userStops } from '../app/user.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import type { Command } from '../core/draft.ts';
import type { Board } from '../core/model/board.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import { isBusy } from '../core/schedule.ts';
import { lines, listed } from '../core/text/excerpt.ts';
import { toUser } from '../core/text/to-user.ts';
import { parseRun, RUN_USAGE } from './run-arguments.ts';

export interface SlashCommand {
  readonly name: string;
  readonly description: string;
  readonly hint: string;
  /** Returns the reply. `input` is what the user typed after the command's name. */
  run(parentId: ParentId, input: string): Promise<string>;
}

const HISTORY_SHOWN = 30;

interface Verb {
  /** What must follow the verb, if anything. */
  readonly takes?: string;
  run(parentId: ParentId, argument: string): string | Promise<string>;
}

/** The report and the branch follow when the plan has ended or is stuck behind a failure. */
async function runInBackground(app: App, parentId: ParentId, text: string): Promise<string> {
  const request = parseRun(text);
  const call = await openUsersCall(app, parentId);
  const started = await startUsersRun(call, request);
  const isOver = (board: Board): boolean => {
    const plan = board.plans.get(started.plan);
    return (
      !plan || (plan.failed.length > 0 && !isBusy(board, app.settings.config, app.clock.now()))
    );
  };
  if (request.report ?? request.branch) {
    void app.warnings.unlessDone(`The run of ${request.plan} could not be finished`, async () => {
      await untilBoard(app, parentId, isOver);
      const { report } = await finishRun(app, parentId, started, request, call.parent.workspace);
      if (request.branch && report.problems.length > 0) throw new Error(report.problems.join(' '));
    });
  }
  const ids = started.placements.map(({ task }) => task.id);
  if (ids.length === 0) return 'This shard has no task.';
  const waits = started.placements.some(({ task }) => task.needsApproval);
  return `Started ${listed(ids)}. ${waits ? 'Writers wait for /sisyphus approve. ' : ''}Follow them in the Orchestration tab.`;
}

function verbsOf(app: App): Map<string, Verb> {
  const onBoard = (command: Command<string>): Verb => ({
    run: (parentId) => app.boards.execute(parentId, command),
  });
  const diff = async (parentId: ParentId, id: string): Promise<string> => {
    const { patch, files, isCutShort } = await diffOfTask(app, await boardOf(app, parentId), id);
    if (files.length === 0) return `${id} changed no file that git sees.`;
    return lines(
      patch.trimEnd(),
      isCutShort && `(cut short here; ${files.length} files changed in all)`,
    );
  };
  return new Map<string, Verb>([
    ['status', onBoard((draft) => overviewForUser(app.ledger, draft, HISTORY_SHOWN))],
    ['pause', onBoard(userPauses)],
    ['resume', onBoard(userResumes)],
    ['stop', onBoard(userStops)],
    ['approve', onBoard(userApproves)],
    [
      'run',
      {
        takes: RUN_USAGE.replace('run ', ''),
        run: (parentId, text) => runInBackground(app, parentId, text),
      },
    ],
    ['diff', { takes: 'ID', run: diff }],
    [
      'undo',
      {
        takes: 'ID',
        run: async (parentId, id) => undo(app, await boardOf(app, parentId), id, 'user'),
      },
    ],
    [
      'land',
      { takes: 'ID', run: async (parentId, id) => landHere(app, await boardOf(app, parentId), id) },
    ],
    [
      'branch',
      {
        takes: 'NAME',
        run: async (parentId, name) =>
          (await branch(app, await boardOf(app, parentId), name)).account,
      },
    ],
  ]);
}

export function createSlashCommand(app: App): SlashCommand {
  const verbs = verbsOf(app);
  const usageOf = (word: string): string =>
    [word, verbs.get(word)?.takes].filter(Boolean).join(' ');
  const hint = [...verbs.keys()].map(usageOf).join(' | ');
  const answer = async (parentId: ParentId, input: string): Promise<string> => {
    const [, given = '', argument = ''] = /^(\S*)\s*(.*)$/s.exec(input.trim()) ?? [];
    const word = keyOf(given) || 'status';
    const verb = verbs.get(word);
    if (!verb) throw new Refusal('bad_argument', `Unknown word ${quote(given)}. Use ${hint}.`);
    if (!verb.takes !== !argument)
      throw new Refusal('bad_argument', `Use /sisyphus ${usageOf(word)}.`);
    await app.engine.hold(parentId);
    return toUser(await verb.run(parentId, argument));
  };
  return {
    name: 'sisyphus',
    description: "Show or steer this session's tasks, and see, undo or keep their changes",
    hint,
    async run(parentId, input) {
      try {
        const text = await answer(parentId, input);
        app.replies.keep(parentId, { at: app.clock.now(), text, isError: false });
        return text;
      } catch (error) {
        app.replies.keep(parentId, { at: app.clock.now(), text: messageOf(error), isError: true });
        throw error;
      }
    },
  };
}
