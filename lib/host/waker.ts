import { openTasks } from '../core/board.ts';
import { isParentDue } from '../core/letters.ts';
import { advancing } from '../core/schedule.ts';
import { lines } from '../core/text/excerpt.ts';
import { taskLine } from '../core/text/status.ts';
import { boardView } from '../core/views.ts';
import { asParentId, type ParentId } from '../core/vocabulary.ts';
import { type Delivery, nudge } from './delivery.ts';
import type { Host } from './host.ts';
import type { Agent } from './host-types.ts';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;

/** Decides when the parent takes a step for its notices. */
export class Waker {
  readonly #host: Host;
  readonly #agent: Agent;
  readonly #id: ParentId;
  readonly #delivery: Delivery;
  /** The oldest notice at the last nudge. Finding it again means that the nudge failed. */
  #nudgedFor?: string;
  #failures = 0;
  #retry?: NodeJS.Timeout;
  #hasSkipped = false;
  #onChange?: () => void;

  constructor(host: Host, agent: Agent, delivery: Delivery) {
    this.#host = host;
    this.#agent = agent;
    this.#id = asParentId(agent.id);
    this.#delivery = delivery;
  }

  /** The oldest notice, if a step is due. */
  #due(): string | undefined {
    const { boards, settings, now } = this.#host.runtime;
    const board = boards.held(this.#id);
    return board && isParentDue(board, settings.config, now()) ? board.notices[0]?.id : undefined;
  }

  #nudge(due: string): void {
    this.#failures = due === this.#nudgedFor ? this.#failures + 1 : 0;
    this.#nudgedFor = due;
    this.#agent.steer(nudge(this.#host));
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

  stepSkipped(): void {
    this.#hasSkipped = true;
  }

  idle(): void {
    const { inbox } = this.#agent;
    // After an empty turn the host goes idle without a look at its inbox, stranding what came meanwhile.
    const waiting = [...inbox.nextTurn, ...inbox.nextStep];
    const isStranded = this.#hasSkipped && waiting.some(({ source }) => source.kind === 'user');
    this.#hasSkipped = false;
    void this.#delivery.checkpoint();
    if (isStranded) this.#agent.steer(nudge(this.#host));
    else this.check();
  }

  inboxChanged(): void {
    this.#onChange?.();
  }

  #canAdvance(): boolean {
    const { boards, settings, now } = this.#host.runtime;
    const board = boards.held(this.#id);
    return (
      board !== undefined &&
      !settings.problem &&
      advancing(board, settings.config, now()).length > 0
    );
  }

  #sayWhyStuck(): void {
    const { boards, settings, now, warn } = this.#host.runtime;
    const board = boards.held(this.#id);
    if (!board || openTasks(board).length === 0) return;
    const { active, queue } = boardView(board, settings.config, now());
    warn(
      lines(
        'Stopping, because nothing can advance:',
        ...[...active, ...queue].map((task) => `  ${taskLine(task)}`),
      ),
    );
  }

  /** Without a preset roster the profile ends when the parent idles, so its turn is held open. */
  async beforeIdle(signal: AbortSignal): Promise<void> {
    await this.#delivery.checkpoint();
    const holdsTurn = !this.#host.ctx.get('agentPresets');
    const { inbox } = this.#agent;
    const onAbort = (): void => this.#onChange?.();
    signal.addEventListener('abort', onAbort);
    try {
      while (!signal.aborted && inbox.nextStep.length + inbox.nextTurn.length === 0) {
        const due = this.#due();
        // A failed nudge is retried with back-off once the parent idles, if it may idle.
        if (due && (holdsTurn || due !== this.#nudgedFor)) return this.#nudge(due);
        if (!holdsTurn) return;
        if (!this.#canAdvance()) return this.#sayWhyStuck();
        await new Promise<void>((resolve) => {
          this.#onChange = resolve;
        });
      }
    } finally {
      this.#onChange = undefined;
      signal.removeEventListener('abort', onAbort);
    }
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#onChange?.();
  }
}
