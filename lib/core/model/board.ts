import { z } from 'zod';
import {
  budgetSchema,
  type Data,
  foundTestsSchema,
  noteSchema,
  type Plan,
  taskIdSchema,
  usageRowSchema,
} from '../../contract/records.ts';
import { keyOf, PAUSE_CAUSES, type ParentId, type TaskId } from '../../contract/vocabulary.ts';
import { ruleOf } from '../stages/table.ts';
import type { Notice } from './notice.ts';
import { hasBegun, isOpen, isUnderWay, stageOf, type Task } from './task.ts';

const owedSchema = z.object({
  plan: z.string(),
  report: z.string().optional(),
  branch: z.string().optional(),
  /** Set just before the branch is made, while its name is free. A branch of that name is then this run's. */
  isBranching: z.boolean().optional(),
});
export type Owed = Data<typeof owedSchema>;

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
  /** The user also cancelled all its work, so it may dispatch nothing until they act again. */
  halted: z.boolean().optional(),
  /** What the user raised the configured budget to. */
  budget: budgetSchema.optional(),
  /** The spent budget has refused the orchestrator a dispatch, or ended its turn. */
  awaitsBudget: z.boolean().optional(),
  /** The keys of the needs that `notify` has told the user of, and that are still there. */
  announced: z.array(z.string()).optional(),
  /** The open plans that have checks to run again. Such a plan may have no open task to find it by. */
  plansToCheck: z.array(z.string()).optional(),
  /** Accepted MCP calls with their replies, so that a client's retry starts no work twice. */
  calls: z.array(z.object({ key: z.string(), reply: z.string() })).optional(),
  /** The branches and reports that the user's runs are to end with. */
  owed: z.array(owedSchema).optional(),
  usage: z.array(usageRowSchema),
  notes: z.array(noteSchema),
  /** Done tasks whose check failed in a final check. Each later one runs it again. */
  broken: z.array(taskIdSchema).optional(),
  /** Those of `broken` whose check was broken by a later plan, which may have been on purpose. */
  superseded: z.array(taskIdSchema).optional(),
  /** Plans' own checks that failed, and that each later final check runs again too. */
  brokenChecks: z.array(z.string()).optional(),
  /** The tasks whose landing or undoing may have broken any of these. */
  suspects: z.array(taskIdSchema).optional(),
  /** The latest tasks that have landed with a check, oldest first. Their checks follow the tree. */
  watched: z.array(taskIdSchema).optional(),
  /** The tree on which the landed tasks' checks last ran, and whether the user's files have changed since. */
  judgedTree: z.string().optional(),
  isStale: z.boolean().optional(),
  discarded: z.array(taskIdSchema).optional(),
  foundTests: foundTestsSchema.optional(),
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
