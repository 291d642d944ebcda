/** When a provider turns requests away, every agent waits together, and one at a time tries again. */

import type { RateLimit } from '../../contract/views.ts';
import type { Clock } from '../clock.ts';
import type { Model } from '../ports.ts';
import { fullNameOf } from './models.ts';

const SHORTEST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 60_000;
/** How long a trial request may go unanswered before the next one is let through. */
const TRIAL_MS = 5_000;

export interface BackOff extends RateLimit {
  /** When the first request was turned away. */
  readonly since: number;
  /** No request goes out before this. It is later than `until` while a trial is under way. */
  readonly opensAt: number;
}

export class RateLimits {
  readonly #clock: Clock;
  readonly #backOffs = new Map<string, BackOff>();
  readonly #sleepers = new Set<() => void>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** The models to which no request may go now. */
  get current(): RateLimit[] {
    const now = this.#clock.now();
    return [...this.#backOffs.values()]
      .filter(({ opensAt }) => opensAt > now)
      .map(({ provider, model, until }) => ({ provider, model, until }));
  }

  backOffOn(model: Model): BackOff | undefined {
    const backOff = this.#backOffs.get(fullNameOf(model));
    // A back-off that ended over a minute ago is out of date, and is ignored.
    return backOff && this.#clock.now() - backOff.opensAt < LONGEST_WAIT_MS ? backOff : undefined;
  }

  /** If the provider names no time to retry, the wait is a third of how long it has been refusing. */
  turnedAway({ provider, model }: Model, retryAfterMs: number | undefined): void {
    const now = this.#clock.now();
    const { since = now, until: known = 0 } = this.backOffOn({ provider, model }) ?? {};
    const wait = retryAfterMs ?? Math.min(LONGEST_WAIT_MS, (now - since) / 3);
    const until = Math.max(known, now + Math.ceil(Math.max(SHORTEST_WAIT_MS, wait)));
    this.#backOffs.set(fullNameOf({ provider, model }), {
      provider,
      model,
      since,
      until,
      opensAt: until,
    });
    this.#wakeAll();
  }

  beginTrial(backOff: BackOff): void {
    this.#backOffs.set(fullNameOf(backOff), { ...backOff, opensAt: this.#clock.now() + TRIAL_MS });
  }

  /** A trial was answered. A time that the provider has named since then still stands. */
  lift(model: Model): void {
    if ((this.backOffOn(model)?.until ?? 0) > this.#clock.now()) return;
    this.#backOffs.delete(fullNameOf(model));
    this.#wakeAll();
  }

  /** Settles when the back-off ends, any of them changes, or the signal aborts. Sleepers wake oldest first. */
  sleepOn({ opensAt }: BackOff, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.#sleepers.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const cancel = this.#clock.after(opensAt - this.#clock.now(), wake);
      this.#sleepers.add(wake);
      signal.addEventListener('abort', wake);
    });
  }

  #wakeAll(): void {
    for (const wake of [...this.#sleepers]) wake();
  }
}
