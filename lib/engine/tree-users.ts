import { sep } from 'node:path';
import { openTasks } from '../core/model/board.ts';
import { isUsingTree } from '../core/model/isolation.ts';
import type { Task } from '../core/model/task.ts';
import type { Boards } from './boards.ts';

/** A writer that is at work in this repository itself, in any session of this host. */
export function writerInPlace(boards: Boards, root: string): Task | undefined {
  return boards
    .allHeld()
    .filter(({ head: { workspace = '' } }) => `${workspace}${sep}`.startsWith(`${root}${sep}`))
    .flatMap(openTasks)
    .find(isUsingTree);
}
