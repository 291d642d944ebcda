/** `/sisyphus`: what the user can do from the chat box, with no model turn. */

import type { App } from '../../app/app.ts';
import { userBranches } from '../../app/branch.ts';
import { openUsersCall } from '../../app/call.ts';
import { landHere } from '../../app/holds.ts';
import { userAsksForCheck } from '../../app/labels.ts';
import { reopen } from '../../app/sessions.ts';
import { undo } from '../../app/undo.ts';
import { userApproves, userPauses, userResumes, userStops } from '../../app/user.ts';
import { diffOfTask } from '../../app/views/diff.ts';
import { overviewForUser } from '../../app/views/status.ts';
import { coded, inEnglish, say, type Words } from '../../contract/messages.ts';
import { keyOf, type ParentId } from '../../contract/vocabulary.ts';
import type { Command } from '../../core/draft.ts';
import type { Board } from '../../core/model/board.ts';
import { quote, Refusal, wordsOfError } from '../../core/refusal.ts';
import { lines, listed } from '../../core/text/excerpt.ts';
import { owe } from '../../plans/outputs.ts';
import { parseRun, RUN_USAGE } from '../../plans/run-arguments.ts';
import { startUsersRun } from '../../plans/users-run.ts';

export interface SlashCommand {
  readonly name: string;
  readonly description: string;
  readonly hint: string;
  /** Returns the reply. `input` is what the user typed after the command's name. */
  run(parentId: ParentId, input: string): Promise<string>;
  /** Keeps the error as the reply, and throws it. */
  refuse(parentId: ParentId, error: unknown): never;
}

const HISTORY_SHOWN = 30;

interface Verb {
  /** What must follow the verb, if anything. */
  readonly takes?: string;
  run(parentId: ParentId, argument: string): Words | Promise<Words>;
}

async function runInBackground(app: App, parentId: ParentId, text: string): Promise<Words> {
  const request = parseRun(text);
  const { report, branch } = request;
  const call = await openUsersCall(app, parentId);
  const { plan, placements } = await startUsersRun(call, request);
  if (report ?? branch) call.execute((draft) => owe(draft, { plan, report, branch }));
  if (placements.length === 0) return 'This shard has no task.';
  const ids = listed(placements.map(({ task }) => task.id));
  const isPaused = call.execute(({ board }) => board.head.paused);
  const waits = placements.some(({ task }) => task.needsApproval);
  return coded(
    say(isPaused ? 'did.runPaused' : waits ? 'did.runUnapproved' : 'did.run', { ids }),
    branch && say('did.runBranch', { branch }),
    report && say('did.runReport', { report }),
  );
}

async function ownBoard(app: App, parentId: ParentId): Promise<Board> {
  const board = app.boards.peek(await reopen(app, parentId));
  if (board) return board;
  throw new Refusal('wrong_state', say('no.tasks'));
}

function verbsOf(app: App): Map<string, Verb> {
  const onBoard = (command: Command<Words>): Verb => ({
    run: (parentId) => app.boards.execute(parentId, command),
  });
  const status = async (parentId: ParentId): Promise<Words> => {
    await app.labels.refresh(parentId);
    return app.boards.execute(parentId, (draft) =>
      overviewForUser(app.ledger, draft, HISTORY_SHOWN),
    );
  };
  const diff = async (parentId: ParentId, id: string): Promise<Words> => {
    const { patch, files, isCutShort } = await diffOfTask(app, await ownBoard(app, parentId), id);
    if (files.length === 0) return say('did.diffNothing', { id });
    return lines(
      patch.trimEnd(),
      isCutShort && `(cut short here; ${files.length} files changed in all)`,
    );
  };
  return new Map<string, Verb>([
    ['status', { run: status }],

    ['help', { run: () => say('did.help') }],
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
    ['check', onBoard(userAsksForCheck)],
    ['diff', { takes: 'ID', run: diff }],
    [
      'undo',
      {
        takes: 'ID',
        run: async (parentId, id) => undo(app, await ownBoard(app, parentId), id, 'user'),
      },
    ],
    [
      'land',
      {
        takes: 'ID',
        run: async (parentId, id) => landHere(app, await ownBoard(app, parentId), id),
      },
    ],
    [
      'branch',
      {
        takes: 'NAME [ID…]',
        async run(parentId, text) {
          const [name = '', ...ids] = text.split(/[\s,]+/).filter(Boolean);
          return userBranches(app, await ownBoard(app, parentId), name, ids);
        },
      },
    ],
  ]);
}

export function createSlashCommand(app: App): SlashCommand {
  const verbs = verbsOf(app);
  const usageOf = (word: string): string =>
    [word, verbs.get(word)?.takes].filter(Boolean).join(' ');
  const hint = [...verbs.keys()].map(usageOf).join(' | ');
  const answer = async (parentId: ParentId, input: string): Promise<Words> => {
    const [, given = '', argument = ''] = /^(\S*)\s*(.*)$/s.exec(input.trim()) ?? [];
    const word = keyOf(given) || 'status';
    const verb = verbs.get(word);
    if (!verb) throw new Refusal('bad_argument', say('no.word', { word: quote(given), hint }));
    if (!verb.takes !== !argument)
      throw new Refusal('bad_argument', say('no.usage', { usage: usageOf(word) }));
    await app.engine.hold(parentId);
    return verb.run(parentId, argument);
  };
  const keep = (parentId: ParentId, words: Words, isError: boolean): string => {
    app.replies.keep(parentId, { at: app.clock.now(), words, isError });
    return inEnglish(words);
  };
  const refuse = (parentId: ParentId, error: unknown): never => {
    keep(parentId, wordsOfError(error), true);
    throw error;
  };
  return {
    name: 'sisyphus',
    description: "Show or steer this session's tasks, and see, undo or keep their changes",
    hint,
    refuse,
    run: (parentId, input) =>
      answer(parentId, input).then(
        (words) => keep(parentId, words, false),
        (error: unknown) => refuse(parentId, error),
      ),
  };
}
