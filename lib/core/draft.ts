import { keyOf } from '../contract/vocabulary.ts';
import { apply, type WorkingBoard, workingCopy } from './apply.ts';
import { type Board, openTasks } from './board.ts';
import type { Event, Stamped } from './events.ts';
import { quote, Refusal } from './refusal.ts';
import { type Budget, isOpen, type Task } from './task.ts';

/** The settings that decisions depend on. */
export interface Rules {
  readonly slots: number;
  readonly maxRework: number;
  readonly maxDispatches: number;
  readonly lessons: boolean;
  readonly budget?: Budget;
  readonly taskBudget?: Budget;
}

export interface World {
  readonly now: number;
  readonly rules: Rules;
  /** This parent's stored task with that key or child id, finished or not. */
  readonly recall: (key: string) => Task | undefined;
}

export type Command<Result = void> = (draft: Draft) => Result;

/** Everything that one command changed, to be stored in one transaction. */
export interface Change {
  readonly before: Board;
  readonly after: Board;
  readonly events: readonly Stamped[];
  readonly touched: readonly Task[];
}

/** A command's view of one board. It is thrown away if the command is refused. */
export class Draft {
  readonly now: number;
  readonly rules: Rules;
  readonly #before: Board;
  readonly #board: WorkingBoard;
  readonly #recall: World['recall'];
  readonly #recalled = new Set<Task>();
  readonly #events: Stamped[] = [];

  constructor(board: Board, world: World) {
    this.now = world.now;
    this.rules = world.rules;
    this.#before = board;
    this.#board = workingCopy(board);
    this.#recall = world.recall;
  }

  get board(): Board {
    return this.#board;
  }

  get hasChanged(): boolean {
    return this.#events.length > 0;
  }

  emit(event: Event): void {
    const stamped = { at: this.now, event };
    apply(this.#board, stamped);
    this.#events.push(stamped);
  }

  /** Finds a task of this parent by its own id, its child's or its open help request's. */
  find(id: string): Task | undefined {
    const key = keyOf(id);
    const { tasks } = this.#board;
    const held = tasks.get(key) ?? openTasks(this.#board).find((task) => task.help?.id === key);
    if (held) return held;
    const stored = this.#recall(key);
    if (!stored) return undefined;
    if (!tasks.has(keyOf(stored.id))) {
      tasks.set(keyOf(stored.id), stored);
      this.#recalled.add(stored);
    }
    return tasks.get(keyOf(stored.id));
  }

  task(id: string): Task {
    const task = this.find(id);
    if (task) return task;
    throw new Refusal(
      'unknown_id',
      `No task, child or open help request has the id ${quote(id)}. ` +
        'orchestration_status lists the ids.',
    );
  }

  change(): Change {
    const tasks = [...this.#board.tasks];
    return {
      before: this.#before,
      after: { ...this.#board, tasks: new Map(tasks.filter(([, task]) => isOpen(task))) },
      events: this.#events,
      touched: tasks
        .filter(([key, task]) => task !== this.#before.tasks.get(key) && !this.#recalled.has(task))
        .map(([, task]) => task),
    };
  }
}
