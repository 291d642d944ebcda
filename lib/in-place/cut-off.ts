import { existsSync } from 'node:fs';
import type { Board } from '../core/model/board.ts';
import { writesInPlace } from '../core/model/in-place.ts';
import { attemptOf, isOpen, type Task } from '../core/model/task.ts';
import type { Services } from '../engine/job.ts';
import { filesWithin } from '../git/changes.ts';
import { listChanges } from './changes.ts';

/**
 * Records what writers in place had changed when their host died. That is done at once, so that what
 * others change before such a task is continued does not count as its own.
 */
export async function listCutOffFiles(
  { boards, repositories }: Services,
  { parentId, head }: Board,
  tasks: readonly Task[],
): Promise<void> {
  const { workspace } = head;
  const cutOff = tasks.filter(
    (task) => writesInPlace(task) && !isOpen(task) && attemptOf(task).change.unlistedSince,
  );
  const repository =
    cutOff.length > 0 && workspace && existsSync(workspace) && (await repositories.open(workspace));
  if (!repository) return;
  const tip = await repository.mark();
  for (const task of cutOff) {
    const { unlistedSince = tip } = attemptOf(task).change;
    const files = await filesWithin(repository, workspace, [unlistedSince, tip]);
    const attempt = task.attempts.length - 1;
    await boards.record(parentId, (draft) => {
      const isStillUnlisted =
        draft.task(task.id).attempts[attempt]?.change.unlistedSince === unlistedSince;
      if (isStillUnlisted) listChanges(draft, task.id, { attempt, files, tip });
    });
  }
}
