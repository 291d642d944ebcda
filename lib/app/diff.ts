/** Shows a task's change, whether it has landed, failed, been cancelled or is still being made. */

import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { say } from '../contract/messages.ts';
import type { DiffView } from '../contract/views.ts';
import { membersOf, named } from '../core/commands/groups.ts';
import { SHOWN } from '../core/limits.ts';
import type { FileChanges } from '../core/model/attempt.ts';
import type { Board } from '../core/model/board.ts';
import { checkoutNameOf } from '../core/model/isolation.ts';
import type { Span } from '../core/model/result.ts';
import { allSpans } from '../core/model/result.ts';
import type { Task } from '../core/model/task.ts';
import { attemptOf } from '../core/model/task.ts';
import { messageOf, Refusal } from '../core/refusal.ts';
import { inScope } from '../core/scope.ts';
import { page } from '../core/text/excerpt.ts';
import type { Services } from '../engine/job.ts';
import { changesOf, filesBetween, patchOf, toWorkspace } from '../workspace/changes.ts';
import { pathsOf } from '../workspace/diff.ts';
import type { Repository } from '../workspace/repository.ts';

export function requireWorkspace(workspace: string): void {
  if (!existsSync(workspace)) throw new Refusal('wrong_state', say('no.workspace', { workspace }));
}

export async function requireRepository(
  { repositories }: Services,
  workspace: string | undefined,
): Promise<Repository> {
  if (workspace) requireWorkspace(workspace);
  const repository = workspace ? await repositories.open(workspace) : undefined;
  if (repository) return repository;
  throw new Refusal(
    'wrong_state',
    'The workspace is not in a git repository, so no change is recorded. Run git init there for later tasks.',
  );
}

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
 * Once a run's edits are recorded, its folder moves on: to a check with other tasks' changes, or to the
 * next task. So what was seen there, or went wrong there, counts only if the record has not moved.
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
  return next === undefined ? { patch, files } : { patch, files, isCutShort: true };
}
