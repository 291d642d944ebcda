import { PRIORITIES, type TaskId } from '../contract/vocabulary.ts';
import { type Board, openParts, openTask, openTasks } from './board.ts';
import { isParentSpent } from './budget.ts';
import type { Rules } from './draft.ts';
import { overlap } from './scope.ts';
import { holdsSlot, type Task } from './task.ts';

/** Why a queued task has not started. */
export type Wait =
  /** Behind a failed task, directly or through others. */
  | { readonly kind: 'held'; readonly id: TaskId }
  | { readonly kind: 'after'; readonly ids: readonly TaskId[] }
  | { readonly kind: 'paused' }
  | { readonly kind: 'budget' }
  | { readonly kind: 'writer'; readonly id: TaskId }
  | { readonly kind: 'slots' }
  /** Nothing on this board holds it back: it needs a live parent and room under `maxChildren`. */
  | { readonly kind: 'ready' };

/** A writer in its gates goes first, since others may be waiting for its claim. */
const inQueueOrder = (a: Task, b: Task): number =>
  Number(b.claimed) - Number(a.claimed) ||
  PRIORITIES.indexOf(b.priority) - PRIORITIES.indexOf(a.priority) ||
  a.place - b.place;

/** Memoises a recursive question about tasks; a cycle gets `onCycle`. */
function walker<Answer>(
  onCycle: Answer,
  ask: (task: Task, recurse: (task: Task) => Answer) => Answer,
): (task: Task) => Answer {
  const answers = new Map<TaskId, Answer>();
  const walk = (task: Task): Answer => {
    if (!answers.has(task.id)) {
      answers.set(task.id, onCycle);
      answers.set(task.id, ask(task, walk));
    }
    return answers.get(task.id) ?? onCycle;
  };
  return walk;
}

/** Each queued task in order, with the first rule that holds it back. */
export function* queue(board: Board, rules: Rules, now: number): Generator<[Task, Wait]> {
  const open = openTasks(board);
  const spent = isParentSpent(board, rules, now);
  const slotsFull = open.filter(holdsSlot).length >= rules.slots;
  // Ready writers add their claims too, so that a later writer cannot starve an earlier one.
  const claims = open.filter((task) => task.claimed);

  const failedUpstream = walker<TaskId | undefined>(undefined, (task, recurse) =>
    task.awaiting
      .map((id) => {
        const upstream = openTask(board, id);
        return upstream ? recurse(upstream) : id;
      })
      .find(Boolean),
  );

  const waitOf = (task: Task): Wait => {
    const failed = failedUpstream(task);
    if (failed) return { kind: 'held', id: failed };
    if (task.awaiting.length > 0) return { kind: 'after', ids: task.awaiting };
    if (board.head.paused) return { kind: 'paused' };
    if (spent) return { kind: 'budget' };
    if (task.access === 'write' && !task.claimed) {
      const rival = claims.find((other) => overlap(task.writes, other.writes));
      claims.push(task);
      if (rival) return { kind: 'writer', id: rival.id };
    }
    return { kind: slotsFull ? 'slots' : 'ready' };
  };

  for (const task of open.filter(({ status }) => status === 'queued').sort(inQueueOrder)) {
    yield [task, waitOf(task)];
  }
}

export function nextToStart(board: Board, rules: Rules, now: number): Task | undefined {
  for (const [task, wait] of queue(board, rules, now)) {
    if (wait.kind === 'ready') return task;
    if (wait.kind === 'slots') break;
  }
  return undefined;
}

/** The open tasks that will move on without a decision from the parent or the user. */
export function advancing(board: Board, rules: Rules, now: number): Task[] {
  const halted = board.head.paused !== undefined || isParentSpent(board, rules, now);
  const canAdvance = walker(false, (task, recurse) => {
    const through = (id: TaskId | undefined): boolean => {
      const other = openTask(board, id);
      return other !== undefined && recurse(other);
    };
    switch (task.status) {
      case 'running':
      case 'checking':
        return true;
      case 'reviewing': {
        const parts = openParts(board, task);
        return parts.length === 0 || parts.some(recurse);
      }
      case 'waiting':
        return through(task.help?.helperId);
      case 'queued':
        return !halted && task.awaiting.every(through);
      case 'done':
      case 'failed':
      case 'cancelled':
        return false;
    }
  });
  return openTasks(board).filter(canAdvance);
}

export interface Contender {
  readonly running: number;
  /** When it last got a place; lower means longer ago. */
  readonly servedAt: number;
}

/** Shares `maxChildren`: the parent that runs least goes first, then the one that waited longest. */
export const byFairShare = (a: Contender, b: Contender): number =>
  a.running - b.running || a.servedAt - b.servedAt;
