import type { ParentId } from '../contract/vocabulary.ts';
import { type Board, openTask, openTasks } from '../core/board.ts';
import { needsConducting } from '../core/commands/gates.ts';
import { fail } from '../core/commands/outcome.ts';
import { cutOff, recover } from '../core/commands/recovery.ts';
import { startRun } from '../core/commands/runs.ts';
import type { Command } from '../core/draft.ts';
import { messageOf } from '../core/refusal.ts';
import { byFairShare, nextToStart } from '../core/schedule.ts';
import type { Task } from '../core/task.ts';
import { checkJob, reviewJob } from '../jobs/check.ts';
import { childJob } from '../jobs/work.ts';
import { archiveOf, restore } from '../store/archive.ts';
import { matchLessons } from '../store/lessons.ts';
import { isRefusal } from './boards.ts';
import type { Job, Services } from './job.ts';
import type { LiveParent } from './ports.ts';

type Work = (job: Job) => Promise<void>;

interface Running {
  readonly isChild: boolean;
  readonly controller: AbortController;
  readonly done: Promise<void>;
}

interface Attached {
  readonly parent: LiveParent;
  readonly jobs: Map<string, Running>;
  servedAt: number;
}

export interface EngineOptions {
  /** The host's own cap on one parent's live children, if it has one. */
  readonly childCap: () => number;
  readonly conductDeepReview: Work;
}

const RETRY_MS = 1_000;

const childrenOf = ({ jobs }: Attached): number =>
  [...jobs.values()].filter(({ isChild }) => isChild).length;

/**
 * Keeps the effects in step with the boards. Each open task's state calls for at most one job; a job
 * that no state calls for is aborted. So no command has anything to start, stop or release.
 */
export class Engine {
  readonly #services: Services;
  readonly #options: EngineOptions;
  readonly #attached = new Map<ParentId, Attached>();
  readonly #dirty = new Set<Attached>();
  /** Parents that may have a task to start. */
  readonly #contenders = new Set<Attached>();
  readonly #running = new Set<Running>();
  #turn = 0;
  #passPending = false;
  #retry?: NodeJS.Timeout;

  constructor(services: Services, options: EngineOptions) {
    this.#services = services;
    this.#options = options;
    services.boards.onCommit((parentId) => this.#wake(this.#attached.get(parentId)));
  }

  isLive(parentId: ParentId): boolean {
    return this.#attached.has(parentId);
  }

  workspaceOf(parentId: ParentId): string | undefined {
    const live = this.#attached.get(parentId)?.parent;
    return live?.workspace ?? this.#services.boards.peek(parentId)?.head.workspace;
  }

  attach(parent: LiveParent): void {
    this.#attached.set(parent.id, { parent, jobs: new Map(), servedAt: 0 });
  }

  /** Makes a live parent's board this host's to run, or says why it cannot be. */
  async hold(parentId: ParentId): Promise<void> {
    const { boards, ledger } = this.#services;
    if (boards.held(parentId)) return;
    if (archiveOf(ledger.db, parentId)) await restore(ledger.db, parentId);
    if (this.isLive(parentId)) boards.hold(parentId);
  }

  /** Takes over the live parents that another host has let go of. */
  async holdAll(): Promise<void> {
    for (const parentId of this.#attached.keys()) {
      await this.hold(parentId).catch((error: unknown) => {
        if (!isRefusal(error, 'other_host')) this.#services.warn(messageOf(error));
      });
    }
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
    try {
      this.#services.boards.release(parentId, last);
    } catch (error) {
      this.#services.warn(
        `Session ${parentId} will be recovered when it is next opened: ${messageOf(error)}`,
      );
    }
    for (const { controller } of attached.jobs.values()) controller.abort();
  }

  /** The settings changed, so any parent may be able to go on. */
  reconsider(): void {
    for (const attached of this.#attached.values()) this.#wake(attached);
  }

  /** Records every run as cut off, and waits for the children to stop. */
  async close(): Promise<void> {
    clearTimeout(this.#retry);
    for (const id of [...this.#attached.keys()])
      this.#release(id, (draft) => recover(draft, draft.now));
    this.#services.boards.close();
    await Promise.all([...this.#running].map(({ done }) => done));
  }

  /** Deferred, because commits happen inside the host's listeners, which must not be re-entered. */
  #wake(attached: Attached | undefined): void {
    if (attached) this.#dirty.add(attached);
    if (this.#passPending) return;
    this.#passPending = true;
    queueMicrotask(() => {
      this.#passPending = false;
      try {
        this.#pass();
      } catch (error) {
        if (!this.#retry) this.#services.warn(`The queue is waiting: ${messageOf(error)}`);
        clearTimeout(this.#retry);
        this.#retry = setTimeout(() => this.reconsider(), RETRY_MS);
      }
    });
  }

  #pass(): void {
    const dirty = [...this.#dirty].filter((each) => this.#attached.get(each.parent.id) === each);
    this.#dirty.clear();
    for (const attached of dirty) {
      this.#reconcile(attached);
      this.#contenders.add(attached);
      attached.parent.changed();
    }
    while (this.#startNext());
    clearTimeout(this.#retry);
    this.#retry = undefined;
  }

  #workFor(board: Board, task: Task): Work | undefined {
    if (task.status === 'running') return childJob;
    if (task.status === 'checking') return checkJob;
    if (!needsConducting({ board }, task)) return undefined;
    return task.purpose.kind === 'deep_review' ? this.#options.conductDeepReview : reviewJob;
  }

  #reconcile(attached: Attached): void {
    const board = this.#services.boards.held(attached.parent.id);
    const wanted = new Set<string>();
    for (const task of board ? openTasks(board) : []) {
      const work = board && this.#workFor(board, task);
      if (!work) continue;
      const key = [task.id, task.status, task.runs.length, task.parts.length].join('\n');
      wanted.add(key);
      if (!attached.jobs.has(key)) this.#launch(attached, key, task, work);
    }
    for (const [key, { controller }] of attached.jobs) if (!wanted.has(key)) controller.abort();
  }

  #launch(attached: Attached, key: string, task: Task, work: Work): void {
    const { parent } = attached;
    const controller = new AbortController();
    const { signal } = controller;
    const done = work({ ...this.#services, parent, task, signal })
      .catch((error: unknown) =>
        this.#services.boards.report(parent.id, (draft) => {
          if (signal.aborted || !openTask(draft.board, task.id)) return;
          fail(
            draft,
            task.id,
            'ambiguous',
            `The plugin failed while ${task.status}: ${messageOf(error)}`,
          );
        }),
      )
      .then(() => {
        attached.jobs.delete(key);
        this.#running.delete(running);
        this.#wake(attached);
      });
    const running = { isChild: work === childJob, controller, done };
    attached.jobs.set(key, running);
    this.#running.add(running);
  }

  #nextOf(attached: Attached): Task | undefined {
    const { boards, settings, now } = this.#services;
    const board = boards.held(attached.parent.id);
    // A child that is still being stopped keeps its slot and its files until it has.
    const isStopping = [...attached.jobs.values()].some(
      ({ controller }) => controller.signal.aborted,
    );
    if (!board || isStopping || childrenOf(attached) >= this.#options.childCap()) return undefined;
    return nextToStart(board, settings.config, now());
  }

  /** Gives one place under `maxChildren` to the parent with the best claim to it. */
  #startNext(): boolean {
    const { boards, settings, ledger } = this.#services;
    const children = [...this.#running].filter(({ isChild }) => isChild).length;
    if (children >= settings.config.maxChildren || settings.problem) return false;
    const ranked = [...this.#contenders]
      .map((attached) => ({ attached, running: childrenOf(attached), servedAt: attached.servedAt }))
      .sort(byFairShare);
    for (const { attached } of ranked) {
      const task = this.#nextOf(attached);
      if (!task) {
        this.#contenders.delete(attached);
        continue;
      }
      const { id, workspace } = attached.parent;
      const learns =
        settings.config.lessons && task.purpose.kind === 'work' && task.runs.length === 0;
      const lessons = learns ? matchLessons(ledger.db, workspace, task.prompt) : [];
      boards.execute(id, (draft) => startRun(draft, task.id, lessons));
      attached.servedAt = ++this.#turn;
      this.#reconcile(attached);
      return true;
    }
    return false;
  }
}
