/** Retries one agent's request after a rate limit, or a stream that broke off. */

import { type Clock, sleep } from '../clock.ts';
import type { Model, ModelFailure, Pacing } from '../ports.ts';
import type { BackOff, RateLimits } from './rate-limits.ts';

const MOST_WAIT_MINUTES = 30;
const MOST_WAIT_MS = MOST_WAIT_MINUTES * 60_000;
const OVERLOADED = [503, 529];
/** The host repeats a request after most faults of a connection, but not after these. */
const BROKEN_STREAM = ['STREAM_CLOSED', 'MALFORMED_RESPONSE'];
const MOST_BREAKS = 5;
const AFTER_BREAK_MS = 200;

const isBusy = ({ code, status = 0 }: ModelFailure): boolean =>
  code === 'RATE_LIMIT' || OVERLOADED.includes(status);

export class Pacer implements Pacing {
  readonly #limits: RateLimits;
  readonly #clock: Clock;
  #model?: Model;
  #isTrial = false;
  #waitingSince?: number;
  #refusal?: ModelFailure;
  #breaks = 0;
  #signal?: AbortSignal;

  constructor(limits: RateLimits, clock: Clock) {
    this.#limits = limits;
    this.#clock = clock;
  }

  /**
   * Waits until a request may go to the model, or `givesWay` says that it is to go elsewhere. Settles to
   * a failure if the wait would pass its limit.
   */
  async admit(
    model: Model,
    signal: AbortSignal,
    givesWay: (backOff: BackOff) => boolean = () => false,
  ): Promise<ModelFailure | undefined> {
    // The request before this one was stopped, so its wait does not count towards this one's limit.
    if (this.#signal?.aborted) this.answered();
    this.#signal = signal;
    this.#model = model;
    this.#isTrial = false;
    for (
      let backOff = this.#limits.backOffOn(model);
      backOff && !signal.aborted;
      backOff = this.#limits.backOffOn(model)
    ) {
      this.#waitingSince ??= this.#clock.now();
      const isTooLong = backOff.until - this.#waitingSince > MOST_WAIT_MS;
      if (isTooLong || givesWay(backOff)) return this.#giveUp(isTooLong);
      if (backOff.opensAt <= this.#clock.now()) {
        this.#limits.beginTrial(backOff);
        this.#isTrial = true;
        break;
      }
      await this.#limits.sleepOn(backOff, signal);
    }
    return undefined;
  }

  #giveUp(isTooLong: boolean): ModelFailure {
    const failure = this.#refusal ?? { code: 'RATE_LIMIT', message: 'requests are turned away' };
    this.answered();
    return isTooLong
      ? {
          ...failure,
          message: `Still so at the limit of ${MOST_WAIT_MINUTES} minutes' waiting: ${failure.message}`,
        }
      : failure;
  }

  answering(): void {
    if (this.#isTrial && this.#model) this.#limits.lift(this.#model);
    this.#isTrial = false;
  }

  answered(): void {
    this.#waitingSince = undefined;
    this.#refusal = undefined;
    this.#breaks = 0;
  }

  async failed(failure: ModelFailure, signal: AbortSignal): Promise<boolean> {
    const { providerRetryAfterMs: retryAfterMs } = failure;
    if (this.#model && isBusy(failure) && (retryAfterMs ?? 0) <= MOST_WAIT_MS) {
      this.#refusal = failure;
      this.#limits.turnedAway(this.#model, retryAfterMs);
      return true;
    }
    if (!BROKEN_STREAM.includes(failure.code) || this.#breaks >= MOST_BREAKS) {
      // Whatever is sent next, to a fallback or in a later turn, gets the whole of both limits.
      this.answered();
      return false;
    }
    this.#breaks += 1;
    // The sleep rejects only when the agent is stopped.
    return sleep(this.#clock, AFTER_BREAK_MS * this.#breaks, { signal }).then(
      () => true,
      () => false,
    );
  }
}

/** Says why a rate limit was not waited out, where the provider's own words do not. */
export function withWaitNamed(failure: ModelFailure): ModelFailure {
  const minutes = Math.ceil((failure.providerRetryAfterMs ?? 0) / 60_000);
  if (minutes <= MOST_WAIT_MINUTES) return failure;
  const message = `It asks for a wait of ${minutes} minutes, and the limit is ${MOST_WAIT_MINUTES}: ${failure.message}`;
  return { ...failure, message };
}
