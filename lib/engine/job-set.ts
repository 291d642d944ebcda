import { messageOf } from '../core/refusal.ts';
import type { Duty } from './duties.ts';
import { dutiesOf } from './duties.ts';
import type { Errand, Services, Works } from './job.ts';
import type { LiveParent } from './ports.ts';

interface Running {
  readonly isChild: boolean;
  readonly controller: AbortController;
  readonly done: Promise<void>;
}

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
    const wanted = new Map((board ? dutiesOf(board) : []).map((duty) => [duty.key, duty]));
    for (const [key, duty] of wanted) {
      const mayLaunch = (this.#failures.get(key) ?? 0) < duty.launches;
      if (mayLaunch && !this.#running.has(key)) this.#launch(parent, duty);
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

  #launch(parent: LiveParent, duty: Duty): void {
    const controller = new AbortController();
    const errand = { ...this.#services, parent, signal: controller.signal };
    const done = duty
      .run(this.#works, errand)
      .then((outcome) => outcome && errand.boards.record(parent.id, outcome))
      .then(() => 'its job ended with no outcome', messageOf)
      .then((trouble) =>
        isStillDue(errand, duty) ? this.#failed(errand, duty, trouble) : undefined,
      )
      .then(() => {
        this.#running.delete(duty.key);
        this.#onEnded();
      });
    this.#running.set(duty.key, { isChild: duty.isChild, controller, done });
  }

  /** Once its launches are used up, the job stays off even if the failure cannot be recorded. */
  async #failed(errand: Errand, duty: Duty, trouble: string): Promise<void> {
    const { boards, parent, warnings } = errand;
    const failures = (this.#failures.get(duty.key) ?? 0) + 1;
    this.#failures.set(duty.key, failures);
    if (failures < duty.launches) return;
    try {
      await boards.record(parent.id, duty.giveUp(trouble));
    } catch (error) {
      warnings.raise(
        `stuck ${parent.id} ${duty.key}`,
        `${duty.subject} of session ${parent.id} is stuck. The plugin failed while ${duty.activity}: ` +
          `${trouble}. That could not be recorded either: ${messageOf(error)}. Cancel the task, or restart the host.`,
        () => isStillDue(errand, duty),
      );
    }
  }
}

function isStillDue({ boards, parent, signal }: Errand, { key }: Duty): boolean {
  const board = boards.held(parent.id);
  return !signal.aborted && board !== undefined && dutiesOf(board).some((duty) => duty.key === key);
}
