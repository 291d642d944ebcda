/** Lets held work go on: by itself once its cause is gone, or where the user is on their word. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { say } from '../contract/messages.ts';
import type { Hold } from '../contract/records.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import { named } from '../core/commands/groups.ts';
import { replaceHold } from '../core/commands/holds.ts';
import type { Draft } from '../core/draft.ts';
import type { Board } from '../core/model/board.ts';
import { dependantsOf, openParts } from '../core/model/board.ts';
import type { HeldTask } from '../core/model/holds.ts';
import { heldTasks } from '../core/model/holds.ts';
import type { Task } from '../core/model/task.ts';
import { stageOf } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { lines } from '../core/text/excerpt.ts';
import { holdLines } from '../core/text/holds.ts';
import type { Services } from '../engine/job.ts';
import { holdAt } from '../jobs/holds.ts';
import { headOf, operationWithin, targetAt } from '../workspace/head.ts';
import { freeBytes } from '../workspace/room.ts';
import { requireRepository } from './diff.ts';
import { tell, userReturned } from './user.ts';

async function holdsNow(
  { repositories, checkouts }: Services,
  workspace: string,
  held: readonly HeldTask[],
): Promise<(Hold | undefined)[]> {
  const repository = existsSync(workspace) ? await repositories.open(workspace) : undefined;
  // The task's own job says what has become of the workspace.
  if (!repository) return held.map(() => undefined);
  const head = await headOf(repository.shadow);
  const holds: (Hold | undefined)[] = [];
  for (const task of held) {
    const { hold } = task;
    if (hold.kind === 'git' && hold.within)
      holds.push(operationWithin(join(repository.root, hold.within)) ? hold : undefined);
    else if (hold.kind !== 'room') holds.push(await holdAt(repository, task, head));
    else if (stageOf(task).kind !== 'land')
      holds.push(checkouts.hasRoomFor(hold.bytes) ? undefined : hold);
    else {
      const free = Math.min(freeBytes(workspace), freeBytes(repository.shadow.directory));
      holds.push(free >= hold.bytes ? undefined : hold);
    }
  }
  return holds;
}

async function reviewBoard(services: Services, seen: Board): Promise<void> {
  const { boards, warnings } = services;
  const { parentId } = seen;
  const held = heldTasks(seen);
  const holds = await holdsNow(services, seen.head.workspace ?? '', held);
  if (!boards.held(parentId)) return;
  boards.execute(parentId, (draft) => {
    for (const [index, { id, hold, target }] of held.entries()) {
      const isAsSeen = draft.find(id)?.hold === hold && draft.task(id).target === target;
      if (isAsSeen && !isDeepStrictEqual(hold, holds[index])) replaceHold(draft, id, holds[index]);
    }
  });
  const account = (): string => {
    const board = boards.held(parentId);
    return lines(...holdLines(board ? heldTasks(board) : []));
  };
  const text = account();
  if (text) warnings.raise(`holds ${parentId}`, text, () => account() === text);
}

export async function reviewHolds(services: Services): Promise<void> {
  for (const board of [...services.boards.allHeld()])
    if (heldTasks(board).length > 0) await reviewBoard(services, board);
}

/** The task, and the open tasks that are part of it or build on it. */
function withFollowers(draft: Draft, task: Task): Task[] {
  const found = new Map<TaskId, Task>([[task.id, task]]);
  for (const each of found.values())
    for (const next of [...openParts(draft.board, each), ...dependantsOf(draft.board, each.id)])
      found.set(next.id, next);
  return [...found.values()];
}

/** The change still passes its gates, on the files that are there now. */
export async function landHere(app: Services, board: Board, id: string): Promise<string> {
  const { shadow } = await requireRepository(app, board.head.workspace);
  const here = await targetAt(shadow);
  const target = { ...here, landsAmid: true };
  return app.boards.execute(board.parentId, (draft) => {
    const task = named(draft, id);
    const isHeld = ({ hold }: Task): boolean => hold !== undefined && hold.kind !== 'room';
    if (task.outcome || ![task, ...openParts(draft.board, task)].some(isHeld))
      throw new Refusal('wrong_state', say('no.notHeld', { id: quote(task.id) }));
    for (const each of withFollowers(draft, task).filter(({ isolated }) => isolated)) {
      draft.emit({ type: 'target_set', id: each.id, target });
      if (isHeld(each)) replaceHold(draft, each.id);
    }
    userReturned(draft);
    tell(draft, `The user lets ${task.id} land where they are now, once it passes there.`);
    return lines(
      say('did.land', { id: task.id }),
      here.operation && say('did.landAmid', { operation: here.operation }),
    );
  });
}
