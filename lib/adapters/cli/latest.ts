/** `sisyphus status`, `diff`, `check` and `undo`, for the repository's latest run. */

import { userAsksForCheck } from '../../app/labels.ts';
import { boardOf, isIdle } from '../../app/sessions.ts';
import { undo } from '../../app/undo.ts';
import { diffOfTask } from '../../app/views/diff.ts';
import { overviewForUser } from '../../app/views/status.ts';
import { inEnglish, say } from '../../contract/messages.ts';
import { EXIT_CODES } from '../../contract/report.ts';
import type { ParentId } from '../../contract/vocabulary.ts';
import type { Draft } from '../../core/draft.ts';
import type { Board } from '../../core/model/board.ts';
import { openTasks } from '../../core/model/board.ts';
import { isTreeBroken } from '../../core/model/labels.ts';
import { spansInTree } from '../../core/model/result.ts';
import type { Task } from '../../core/model/task.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { listed } from '../../core/text/excerpt.ts';
import { printable } from '../../plans/summary.ts';
import { untilBoard } from '../../plans/users-run.ts';
import type { CliCommand, Invocation } from './command.ts';
import { attach, latestSession, sessionsOf } from './standalone.ts';

const HISTORY_SHOWN = 30;

async function latestBoard(invocation: Invocation): Promise<Board> {
  const { app } = invocation;
  const latest = latestSession(invocation);
  if (latest) return boardOf(app, latest.id);
  throw new Refusal(
    'wrong_state',
    'Nothing has been run in this repository. Begin with `sisyphus run PLAN`.',
  );
}

async function boardWith(invocation: Invocation, id: string): Promise<Board> {
  const board = await latestBoard(invocation);
  if (invocation.app.boards.draft(board).find(id)) return board;
  throw new Refusal(
    'unknown_id',
    `The latest run here has no task ${quote(id)}. \`sisyphus status\` lists its tasks.`,
  );
}

export const status: CliCommand = {
  about: 'Show the latest run in this repository',
  async run(invocation) {
    const { app, terminal } = invocation;
    const { parentId } = await latestBoard(invocation);
    await app.labels.refresh(parentId);
    const draft = app.boards.draft(await boardOf(app, parentId));
    terminal.out(printable(inEnglish(overviewForUser(app.ledger, draft, HISTORY_SHOWN))));
    const isTaken = sessionsOf(invocation, parentId)[0]?.isTaken;
    if (!isTaken && !isIdle(app, draft.board))
      terminal.out('It was cut off, and goes on when it is run or opened again.');
    return EXIT_CODES.done;
  },
};

export const diff: CliCommand = {
  takes: 'ID',
  about: "Print a task's change, as a patch",
  async run(invocation) {
    const {
      app,
      terminal,
      words: [id = ''],
    } = invocation;
    const { patch, files, isCutShort } = await diffOfTask(app, await boardWith(invocation, id), id);
    terminal.write(process.stdout.isTTY ? printable(patch) : patch);
    if (files.length === 0) terminal.err(inEnglish(say('did.diffNothing', { id })));
    if (isCutShort) terminal.err(`The patch is cut short. ${files.length} files changed in all.`);
    return isCutShort ? EXIT_CODES.failed : EXIT_CODES.done;
  },
};

/** Waits for the checks that are running, and names any that no longer pass. */
async function exitCodeOfChecks(
  { app, terminal, signal }: Invocation,
  parentId: ParentId,
  lead: string,
): Promise<number> {
  await untilBoard(app, parentId, (now) => isIdle(app, now), signal);
  const { head } = await boardOf(app, parentId);
  if (!isTreeBroken(head)) return EXIT_CODES.done;
  const broken = [...(head.broken ?? []), ...(head.brokenChecks ?? [])];
  terminal.out(printable(`${lead}, checks fail that had passed: ${listed(broken)}.`));
  return EXIT_CODES.failed;
}

export const check: CliCommand = {
  about: 'Run the checks of the landed tasks again, on your files',
  async run(invocation) {
    const board = await latestBoard(invocation);
    if (openTasks(board).length > 0)
      throw new Refusal('wrong_state', 'The latest run here has not ended. Let it finish first.');
    await attach(invocation, board.parentId);
    invocation.app.boards.execute(board.parentId, userAsksForCheck);
    const code = await exitCodeOfChecks(invocation, board.parentId, 'On your files');
    await status.run(invocation);
    return code;
  },
};

/** A branch that lands at its second try does so as `NAME.2`. */
function refuseForRetry(draft: Draft, id: string): void {
  const isInTree = (task?: Task): boolean =>
    !!task && !task.outcome?.undone && spansInTree(task).length > 0;
  if (isInTree(draft.find(id))) return;
  for (let number = 2; draft.find(`${id}.${number}`); number += 1) {
    const retry = `${id}.${number}`;
    if (isInTree(draft.find(retry)))
      throw new Refusal(
        'wrong_state',
        `${quote(id)} has no change in your files, but ${quote(retry)} has. Undo that one.`,
      );
  }
}

export const undoTask: CliCommand = {
  takes: 'ID',
  about: "Take a task's change back, and keep everything else",
  async run(invocation) {
    const {
      app,
      terminal,
      words: [id = ''],
    } = invocation;
    const board = await boardWith(invocation, id);
    const { parentId } = board;
    refuseForRetry(app.boards.draft(board), id);
    // The other tasks' checks then run again. With open tasks, that would set those going too.
    if (openTasks(board).length === 0) await attach(invocation, parentId);
    terminal.out(printable(inEnglish(await undo(app, board, id, 'user'))));
    return exitCodeOfChecks(invocation, parentId, 'Without it');
  },
};
