/** A plan that the user runs themselves, from `/sisyphus run`. The orchestrator's model is never called. */

import { accessSync, constants, mkdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { App } from '../app/app.ts';
import { branch } from '../app/branch.ts';
import type { Call } from '../app/call.ts';
import { tell, userReturned } from '../app/user.ts';
import { requireRepository } from '../app/workspace.ts';
import { inEnglish } from '../contract/messages.ts';
import type { RunReport } from '../contract/report.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import type { Board } from '../core/model/board.ts';
import { messageOf, Refusal } from '../core/refusal.ts';
import { listed } from '../core/text/excerpt.ts';
import type { Services } from '../engine/job.ts';
import { requireNewName } from '../landing/branch.ts';
import { findPlan } from './find.ts';
import type { Shard } from './order.ts';
import { reportOn } from './report.ts';
import { type Started, startPlan } from './run.ts';

export interface RunRequest {
  readonly plan: string;
  /** Paths are relative to the workspace. */
  readonly report?: string;
  readonly branch?: string;
  readonly shard?: Shard;
}

export interface Finished {
  readonly report: RunReport;
  /** What became of the branch. */
  readonly note?: string;
}

export const reportPathOf = (
  workspace: string,
  { report }: Pick<RunRequest, 'report'>,
): string | undefined => report && resolve(workspace, report);

/** Finds out before any token is spent that the report or the branch could not be made. */
async function requireOutputs(call: Call, request: RunRequest): Promise<void> {
  const { workspace } = call.parent;
  const path = reportPathOf(workspace, request);
  try {
    if (path) mkdirSync(dirname(path), { recursive: true });
    if (path) accessSync(dirname(path), constants.W_OK);
    if (path && statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new Error('it is a folder');
  } catch (error) {
    throw new Refusal(
      'bad_argument',
      `The report cannot be written to ${path}: ${messageOf(error)}. Give another file.`,
    );
  }
  if (request.branch)
    await requireNewName((await requireRepository(call, workspace)).root, request.branch);
}

export async function startUsersRun(call: Call, request: RunRequest): Promise<Started> {
  call.settings.reload();
  await requireOutputs(call, request);
  const plan = findPlan(call, request.plan);
  call.execute(userReturned);
  const started = await startPlan(call, plan, request.shard);
  const ids = started.placements.map(({ task }) => task.id);
  if (ids.length > 0)
    call.execute((draft) =>
      tell(draft, `The user is running the plan ${plan.source}, as ${listed(ids)}.`),
    );
  return started;
}

/** Settles once `isOver` holds for the session's board, this host has let go of it, or the signal aborts. */
export function untilBoard(
  { boards }: Services,
  parentId: ParentId,
  isOver: (board: Board) => boolean,
  signal?: AbortSignal,
): Promise<void> {
  return new Promise((settle) => {
    const look = (): void => {
      const board = boards.held(parentId);
      if (board && !isOver(board) && !signal?.aborted) return;
      stop();
      signal?.removeEventListener('abort', look);
      settle();
    };
    const stop = boards.onCommit((id) => id === parentId && look());
    signal?.addEventListener('abort', look);
    look();
  });
}

/** Makes the branch, and returns the report. A branch that cannot be made fails the run. */
export async function finishRun(
  app: App,
  parentId: ParentId,
  plan: string | undefined,
  request: Pick<RunRequest, 'branch'>,
): Promise<Finished> {
  let report = reportOn(app, parentId, plan);
  let note: string | undefined;
  const board = app.boards.peek(parentId);
  if (request.branch) {
    try {
      const hasLanded = report.tasks.some(
        ({ status, changed, branch }) => status === 'done' && changed.length > 0 && !branch,
      );
      const made = board && hasLanded ? await branch(app, board, request.branch) : undefined;
      note = inEnglish(made?.account ?? 'No branch was made, since no task changed a file.');
      if (made?.isPartial) throw new Error(`The branch is incomplete. ${made.omissions}`);
    } catch (error) {
      report = { ...report, outcome: 'failed', problems: [...report.problems, messageOf(error)] };
    }
  }

  return { report, note };
}
