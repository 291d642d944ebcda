import { say } from '../contract/messages.ts';
import type { Budget, Plan } from '../contract/records.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { apply, type WorkingBoard, workingCopy } from './apply.ts';
import type { Event, TimedEvent } from './events.ts';
import { type Board, openTask, openTasks } from './model/board.ts';
import type { StageRef } from './model/stage.ts';
import { isAt, isOpen, type Task } from './model/task.ts';
import { quote, Refusal } from './refusal.ts';

/** The settings that decisions depend on. */
export interface Rules {
  readonly slots: number;
  readonly maxRework: number;
  readonly maxDispatches: number;
  readonly lessons: boolean;
  /** The settings cannot be read, so no task starts. */
  readonly areBad?: boolean;
  readonly budget?: Budget;
  readonly taskBudget?: Budget;
}

interface World {
  readonly now: number;
  readonly rules: Rules;
  /** This parent's stored task with that key or child id, finished or not. */
  readonly recall: (key: string) => Task | undefined;
  /** This parent's stored plan, ended or not. */
  readonly recallPlan: (id: string) => Plan | undefined;
}

export type Command<Result = void> = (draft: Draft) => Result;

/** Everything that one command changed, to be stored in one transaction. */
export interface Change {
  readonly before: Board;
  readonly after: Board;
  readonly events: readonly TimedEvent[];
  /** The plans and tasks that changed, finished ones included. */
  readonly plans: readonly Plan[];
  readonly tasks: readonly Task[];
}

/** A command's view of one board. It is thrown away if the command is refused. */
export class Draft {
  readonly now: number;
  readonly rules: Rules;
  readonly #before: Board;
  readonly #board: WorkingBoard;
  readonly #world: World;
  readonly #recalled = new Set<Task>();
  readonly #events: TimedEvent[] = [];

  constructor(board: Board, world: World) {
    this.now = world.now;
    this.rules = world.rules;
    this.#before = board;
    this.#board = workingCopy(board);
    this.#world = world;
  }

  get board(): Board {
    return this.#board;
  }

  get hasChanged(): boolean {
    return this.#events.length > 0;
  }

  emit(event: Event): void {
    const timed = { at: this.now, event };
    apply(this.#board, timed);
    this.#events.push(timed);
  }

  /** Finds a task of this parent by its own id, its child's or its open help request's. */
  find(id: string): Task | undefined {
    const key = keyOf(id);
    const { tasks } = this.#board;
    const held = tasks.get(key) ?? openTasks(this.#board).find((task) => task.help?.id === key);
    if (held) return held;
    const stored = this.#world.recall(key);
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
    throw new Refusal('unknown_id', say('no.task', { id: quote(id) }), {
      forModel: `No task, child or open help request has the id ${quote(id)}. orchestration_status lists the ids.`,
    });
  }

  /** The task, if it is still in that stage. A report about any other stage changes nothing. */
  taskAt(ref: StageRef): Task | undefined {
    const task = openTask(this.#board, ref.id);
    return task && isAt(task, ref) ? task : undefined;
  }

  findPlan(id: string): Plan | undefined {
    return this.#board.plans.get(id) ?? this.#world.recallPlan(id);
  }

  change(): Change {
    const before = this.#before;
    const after = workingCopy(this.#board);
    const plans: Plan[] = [];
    const tasks: Task[] = [];
    for (const plan of this.#board.plans.values()) {
      if (plan !== before.plans.get(plan.id)) plans.push(plan);
      if (plan.outcome) after.plans.delete(plan.id);
    }
    for (const [key, task] of this.#board.tasks) {
      if (task !== before.tasks.get(key) && !this.#recalled.has(task)) tasks.push(task);
      if (!isOpen(task)) after.tasks.delete(key);
    }
    return { before, after, events: this.#events, plans, tasks };
  }
}
