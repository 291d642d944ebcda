/** Reads and changes any session's board for the user, whether or not the session is open. */

import type { Words } from '../contract/messages.ts';
import type { HistoryPage, HistoryQuery, TaskDetail } from '../contract/views.ts';
import { asParentId, type ParentId } from '../contract/vocabulary.ts';
import { named } from '../core/commands/groups.ts';
import type { Command } from '../core/draft.ts';
import type { Board } from '../core/model/board.ts';
import { holdOnGroup } from '../core/needs.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { isBusy, queue } from '../core/schedule.ts';
import { detailOf } from '../core/views.ts';
import type { Services } from '../engine/job.ts';
import { restore } from '../store/archive.ts';
import type { App } from './app.ts';
import { placementOf } from './placement.ts';

/** Restores the session from its archive, if it has one. */
export async function reopen({ ledger }: App, id: string): Promise<ParentId> {
  await restore(ledger.db, asParentId(id));
  return asParentId(id);
}

export async function boardOf(app: App, id: string): Promise<Board> {
  const board = app.boards.peek(await reopen(app, id));
  if (board) return board;
  throw new Refusal(
    'unknown_id',
    `Session ${quote(id)} has no tasks. A snapshot lists those that have.`,
  );
}

export async function taskDetail(app: App, parentId: string, id: string): Promise<TaskDetail> {
  const draft = app.boards.draft(await boardOf(app, parentId));
  const { task, wait } = placementOf(draft, named(draft, id));
  const { board, rules, now } = draft;
  const queued = task.fanOut ? [...queue(board, rules, now)] : [];
  return detailOf(task, wait ?? holdOnGroup(board, queued, task));
}

export async function historyOf(
  app: App,
  parentId: string,
  query: HistoryQuery,
): Promise<HistoryPage> {
  return app.ledger.history(await reopen(app, parentId), query);
}

export async function actOn(app: App, parentId: string, command: Command<Words>): Promise<Words> {
  return app.boards.execute((await boardOf(app, parentId)).parentId, command);
}

export async function workspaceOf(app: App, id: string): Promise<string> {
  const parentId = await reopen(app, id);
  return (
    app.engine.live(parentId)?.parent.workspace ?? app.boards.peek(parentId)?.head.workspace ?? ''
  );
}

/** Nothing on the board will move without a decision by the orchestrator or the user. */
export const isIdle = ({ settings, clock }: Services, board: Board): boolean =>
  !isBusy(board, settings.config, clock.now());
