import { setTimeout as delay } from 'node:timers/promises';
import { asParentId } from '../../../contract/vocabulary.ts';
import { isParentSpent } from '../../../core/budget.ts';
import { isParentDue } from '../../../core/inbox.ts';
import { type Board, openTasks } from '../../../core/model/board.ts';
import { isBusy } from '../../../core/schedule.ts';
import { lines } from '../../../core/text/excerpt.ts';
import { taskLine } from '../../../core/text/status.ts';
import { boardView } from '../../../core/views.ts';
import { type Bridge, isOneShot } from '../bridge.ts';
import { wake } from '../conversation/delivery.ts';
import type { Agent } from '../host-types.ts';
import { isDrivenByGoal } from './goal.ts';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;
/** A one-shot run cannot wait for a user to mend things, so it gives up. */
const ONE_SHOT_RETRIES = 5;

/** Decides when the parent takes a step for its notices. */
export class Waker {
  readonly #bridge: Bridge;
  readonly #agent: Agent;
  /** The notice that the last nudge was for. If it is still due, that nudge led to no delivery. */
  #nudgedFor?: string;
  #failures = 0;
  #retry?: NodeJS.Timeout;
  #wasCutShort = false;
  #onChange?: () => void;
  #isHolding = false;
  #isClosed = false;

  constructor(bridge: Bridge, agent: Agent) {
    this.#bridge = bridge;
    this.#agent = agent;
  }

  get #isOneShot(): boolean {
    return isOneShot(this.#bridge);
  }

  /** Its turn is being kept open, with nothing for its model to do. */
  get isHolding(): boolean {
    return this.#isHolding;
  }

  get #board(): Board | undefined {
    return this.#bridge.app.boards.held(asParentId(this.#agent.id));
  }

  /** The oldest notice, if a step is due. */
  #due(): string | undefined {
    const { settings, clock } = this.#bridge.app;
    const board = this.#board;
    return board && isParentDue(board, settings.config, clock.now())
      ? board.inbox[0]?.id
      : undefined;
  }

  canAdvance(): boolean {
    const { settings, clock } = this.#bridge.app;
    const board = this.#board;
    if (!board || board.head.muted || settings.problem) return false;
    return isBusy(board, settings.config, clock.now());
  }

  /** Whether another round of the host's goal would find nothing to decide. */
  #wouldRoundBeEmpty(): boolean {
    const { ctx, app } = this.#bridge;
    const board = this.#board;
    if (!board || this.#isOneShot || !isDrivenByGoal(ctx, this.#agent)) return false;
    const [{ config }, now] = [app.settings, app.clock.now()];
    const isUsersMove =
      board.head.paused ||
      isParentSpent(board, config, now) ||
      openTasks(board).some(
        ({ help, needsApproval }) => needsApproval || help?.intent === 'ask_user',
      );
    return Boolean(isUsersMove) || isBusy(board, config, now);
  }

  #nudge(purpose: string): void {
    this.#failures = purpose === this.#nudgedFor ? this.#failures + 1 : 0;
    this.#nudgedFor = purpose;
    wake(this.#bridge, this.#agent);
  }

  #retryMs(): number {
    return Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures);
  }

  /** A running parent needs no nudge: its next step, or the end of its turn, looks for itself. */
  check(): void {
    this.#onChange?.();
    const due = this.#agent.status === 'idle' && !this.#retry ? this.#due() : undefined;
    if (!due) return;
    if (due !== this.#nudgedFor) {
      this.#nudge(due);
      return;
    }
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      const stillDue = this.#agent.status === 'idle' ? this.#due() : undefined;
      if (stillDue) this.#nudge(stillDue);
    }, this.#retryMs()).unref();
  }

  inboxChanged(): void {
    this.#onChange?.();
  }

  /** After an empty, rejected or failed turn the host idles without a look at its inbox. */
  turnCutShort(): void {
    this.#wasCutShort = true;
  }

  idle(): void {
    const { inbox } = this.#agent;
    const waiting = [...inbox.nextTurn, ...inbox.nextStep];
    const isStranded = this.#wasCutShort && waiting.some(({ source }) => source.kind === 'user');
    this.#wasCutShort = false;
    if (isStranded) wake(this.#bridge, this.#agent);
    else if (this.#isOneShot) this.#goOnOrExplain();
    else this.check();
    this.#bridge.app.notifier.look(asParentId(this.#agent.id));
  }

  /** Only a nudge sent at once keeps a one-shot run alive; any back-off happens inside its step. */
  #goOnOrExplain(): void {
    const { headless } = this.#bridge;
    if (headless.isCommand) return;
    const purpose =
      this.#due() ?? (this.canAdvance() ? `revision ${this.#board?.head.revision}` : undefined);
    if (purpose && (purpose !== this.#nudgedFor || this.#failures < ONE_SHOT_RETRIES)) {
      this.#nudge(purpose);
      return;
    }
    const { settings, clock, warnings } = this.#bridge.app;
    const view = this.#board && boardView(this.#board, settings.config, clock.now());
    const open = view ? [...view.active, ...view.queue].map((task) => `  ${taskLine(task)}`) : [];
    const why = purpose ? "the orchestrator's steps keep failing" : 'nothing can advance';
    const untold = purpose && `  ${view?.undelivered.length} notice(s) undelivered`;
    if (open.length > 0 || untold)
      warnings.raise('stopping', lines(`Stopping, because ${why}:`, ...open, untold));
    headless.goalEnded(purpose && `It stopped because ${why}.`);
  }

  /**
   * Keeps the turn open until a step is due, a message arrives, or nothing can advance. An idle agent
   * would end a one-shot run, and be prompted again at once under a goal.
   */
  async #hold(signal: AbortSignal): Promise<void> {
    const { inbox } = this.#agent;
    const isQuiet = (): boolean =>
      !signal.aborted && inbox.nextStep.length + inbox.nextTurn.length === 0;
    const onAbort = (): void => this.#onChange?.();
    signal.addEventListener('abort', onAbort);
    const mustHold = (): boolean =>
      this.#isOneShot ? this.canAdvance() : this.#wouldRoundBeEmpty();
    while (isQuiet() && !this.#isClosed && mustHold() && !this.#due()) {
      if (!this.#isHolding) this.#bridge.app.notifier.look(asParentId(this.#agent.id));
      this.#isHolding = true;
      await new Promise<void>((resolve) => {
        this.#onChange = resolve;
      });
    }
    this.#isHolding = false;
    signal.removeEventListener('abort', onAbort);
  }

  /** Before a step that only a nudge has asked for. */
  async beforeNudgedStep(signal: AbortSignal): Promise<void> {
    if (this.#isOneShot && this.#failures > 0) await delay(this.#retryMs());
    await this.#hold(signal);
  }

  async beforeIdle(signal: AbortSignal): Promise<void> {
    await this.#hold(signal);
    if (this.#isOneShot) await this.#bridge.headless.gatherPatches();
    const due = signal.aborted ? undefined : this.#due();
    // A nudge that has failed once is retried after the parent has gone idle.
    if (due && due !== this.#nudgedFor) this.#nudge(due);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#retry);
    this.#onChange?.();
  }
}
