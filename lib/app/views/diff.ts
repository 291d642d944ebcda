/** Shows a task's change, whether it has landed, failed, been cancelled or is still being made. */

import { isDeepStrictEqual } from 'node:util';
import type { DiffView } from '../../contract/views.ts';
import { membersOf, named } from '../../core/commands/groups.ts';
import { SHOWN } from '../../core/limits.ts';
import type { FileChanges } from '../../core/model/attempt.ts';
import type { Board } from '../../core/model/board.ts';
import { checkoutNameOf } from '../../core/model/isolation.ts';
import { allSpans, type Span } from '../../core/model/result.ts';
import { attemptOf, type Task } from '../../core/model/task.ts';
import { messageOf, Refusal } from '../../core/refusal.ts';
import { inScope } from '../../core/scope.ts';
import { page } from '../../core/text/excerpt.ts';
import type { Services } from '../../engine/job.ts';
import { changesOf, filesBetween, patchOf, toWorkspace } from '../../git/changes.ts';
import { pathsOf } from '../../git/diff.ts';
import type { Repository } from '../../git/repository.ts';
import { slashedPath } from '../../system/paths.ts';
import { requireRepository } from '../workspace.ts';

/** With the edits of a run that is under way, or that a crash cut off. */
async function spansSoFar(
  app: Services,
  board: Board,
  repository: Repository,
  task: Task,
): Promise<Span[]> {
  const { workspace = '' } = board.head;
  const { base, unlistedSince, files } = attemptOf(task).change;
  if (!base || !unlistedSince) return allSpans(task);
  const holder = { parentId: board.parentId, taskId: checkoutNameOf(task) };
  const now = task.isolated
    ? await app.checkouts.peek(repository, holder)
    : await repository.mark();
  if (!now) return allSpans(task);
  const recent = await filesBetween(repository, workspace, [
    task.isolated ? base : unlistedSince,
    now,
  ]);
  const own = task.isolated
    ? recent
    : [...files, ...recent.filter((file) => !task.writes || inScope(task.writes, file))];
  return [...allSpans(task).slice(0, -1), { from: base, to: now, files: own }];
}

const changesIn = ({ attempts }: Task): FileChanges[] => attempts.map(({ change }) => change);

/**
 * After a run's edits are recorded, its checkout is reused for a check or another task. So if the
 * task's recorded change differs after the checkout was read, the result or error is dropped and it
 * is read again.
 */
async function spansOf(
  app: Services,
  board: Board,
  repository: Repository,
  task: Task,
): Promise<Span[]> {
  const seen = spansSoFar(app, board, repository, task);
  await Promise.allSettled([seen]);
  const latest = app.boards.draft(app.boards.peek(board.parentId) ?? board).task(task.id);
  return isDeepStrictEqual(changesIn(latest), changesIn(task))
    ? seen
    : spansOf(app, board, repository, latest);
}

export async function diffOfTask(app: Services, board: Board, id: string): Promise<DiffView> {
  const draft = app.boards.draft(board);
  const task = named(draft, id);
  if (task.access === 'read') return { patch: '', files: [] };
  const { workspace = '' } = board.head;
  const repository = await requireRepository(app, workspace);
  const spans = task.fanOut
    ? membersOf(draft, task).flatMap(allSpans)
    : await spansOf(app, board, repository, task);
  const changes = await changesOf(repository.shadow, workspace, spans).catch((error: unknown) => {
    throw new Refusal(
      'wrong_state',
      `The change of ${task.id} cannot be read. Its snapshots may be older than retentionDays. ${messageOf(error)}`,
    );
  });
  const { text: patch, next } = page(patchOf(changes), 0, SHOWN.diffToUser);
  const files = toWorkspace(repository, workspace, [...new Set(changes.flatMap(pathsOf))]).sort();
  const folder = slashedPath(repository.root, workspace);
  return {
    patch,
    files,
    ...(folder && { folder }),
    ...(next !== undefined && { isCutShort: true }),
  };
}
