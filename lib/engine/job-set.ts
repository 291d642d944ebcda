import { messageOf } from '../core/refusal.ts';
import { type DueJob, dueJobsOf } from './due-jobs.ts';
import type { JobContext, Services, Works } from './job.ts';
import type { Ports } from './ports.ts';

interface Running {
  readonly isChild: boolean;
  readonly controller: AbortController;
  readonly done: Promise<void>;
}

/**
 * The jobs of one parent. The board's state calls for each, and one that it no longer calls for is
 * aborted. So no command has anything to start, stop or release.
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

  reconcile(ports: Ports): void {
    const board = this.#services.boards.held(ports.parent.id);
    const wanted = new Map((board ? dueJobsOf(board) : []).map((due) => [due.key, due]));
    for (const [key, due] of wanted) {
      const mayLaunch = (this.#failures.get(key) ?? 0) < due.launches;
      if (mayLaunch && !this.#running.has(key)) this.#launch(ports, due);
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

  #launch(ports: Ports, due: DueJob): void {
    const controller = new AbortController();
    const context = { ...this.#services, ...ports, signal: controller.signal };
    const done = due
      .run(this.#works, context)
      .then((outcome) => outcome && context.boards.record(ports.parent.id, outcome))
      .then(() => 'its job ended with no outcome', messageOf)
      .then((trouble) =>
        isStillDue(context, due) ? this.#failed(context, due, trouble) : undefined,
      )
      .then(() => {
        this.#running.delete(due.key);
        this.#onEnded();
      });
    this.#running.set(due.key, { isChild: due.isChild, controller, done });
  }

  /** Once its launches are used up, the job stays off even if the failure cannot be recorded. */
  async #failed(context: JobContext, due: DueJob, trouble: string): Promise<void> {
    const { boards, parent, warnings } = context;
    const failures = (this.#failures.get(due.key) ?? 0) + 1;
    this.#failures.set(due.key, failures);
    if (failures < due.launches) return;
    try {
      await boards.record(parent.id, due.giveUp(trouble));
    } catch (error) {
      warnings.raise(
        `stuck ${parent.id} ${due.key}`,
        `${due.subject} of session ${parent.id} is stuck. The plugin failed while ${due.activity}: ` +
          `${trouble}. That could not be recorded either: ${messageOf(error)}. Cancel the task, or restart the host.`,
        () => isStillDue(context, due),
      );
    }
  }
}

function isStillDue({ boards, parent, signal }: JobContext, { key }: DueJob): boolean {
  const board = boards.held(parent.id);
  return !signal.aborted && board !== undefined && dueJobsOf(board).some((due) => due.key === key);
}
