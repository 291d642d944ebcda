import { keyOf, type TaskId } from '../contract/vocabulary.ts';
import { type Board, dependantsOf, type Head, lineage, openTasks } from './board.ts';
import type { LetterEvent, Stamped, TaskEvent } from './events.ts';
import { evolveTask, newTask, withLastRun } from './evolve-task.ts';
import { LIMITS } from './limits.ts';
import type { Letter, Task } from './task.ts';
import { addUsage, NO_USAGE, type UsageRow } from './usage.ts';

/** A private copy of a board, so that applying events cannot touch committed state. */
export interface WorkingBoard extends Board {
  head: Head;
  readonly tasks: Map<string, Task>;
  notices: readonly Letter[];
}

export const workingCopy = (board: Board): WorkingBoard => ({
  ...board,
  tasks: new Map(board.tasks),
});

function update(board: WorkingBoard, id: TaskId, change: (task: Task) => Task): Task {
  const task = board.tasks.get(keyOf(id));
  if (!task) throw new Error(`An event names task ${id}, which ${board.parentId} does not hold.`);
  const changed = change(task);
  board.tasks.set(keyOf(id), changed);
  return changed;
}

function setHead(board: WorkingBoard, change: Partial<Head>): void {
  board.head = { ...board.head, ...change };
}

function evolveLetters(letters: readonly Letter[], event: LetterEvent): readonly Letter[] {
  switch (event.type) {
    case 'letter_posted':
      return [...letters, event.letter];
    case 'letter_shortened':
      return letters.map((letter) =>
        letter.id === event.letterId
          ? { ...letter, text: letter.line ?? letter.text, batch: event.batch }
          : letter,
      );
    case 'letters_offered':
      return letters.map((letter) =>
        event.letterIds.includes(letter.id) ? { ...letter, offeredAs: event.messageId } : letter,
      );
    case 'letters_delivered':
    case 'letters_withdrawn':
      return letters.filter((letter) => !event.letterIds.includes(letter.id));
  }
}

function addRow(rows: readonly UsageRow[], added: UsageRow): readonly UsageRow[] {
  const index = rows.findIndex((row) => row.role === added.role && row.model === added.model);
  const row = rows[index];
  return row
    ? rows.with(index, { ...row, usage: addUsage(row.usage, added.usage) })
    : [...rows, added];
}

function meetNeighbours(board: WorkingBoard, writer: Task): void {
  const meet = (task: Task, other: Task): Task =>
    update(board, task.id, (own) => ({
      ...own,
      // Sorted, since a board's tasks come in another order once it has been reloaded.
      neighbours: [...new Set([...own.neighbours, ...(other.writes ?? [])])].sort(),
    }));
  for (const other of openTasks(board)) {
    if (!other.claimed || other.id === writer.id) continue;
    meet(writer, other);
    meet(other, writer);
  }
}

function countOutcome(board: WorkingBoard, task: Task): void {
  if (task.owner) return;
  // A stop from outside says nothing about whether the work is going wrong.
  const wentWrong = task.cause && task.cause !== 'interrupted' && task.cause !== 'disposed';
  if (wentWrong) setHead(board, { failuresInARow: board.head.failuresInARow + 1 });
  if (task.status === 'done') setHead(board, { failuresInARow: 0 });
}

function setAwaited(board: WorkingBoard, id: TaskId, awaited: boolean): void {
  for (const dependant of dependantsOf(board, id)) {
    const others = dependant.awaiting.filter((other) => other !== id);
    const awaiting = awaited ? [...others, id] : others;
    update(board, dependant.id, (task) => ({ ...task, awaiting }));
  }
}

/** Applies an event to its task, then to whatever else on the board depends on that task. */
function applyToTask(board: WorkingBoard, event: TaskEvent, at: number): void {
  const task = update(board, event.id, (own) => evolveTask(own, event, at, board.head.revision));
  if (event.type === 'run_started' && task.claimed) meetNeighbours(board, task);
  if (event.type === 'help_asked') setHead(board, { helpCount: board.head.helpCount + 1 });
  if (event.type === 'task_reopened') setAwaited(board, task.id, true);
  if (event.type === 'task_finished') {
    if (!event.sessionSpent && !event.restored) countOutcome(board, task);
    if (event.outcome === 'done') setAwaited(board, task.id, false);
  }
  if (event.type === 'usage_recorded') {
    const usage = addUsage(NO_USAGE, event.usage);
    const row = { role: task.agent, model: event.model, usage };
    setHead(board, { usage: addRow(board.head.usage, row) });
    for (const { id } of lineage(board, task)) {
      update(board, id, (own) => ({
        ...own,
        usage: addUsage(own.usage, usage),
        spent: addUsage(own.spent, usage),
      }));
    }
  }
}

/** Changes the working board, and nothing else. */
export function apply(board: WorkingBoard, { at, event }: Stamped): void {
  setHead(board, { revision: board.head.revision + 1, updatedAt: at });
  const { head } = board;
  switch (event.type) {
    case 'task_added': {
      const { spec, batch, awaiting } = event;
      const task = newTask(spec, { createdAt: at, batch, awaiting, place: head.revision });
      board.tasks.set(keyOf(task.id), task);
      if (spec.owner) {
        update(board, spec.owner, (owner) => ({ ...owner, parts: [...owner.parts, spec.id] }));
      } else setHead(board, { taskCount: head.taskCount + 1 });
      break;
    }
    case 'task_imported':
      board.tasks.set(keyOf(event.task.id), event.task);
      break;
    case 'dispatch_counted':
      setHead(board, { dispatches: head.dispatches + 1, workspace: event.workspace });
      break;
    case 'user_returned':
      setHead(board, { dispatches: 0, muted: false });
      break;
    case 'parent_muted':
      setHead(board, { muted: true });
      break;
    case 'queue_paused':
      setHead(board, { paused: event.cause });
      break;
    case 'queue_resumed':
      setHead(board, { paused: undefined, failuresInARow: 0 });
      break;
    case 'budget_raised':
      setHead(board, { budget: { ...head.budget, ...event.budget } });
      break;
    case 'note_posted':
      setHead(board, { notes: [...head.notes, event.note].slice(-LIMITS.notesKept) });
      if (event.note.from) {
        update(board, event.note.from, (task) =>
          withLastRun(task, (run) => ({ notes: (run.notes ?? 0) + 1 })),
        );
      }
      break;
    case 'note_delivered':
      setHead(board, {
        notes: head.notes.map((note) =>
          note.id === event.noteId ? { ...note, delivered: true } : note,
        ),
      });
      break;
    case 'note_deleted':
      setHead(board, { notes: head.notes.filter((note) => note.id !== event.noteId) });
      break;
    case 'lesson_learned':
      // Lessons belong to the workspace: the ledger files them in the same transaction.
      setHead(board, { workspace: event.workspace });
      break;
    case 'letter_posted':
    case 'letter_shortened':
    case 'letters_offered':
    case 'letters_delivered':
    case 'letters_withdrawn':
      if (event.to) {
        update(board, event.to, (task) => ({ ...task, mail: evolveLetters(task.mail, event) }));
      } else board.notices = evolveLetters(board.notices, event);
      break;
    default:
      applyToTask(board, event, at);
  }
}
