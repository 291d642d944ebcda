/** Lifts holds: when their cause is gone, or when the user asks to land on the branch that they are on. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Coded, coded, say } from '../contract/messages.ts';
import type { Hold } from '../contract/records.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import { named } from '../core/commands/groups.ts';
import { replaceHold } from '../core/commands/holds.ts';
import type { Draft } from '../core/draft.ts';
import { type Board, dependantsOf, openParts } from '../core/model/board.ts';
import { type HeldTask, heldTasks } from '../core/model/holds.ts';
import { branchOf } from '../core/model/spec.ts';
import { stageOf, type Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { holdLines } from '../core/text/holds.ts';
import type { Services } from '../engine/job.ts';
import { headOf, operationWithin, targetAt } from '../git/head.ts';
import { holdAt } from '../landing/target.ts';
import { freeBytes } from '../system/disk-space.ts';
import { tell, userReturned } from './user.ts';
import { requireRepository } from './workspace.ts';

async function holdsNow(
  { repositories, checkouts }: Services,
  workspace: string,
  held: readonly HeldTask[],
): Promise<(Hold | undefined)[]> {
  const repository = existsSync(workspace) ? await repositories.open(workspace) : undefined;
  // With no repository every hold is lifted, so that each task's job fails with the real cause.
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
  const account = (): Coded => {
    const board = boards.held(parentId);
    return holdLines(board ? heldTasks(board) : []);
  };
  const said = account();
  if (said.length > 0)
    warnings.raise(`holds ${parentId}`, said, () => isDeepStrictEqual(account(), said));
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
export async function landHere(app: Services, board: Board, id: string): Promise<Coded> {
  const { shadow } = await requireRepository(app, board.head.workspace);
  const here = await targetAt(shadow);
  const target = { ...here, landsAmid: true };
  return app.boards.execute(board.parentId, (draft) => {
    const task = named(draft, id);
    const isHeld = ({ hold }: Task): boolean => hold?.kind === 'branch' || hold?.kind === 'git';
    if (task.hold?.kind === 'checked_out')
      throw new Refusal('wrong_state', say('no.checkedOut', { branch: quote(task.hold.branch) }));
    if (task.outcome || ![task, ...openParts(draft.board, task)].some(isHeld))
      throw new Refusal('wrong_state', say('no.notHeld', { id: quote(task.id) }));
    for (const each of withFollowers(draft, task).filter((one) => one.isolated && !branchOf(one))) {
      draft.emit({ type: 'target_set', id: each.id, target });
      if (isHeld(each)) replaceHold(draft, each.id);
    }
    userReturned(draft);
    tell(draft, `The user lets ${task.id} land where they are now, once it passes there.`);
    return coded(
      say('did.land', { id: task.id }),
      here.operation && say('did.landAmid', { operation: here.operation }),
    );
  });
}
