import type { Hold } from '../../contract/records.ts';
import { type Board, openTasks } from './board.ts';
import type { Task } from './task.ts';

export type HeldTask = Task & { readonly hold: Hold };

export const heldTasks = (board: Board): HeldTask[] =>
  openTasks(board).filter((task): task is HeldTask => task.hold !== undefined);

/**
 * True if the task was dispatched during the merge or rebase that now holds it. That operation may
 * be waiting for this very work, so only the user can let it land.
 */
export const waitsForUser = ({ hold, target }: Task): boolean =>
  hold?.kind === 'git' && hold.operation === target?.operation;
