import { z } from 'zod';
import type { Data, Plan } from '../../contract/records.ts';
import { budgetSchema, noteSchema, taskIdSchema, usageRowSchema } from '../../contract/records.ts';
import type { ParentId, TaskId } from '../../contract/vocabulary.ts';
import { keyOf, PAUSE_CAUSES } from '../../contract/vocabulary.ts';
import { ruleOf } from '../stages/table.ts';
import type { Notice } from './notice.ts';
import type { Task } from './task.ts';
import { hasBegun, isOpen, isUnderWay, stageOf } from './task.ts';

export const headSchema = z.object({
  /** Counts the parent's events; places and ids derive from it. */
  revision: z.number(),
  updatedAt: z.number(),
  workspace: z.string().optional(),
  taskCount: z.number(),
  helpCount: z.number(),
  /** Dispatches since the user last spoke. */
  dispatches: z.number(),
  failuresInARow: z.number(),
  paused: z.enum(PAUSE_CAUSES).optional(),
  /** The session is in the host's plan mode, so no writer starts. */
  planning: z.boolean().optional(),
  /** The user stopped the parent, so nothing wakes it until they act again. */
  muted: z.boolean(),
  /** They stopped all its work too, so until then it starts none. */
  halted: z.boolean().optional(),
  /** What the user raised the configured budget to. */
  budget: budgetSchema.optional(),
  /** The spent budget has refused the orchestrator a dispatch, or ended its turn. */
  awaitsBudget: z.boolean().optional(),
  /** The keys of the needs that `notify` has told the user of, and that are still there. */
  announced: z.array(z.string()).optional(),
  /** The open plans that have checks to run again. Such a plan may have no open task to find it by. */
  plansToCheck: z.array(z.string()).optional(),
  usage: z.array(usageRowSchema),
  notes: z.array(noteSchema),
  /** Done tasks whose check failed in a final check. Each later one runs it again. */
  broken: z.array(taskIdSchema).optional(),
});
/** A parent's state apart from its plans, tasks and inbox. */
export type Head = Data<typeof headSchema>;

/** One parent's open work. Finished plans and tasks are here only while a command touches them. */
export interface Board {
  readonly parentId: ParentId;
  readonly head: Head;
  readonly plans: ReadonlyMap<string, Plan>;
  readonly tasks: ReadonlyMap<string, Task>;
  readonly inbox: readonly Notice[];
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
  plans: new Map(),
  tasks: new Map(),
  inbox: [],
});

export const openTasks = (board: Board): Task[] => [...board.tasks.values()].filter(isOpen);

export function openTask(board: Board, id: string | undefined): Task | undefined {
  const task = id === undefined ? undefined : board.tasks.get(keyOf(id));
  return task && isOpen(task) ? task : undefined;
}

/** For a group, its tasks. */
export const openParts = (board: Board, task: Task): Task[] =>
  task.fanOut
    ? openTasks(board).filter(({ group }) => group === task.id)
    : task.parts.flatMap((id) => openTask(board, id) ?? []);

export const dependantsOf = (board: Board, id: TaskId): Task[] =>
  openTasks(board).filter(
    (task) => task.after.includes(id) && !hasBegun(task) && !task.tally?.hasStarted,
  );

/** The task itself, then each owner above it. */
export function lineage(board: Board, task: Task): Task[] {
  const owner = openTask(board, task.owner);
  return owner ? [task, ...lineage(board, owner)] : [task];
}

/** Whether the task's stage calls for its job now. */
export const needsJob = (board: Board, task: Task): boolean =>
  isUnderWay(task) && !(ruleOf(stageOf(task)).delegates && openParts(board, task).length > 0);
