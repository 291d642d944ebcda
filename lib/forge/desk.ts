/** Takes stored events through their steps: in order within a thread, and several threads at once. */

import { readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { App } from '../app/app.ts';
import { isIdle } from '../app/sessions.ts';
import { asParentId, type ParentId } from '../contract/vocabulary.ts';
import { openTasks } from '../core/model/board.ts';
import { messageOf, Refusal } from '../core/refusal.ts';
import { every } from '../engine/clock.ts';
import { privateDirectory, tryLockFile } from '../store/files.ts';
import { type Connection, Declined, ForgeClient, Outage } from './client.ts';
import { isUnreachable } from './clone.ts';
import { isAsking, type Receipt, takeIn } from './intake/intake.ts';
import { FORGE_LIMITS } from './limits.ts';
import type { ForgeEvent, ForgeJob } from './records.ts';
import type { ForgeSettings } from './settings.ts';
import {
  type OpenSession,
  type Progress,
  type Step,
  skipped,
  withoutSecrets,
} from './steps/context.ts';
import { send } from './steps/outbox.ts';
import { prepare } from './steps/prepare.ts';
import { run, stopWork } from './steps/run.ts';
import { ForgeStore, threadOf } from './store.ts';
import { said } from './text/brief.ts';
import { failure } from './text/posts.ts';

const HOUR_MS = 3_600_000;

export interface DeskOptions {
  readonly settings: ForgeSettings;
  readonly openSession: OpenSession;
  /** Its sessions end with the process, and it cannot wait out an outage. */
  readonly isHeadless?: boolean;
  /** Called after each step. */
  readonly onStep?: (job: ForgeJob) => void;
}

interface Turn {
  readonly job: number;
  readonly abort: AbortController;
  readonly ended: Promise<void>;
}

/** Steps that failed in a row, and the timer of the next try. */
interface Setbacks {
  count: number;
  faults: number;
  cancel?: () => void;
  /** True if the job was already cancelled when the step failed. */
  wasCancelled?: boolean;
}

/** Another host of this home has the events. */
export class DeskTaken extends Error {}

const hasStep = ({ state, outbox, isCancelled }: ForgeJob): boolean =>
  outbox.length > 0 ||
  state === 'queued' ||
  state === 'running' ||
  (!!isCancelled && state !== 'over');

/**
 * True for a CI failure that must wait for a pull request still in an outbox. CI starts at the
 * push, so it can fail first.
 */
const isEarly = ({ event }: ForgeJob, open: readonly ForgeJob[]): boolean =>
  event.number === 0 &&
  open.some(
    (other) =>
      other.event.repository === event.repository &&
      other.outbox.some(({ kind }) => kind === 'pull'),
  );

export class ForgeDesk {
  readonly store: ForgeStore;
  readonly #app: App;
  readonly #options: DeskOptions;
  readonly #connection: Connection;
  readonly #clones: string;
  /** By thread. */
  readonly #turns = new Map<string, Turn>();
  /** By job. */
  readonly #setbacks = new Map<number, Setbacks>();
  readonly #undo: (() => void)[];
  #waiting = new Map<string, number>();
  #sweeping?: Promise<unknown>;
  #isClosed = false;

  constructor(app: App, options: DeskOptions) {
    const { clock, warnings, boards } = app;
    const home = privateDirectory(join(app.dataDirectory, 'forge'));
    const folder = privateDirectory(join(home, options.isHeadless ? 'headless' : 'web'));
    const lock = tryLockFile(join(folder, 'lock'));
    if (!lock) throw new DeskTaken("Another host of this home handles the forge's events.");
    const now = (): number => clock.now();
    try {
      const warn = (message: string): void => warnings.raise(message, message);
      this.store = new ForgeStore(join(folder, 'events.db'), now, warn);
    } catch (error) {
      lock.close();
      throw error;
    }
    this.#app = app;
    this.#options = options;
    this.#connection = { settings: options.settings, now, limit: { until: 0 } };
    this.#clones = privateDirectory(join(folder, 'clones'));
    this.#undo = [
      boards.onCommit((id) => this.#waiting.has(id) && this.#resume(id)),
      every(clock, HOUR_MS, () => this.#sweep(), { inBackground: true }),
      () => lock.close(),
    ];
    if (options.isHeadless) this.#beginAnew();
    this.#sweep();
  }

  /** Returns once the event is on disk. */
  take(event: ForgeEvent, delivery?: string): Receipt {
    const receipt = takeIn(this.store, this.#options.settings, event, delivery);
    if (receipt.isNew) queueMicrotask(() => this.advance());
    return receipt;
  }

  /** Whether no event has a step to take, now or after a wait. */
  get isIdle(): boolean {
    return this.#turns.size === 0 && !this.store.open().some(hasStep);
  }

  /** The sessions of an earlier headless run are gone. What it had left to send still goes out. */
  #beginAnew(): void {
    for (const job of this.store.open()) {
      if (job.state === 'over') continue;
      stopWork(this.#app, job);
      const isCutOff = job.state === 'running';
      // `work` stays, so that its clone is not swept while its checkouts are being tidied.
      if (isCutOff) this.store.save({ ...job, state: 'queued' });
      else if (job.state === 'waiting') this.store.save({ ...job, state: 'over' });
    }
  }

  /** A person has answered, approved or cancelled in the panel. */
  #resume(id: ParentId): void {
    const { boards, warnings } = this.#app;
    void warnings.unlessDone("The forge's work could not go on", () => {
      const board = boards.peek(id);
      const job = this.store.job(this.#waiting.get(id) ?? 0);
      if (!board || job?.state !== 'waiting') return;
      const hasEnded = openTasks(board).length === 0 && !board.head.awaitsBudget;
      if (!hasEnded && isIdle(this.#app, board)) return;
      this.store.save({ ...job, state: 'running' });
      queueMicrotask(() => this.advance());
    });
  }

  /** Starts every step that is due. */
  advance(): void {
    if (this.#isClosed) return;
    void this.#app.warnings.unlessDone("The forge's events could not be read", () => {
      const open = this.store.open();
      this.#waiting = new Map(
        open.flatMap(({ id, state, work }) =>
          state === 'waiting' && work ? [[work.session, id]] : [],
        ),
      );
      for (const session of this.#waiting.keys()) this.#resume(asParentId(session));
      for (const [thread, [job]] of Map.groupBy(open.filter(hasStep), threadOf)) {
        const turn = this.#turns.get(thread);
        if (turn && open.some(({ id, isCancelled }) => id === turn.job && isCancelled))
          turn.abort.abort();
        if (!job || turn || this.#isBackingOff(job) || isEarly(job, open)) continue;
        if (this.#turns.size < FORGE_LIMITS.threadsAtOnce) this.#begin(thread, job);
      }
    });
  }

  /** Cancelling cuts a wait short, but only once: a cancellation that fails must wait too. */
  #isBackingOff({ id, isCancelled }: ForgeJob): boolean {
    const { cancel, wasCancelled } = this.#setbacks.get(id) ?? {};
    return !!cancel && (!isCancelled || !!wasCancelled);
  }

  #begin(thread: string, before: ForgeJob): void {
    const { id } = before;
    const abort = new AbortController();
    const ended = this.#take(id, abort.signal)
      .catch((error: unknown) => this.#tryLater(before, thread, error))
      .finally(() => {
        this.#turns.delete(thread);
        this.advance();
        const job = this.#isClosed ? undefined : this.#options.onStep && this.store.job(id);
        if (job) this.#options.onStep?.(job);
      });
    this.#turns.set(thread, { job: id, abort, ended });
  }

  async #take(id: number, signal: AbortSignal): Promise<void> {
    const job = this.store.job(id);
    if (!job) return;
    const { settings, openSession, isHeadless } = this.#options;
    const step: Step = {
      app: this.#app,
      folder: this.#clones,
      settings,
      openSession,
      isHeadless,
      job,
      signal,
      client: new ForgeClient(this.#connection, job.event.repository, signal),
    };
    let progress: Progress;
    try {
      progress = await this.#next(step);
    } catch (error) {
      if (signal.aborted) return;
      progress = this.#giveUp(step, error);
    }
    // Read again, since it may have been cancelled or answered meanwhile.
    this.store.save({ ...job, ...this.store.job(id), ...progress });
    this.#setbacks.get(id)?.cancel?.();
    this.#setbacks.delete(id);
    this.#app.warnings.clear(`forge ${id}`);
  }

  #next(step: Step): Promise<Progress> | Progress {
    const { job } = step;
    if (job.isCancelled) {
      stopWork(this.#app, job);
      return { ...skipped('It was cancelled.'), outbox: [] };
    }
    if (job.outbox[0]) return send(step, job.outbox[0]);
    if (job.state === 'running' && job.work) return run(step, job.work);
    return this.#asAnswer(step) ?? prepare(step);
  }

  #asAnswer({ job, settings }: Step): Progress | undefined {
    const { kind, sender, text = '' } = job.event;
    const thread = this.store.inThread(threadOf(job));
    const asker = thread.findLast(isAsking);
    if (kind !== 'mentioned' || !job.mayAnswer || !asker?.asked) return undefined;
    const answer = {
      to: asker.asked,
      text: withoutSecrets(settings, said(sender, text, 'answer')),
    };
    const progress = { state: 'over', outcome: 'done' } as const;
    this.store.transaction(() => {
      this.store.save({ ...asker, state: 'running', answer });
      this.store.save({ ...job, ...progress });
      // Mentions that are still queued were written before any next question.
      for (const later of thread.filter(({ id, mayAnswer }) => id > job.id && mayAnswer))
        this.store.save({ ...later, mayAnswer: false });
    });
    return progress;
  }

  #setbacksOf(id: number): Setbacks {
    const setbacks = this.#setbacks.get(id) ?? { count: 0, faults: 0 };
    this.#setbacks.set(id, setbacks);
    return setbacks;
  }

  /** Throws the error again if the step deserves another try. */
  #giveUp(step: Step, error: unknown): Progress {
    const { job, settings } = step;
    const reason = withoutSecrets(settings, messageOf(error));
    const setbacks = this.#setbacksOf(job.id);
    const isOutage = error instanceof Outage || isUnreachable(reason);
    if (!isOutage) setbacks.faults += 1;
    const isFinal =
      error instanceof Declined || (error instanceof Refusal && error.code !== 'ledger_failed');
    if (!isFinal && setbacks.faults < FORGE_LIMITS.tries) throw error;
    stopWork(this.#app, job);
    if (job.event.number > 0 && job.outbox[0]?.kind !== 'comment') return failure(step, reason);
    const message = `Nothing could be posted to ${threadOf(job)}: ${reason}. Check forge.api and the token's rights.`;
    this.#app.warnings.raise(`forge ${threadOf(job)}`, message);
    return { state: 'over', outcome: 'failed', reason: message, outbox: [] };
  }

  #tryLater({ id, isCancelled }: ForgeJob, thread: string, error: unknown): void {
    const { clock, warnings } = this.#app;
    const setbacks = this.#setbacksOf(id);
    const backOff = Math.min(2 ** setbacks.count, FORGE_LIMITS.mostWaitSeconds) * 1000;
    const named = error instanceof Outage && error.notBefore ? error.notBefore - clock.now() : 0;
    setbacks.count += 1;
    setbacks.wasCancelled = isCancelled;
    setbacks.cancel?.();
    setbacks.cancel = clock.after(Math.min(Math.max(backOff, named), HOUR_MS), () => {
      setbacks.cancel = undefined;
      this.advance();
    });
    const reason = withoutSecrets(this.#options.settings, messageOf(error));
    warnings.raise(
      `forge ${id}`,
      `The work on ${thread} is kept, and will be tried again: ${reason}`,
    );
  }

  /** How often the job's present step has failed. */
  failuresOf({ id }: ForgeJob): number {
    return this.#setbacks.get(id)?.count ?? 0;
  }

  /** A clone outlives its event for a while, for the panel's diffs. */
  #sweep(): void {
    const { clock, settings, warnings } = this.#app;
    // A step that is cloning has not stored its folder yet.
    const isCloning = [...this.#turns.values()].some(({ job }) => !this.store.job(job)?.work);
    if (isCloning) return;
    this.#sweeping = warnings.unlessDone("The forge's old clones were not removed", async () => {
      this.store.forgetBefore(clock.now() - settings.config.retentionDays * 24 * HOUR_MS);
      const recent = this.store.since(clock.now() - FORGE_LIMITS.cloneHours * HOUR_MS);
      const kept = new Set(recent.map(({ work }) => work?.session));
      for (const name of readdirSync(this.#clones).filter((each) => !kept.has(each)))
        await rm(join(this.#clones, name), { recursive: true, force: true });
    });
  }

  /** Steps that are cut off are taken again at the next start. */
  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#waiting.clear();
    const turns = [...this.#turns.values()];
    for (const { abort } of turns) abort.abort();
    await Promise.all([this.#sweeping, ...turns.map(({ ended }) => ended)]);
    for (const { cancel } of this.#setbacks.values()) cancel?.();
    this.store.close();
    for (const undo of this.#undo) undo();
  }
}
