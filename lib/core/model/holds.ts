import type { Hold } from '../../contract/records.ts';
import type { Board } from './board.ts';
import { openTasks } from './board.ts';
import type { Task } from './task.ts';

export type HeldTask = Task & { readonly hold: Hold };

export const heldTasks = (board: Board): HeldTask[] =>
  openTasks(board).filter((task): task is HeldTask => task.hold !== undefined);

/**
 * Most holds end by themselves. Work that was ordered in the middle of a merge or a rebase may be what
 * that operation waits for, so only the user can let it land.
 */
export const waitsForUser = ({ hold, target }: Task): boolean =>
  hold?.kind === 'git' && hold.operation === target?.operation;
