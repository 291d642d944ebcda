import { keyOf, type ParentId, type TaskId } from '../contract/vocabulary.ts';
import { type Budget, isOpen, type Letter, type Task } from './task.ts';
import type { UsageRow } from './usage.ts';

export interface Note {
  readonly id: number;
  readonly at: number;
  /** Absent when the parent wrote it. */
  readonly from?: TaskId;
  /** Absent for a note to everyone. */
  readonly to?: TaskId;
  readonly text: string;
  readonly delivered?: boolean;
}

export type PauseCause = 'user' | 'failures';

/** A parent's state apart from its tasks and notices. */
export interface Head {
  /** Counts the parent's events; places and ids derive from it. */
  readonly revision: number;
  readonly updatedAt: number;
  readonly workspace?: string;
  readonly taskCount: number;
  readonly helpCount: number;
  /** Dispatches since the user last spoke. */
  readonly dispatches: number;
  readonly failuresInARow: number;
  readonly paused?: PauseCause;
  /** The user stopped the parent, so nothing wakes it until they act again. */
  readonly muted: boolean;
  /** What the user raised the configured budget to. */
  readonly budget?: Budget;
  readonly usage: readonly UsageRow[];
  readonly notes: readonly Note[];
}

/** One parent's open work. Finished tasks are here only while a command touches them. */
export interface Board {
  readonly parentId: ParentId;
  readonly head: Head;
  readonly tasks: ReadonlyMap<string, Task>;
  readonly notices: readonly Letter[];
}

export const emptyBoard = (parentId: ParentId): Board => ({
  parentId,
  head: {
    revision: 0,
    updatedAt: 0,
    taskCount: 0,
    helpCount: 0,
    dispatches: 0,
    failuresInARow: 0,
    muted: false,
    usage: [],
    notes: [],
  },
  tasks: new Map(),
  notices: [],
});

export const openTasks = (board: Board): Task[] => [...board.tasks.values()].filter(isOpen);

export function openTask(board: Board, id: string | undefined): Task | undefined {
  const task = id === undefined ? undefined : board.tasks.get(keyOf(id));
  return task && isOpen(task) ? task : undefined;
}

export const openParts = (board: Board, task: Task): Task[] =>
  task.parts.flatMap((id) => openTask(board, id) ?? []);

export const dependantsOf = (board: Board, id: TaskId): Task[] =>
  openTasks(board).filter((task) => task.runs.length === 0 && task.after.includes(id));

/** The task itself, then each owner above it. */
export function lineage(board: Board, task: Task): Task[] {
  const owner = openTask(board, task.owner);
  return owner ? [task, ...lineage(board, owner)] : [task];
}
