import type { ParentId } from '../contract/vocabulary.ts';
import { cutOff, recover } from '../core/commands/recovery.ts';
import { settingsChanged } from '../core/commands/usage.ts';
import type { Command } from '../core/draft.ts';
import { traitsOf } from '../core/model/kinds.ts';
import { hasRun, stageOf, type Task } from '../core/model/task.ts';
import { messageOf, wordsOfError } from '../core/refusal.ts';
import { byFairShare, nextToStart } from '../core/schedule.ts';
import { startRun } from '../core/stages/work.ts';
import { archiveOf, restore } from '../store/archive.ts';
import { matchLessons } from '../store/lessons.ts';
import type { Cancel } from './clock.ts';
import type { Services, Works } from './job.ts';
import { JobSet } from './job-set.ts';
import type { Ports } from './ports.ts';

interface Attached {
  ports: Ports;
  readonly jobs: JobSet;
  servedAt: number;
}

interface EngineOptions {
  /** The host's own cap on one parent's live children, if it has one. */
  readonly childCap: () => number;
  readonly works: Works;
}

const RETRY_MS = 1_000;
const QUEUE = 'queue';

/** Keeps the live parents' jobs in step with their boards, and starts queued tasks in turn. */
export class Engine {
  readonly #services: Services;
  readonly #options: EngineOptions;
  readonly #attached = new Map<ParentId, Attached>();
  readonly #dirty = new Set<Attached>();
  /** Parents that may have a task to start. */
  readonly #contenders = new Set<Attached>();
  /** The job sets that have a job running. A released parent stays here until its children have stopped. */
  readonly #busy = new Set<JobSet>();
  #turn = 0;
  #passPending = false;
  #cancelRetry?: Cancel;

  constructor(services: Services, options: EngineOptions) {
    this.#services = services;
    this.#options = options;
    services.boards.onCommit((parentId) => this.#wake(this.#attached.get(parentId)));
    services.seats.onFreed = () => this.#wakeAll();
  }

  /** Undefined unless the session is open in this host. */
  live(parentId: ParentId): Ports | undefined {
    return this.#attached.get(parentId)?.ports;
  }

  /** Attaching a parent that is attached already leaves its jobs running. */
  attach(ports: Ports): void {
    const known = this.#attached.get(ports.parent.id);
    if (known) {
      known.ports = ports;
      return;
    }
    const jobs = new JobSet(this.#services, this.#options.works, () => {
      if (jobs.isIdle) this.#busy.delete(jobs);
      this.#wake(attached);
    });
    const attached = { ports, jobs, servedAt: 0 };
    this.#attached.set(ports.parent.id, attached);
  }

  /** Makes a live parent's board this host's to run, or says why it cannot be. */
  async hold(parentId: ParentId): Promise<void> {
    const { boards, ledger, settings } = this.#services;
    if (boards.held(parentId)) return;
    if (archiveOf(ledger.db, parentId)) await restore(ledger.db, parentId);
    if (!this.live(parentId)) return;
    boards.hold(parentId);
    // A budget or a price may have been changed while no host had the session open.
    if (!settings.problem) boards.execute(parentId, settingsChanged);
  }

  /** As `hold`, but a failure is a warning that lasts until the board is held. */
  async tryToHold(parentId: ParentId): Promise<boolean> {
    const { boards, warnings } = this.#services;
    try {
      await this.hold(parentId);
      return true;
    } catch (error) {
      const holds = (): boolean => this.#attached.has(parentId) && !boards.held(parentId);
      warnings.raise(`hold ${parentId}`, wordsOfError(error), holds);
      return false;
    }
  }

  /** Takes over the live parents that another host has let go of. */
  async holdAll(): Promise<void> {
    for (const parentId of this.#attached.keys()) await this.tryToHold(parentId);
  }

  /** The parent's session was closed: its children stop, and are recorded. */
  detach(parentId: ParentId): void {
    this.#release(parentId, (draft) => cutOff(draft, 'disposed', draft.now));
  }

  #release(parentId: ParentId, last: Command): void {
    const attached = this.#attached.get(parentId);
    if (!attached) return;
    this.#attached.delete(parentId);
    this.#contenders.delete(attached);
    this.#services.boards.release(parentId, last);
    void attached.jobs.stop();
  }

  /** Looks at every attached parent again, as after a provider's seat was freed. */
  #wakeAll(): void {
    for (const attached of this.#attached.values()) this.#wake(attached);
  }

  /** Records every run as cut off, and waits for the children to stop. */
  async close(): Promise<void> {
    this.#cancelRetry?.();
    for (const id of [...this.#attached.keys()])
      this.#release(id, (draft) => recover(draft, draft.now));
    this.#services.boards.stopWaiting();
    await Promise.all([...this.#busy].map((jobs) => jobs.stop()));
    this.#services.boards.close();
  }

  /** Deferred, because commits happen inside the host's listeners, which must not be re-entered. */
  #wake(attached: Attached | undefined): void {
    if (attached) this.#dirty.add(attached);
    if (this.#passPending) return;
    this.#passPending = true;
    queueMicrotask(() => {
      const { clock, warnings } = this.#services;
      this.#passPending = false;
      this.#cancelRetry?.();
      try {
        this.#pass();
        warnings.clear(QUEUE);
      } catch (error) {
        warnings.raise(QUEUE, `The queue is waiting: ${messageOf(error)}`);
        this.#cancelRetry = clock.after(RETRY_MS, () => this.#wakeAll());
      }
    });
  }

  #pass(): void {
    const dirty = [...this.#dirty].filter(
      (each) => this.#attached.get(each.ports.parent.id) === each,
    );
    this.#dirty.clear();
    for (const attached of dirty) {
      this.#reconcile(attached);
      this.#contenders.add(attached);
      attached.ports.parent.changed();
    }
    while (this.#startNext());
  }

  #reconcile({ ports, jobs }: Attached): void {
    jobs.reconcile(ports);
    if (!jobs.isIdle) this.#busy.add(jobs);
  }

  #nextOf({ ports: { parent }, jobs }: Attached): Task | undefined {
    const { boards, settings, clock, seats, models } = this.#services;
    const board = boards.held(parent.id);
    // A child that is still being stopped keeps its slot and its files until it has.
    if (!board || jobs.isStopping || jobs.children >= this.#options.childCap()) return undefined;
    const hasSeat = (task: Task): boolean =>
      !seats.areLimited ||
      stageOf(task).kind !== 'work' ||
      seats.hasRoom(models.likelyProvider(task, parent.model()));
    return nextToStart(board, settings.config, clock.now(), hasSeat);
  }

  /** Gives one place under `maxChildren` to the parent with the best claim to it. */
  #startNext(): boolean {
    const { boards, settings, ledger } = this.#services;
    const children = this.#busy.values().reduce((sum, jobs) => sum + jobs.children, 0);
    if (children >= settings.config.maxChildren || settings.problem) return false;
    const ranked = [...this.#contenders]
      .map((attached) => ({
        attached,
        running: attached.jobs.children,
        servedAt: attached.servedAt,
      }))
      .sort(byFairShare);
    for (const { attached } of ranked) {
      const task = this.#nextOf(attached);
      if (!task) {
        this.#contenders.delete(attached);
        continue;
      }
      const { id, workspace } = attached.ports.parent;
      const learns = settings.config.lessons && traitsOf(task).isWork && !hasRun(task);
      const lessons = learns ? matchLessons(ledger.db, workspace, task.prompt) : [];
      boards.execute(id, (draft) => startRun(draft, task.id, lessons));
      attached.servedAt = ++this.#turn;
      this.#reconcile(attached);
      return true;
    }
    return false;
  }
}
