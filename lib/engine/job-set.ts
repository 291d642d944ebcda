import { fail } from '../core/commands/outcome.ts';
import { needsJob, openTask, openTasks } from '../core/model/board.ts';
import type { Task } from '../core/model/task.ts';
import { refOf, stageOf } from '../core/model/task.ts';
import { messageOf } from '../core/refusal.ts';
import { startUnlessQueued } from '../core/stages/record.ts';
import { ruleOf, STAGES } from '../core/stages/table.ts';
import type { Job, Services, Works } from './job.ts';
import type { LiveParent } from './ports.ts';

interface Running {
  readonly isChild: boolean;
  readonly controller: AbortController;
  readonly done: Promise<void>;
}

/** A stage that delegates needs its job once more each time that its latest parts have ended. */
const jobKey = (task: Task): string =>
  [task.id, stageOf(task).number, task.parts.length].join('\n');

/**
 * The jobs of one parent. Each open task's stage calls for at most one job, and a job that no stage
 * calls for is aborted. So no command has anything to start, stop or release.
 */
export class JobSet {
  readonly #services: Services;
  readonly #works: Works;
  readonly #onEnded: () => void;
  readonly #running = new Map<string, Running>();
  /** How often each job that is still called for has ended without moving its task on. */
  readonly #failures = new Map<string, number>();

  constructor(services: Services, works: Works, onEnded: () => void) {
    this.#services = services;
    this.#works = works;
    this.#onEnded = onEnded;
  }

  /** Counts a child that is being stopped, too. */
  get children(): number {
    return [...this.#running.values()].filter(({ isChild }) => isChild).length;
  }

  get isIdle(): boolean {
    return this.#running.size === 0;
  }

  get isStopping(): boolean {
    return this.#running.values().some(({ controller }) => controller.signal.aborted);
  }

  reconcile(parent: LiveParent): void {
    const board = this.#services.boards.held(parent.id);
    const tasks = board ? openTasks(board).filter((task) => needsJob(board, task)) : [];
    const wanted = new Map(tasks.map((task) => [jobKey(task), task]));
    for (const [key, task] of wanted) {
      const mayLaunch = (this.#failures.get(key) ?? 0) < ruleOf(stageOf(task)).launches;
      if (mayLaunch && !this.#running.has(key)) this.#launch(parent, key, task);
    }
    for (const [key, { controller }] of this.#running) if (!wanted.has(key)) controller.abort();
    for (const key of this.#failures.keys()) if (!wanted.has(key)) this.#failures.delete(key);
  }

  /** Settles when every job has ended. */
  async stop(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort();
    await Promise.all(running.map(({ done }) => done));
  }

  #launch(parent: LiveParent, key: string, task: Task): void {
    const controller = new AbortController();
    const job: Job = {
      ...this.#services,
      ...{ parent, task, ref: refOf(task), signal: controller.signal },
      record: (command) => this.#services.boards.record(parent.id, command),
    };
    const done = this.#run(job)
      .then(() => 'its job ended with no outcome', messageOf)
      .then((trouble) => (this.#isStillDue(job, key) ? this.#failed(job, key, trouble) : undefined))
      .then(() => {
        this.#running.delete(key);
        this.#onEnded();
      });
    this.#running.set(key, { isChild: stageOf(task).kind === 'work', controller, done });
  }

  async #run(job: Job): Promise<void> {
    const stage = stageOf(job.task);
    if (stage.startedAt === undefined)
      await job.record((draft) => draft.taskAt(job.ref) && startUnlessQueued(draft, job.ref.id));
    const outcome = await this.#works[STAGES[stage.kind].job](job);
    if (outcome) await job.record(outcome);
  }

  #isStillDue({ boards, parent, ref, signal }: Job, key: string): boolean {
    const board = boards.held(parent.id);
    const task = board && openTask(board, ref.id);
    return !signal.aborted && !!board && !!task && needsJob(board, task) && jobKey(task) === key;
  }

  /** Once its launches are used up, the job stays off even if the failure cannot be recorded. */
  async #failed(job: Job, key: string, trouble: string): Promise<void> {
    const { task, ref, parent, warnings } = job;
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    const { launches, status } = ruleOf(stageOf(task));
    if (failures < launches) return;
    const reason = `The plugin failed while ${status}: ${trouble}`;
    try {
      await job.record((draft) => draft.taskAt(ref) && fail(draft, ref.id, 'ambiguous', reason));
    } catch (error) {
      warnings.raise(
        `stuck ${parent.id} ${ref.id}`,
        `Task ${ref.id} of session ${parent.id} is stuck. ${reason}. That could not be recorded ` +
          `either: ${messageOf(error)}. Cancel the task, or restart the host.`,
        () => this.#isStillDue(job, key),
      );
    }
  }
}
