/**
 * Changes that are ready together share one run of the project's checks, on the top of their stack. If that
 * leaves any doubt, the lower half goes first, and so on down to one change, which gets a verdict of its own.
 */

import { setTimeout as delay } from 'node:timers/promises';
import { untilAborted } from '../core/abort.ts';
import { type CheckResult, isPass } from '../core/model/check.ts';
import { messageOf } from '../core/refusal.ts';

declare module '../engine/job.ts' {
  interface Services {
    readonly batches: Batches;
  }
}

/** A batch starts once no change has come for `quietMs`, and waits no longer than `mostMs` or its last run took. */
const GATHER = { quietMs: 1_000, mostMs: 10_000, lookMs: 20 };

export interface Member {
  readonly onto: string;
  readonly tree: string;
  /** Aborts when the change no longer stands there. */
  readonly signal: AbortSignal;
  /** Whether other writers are at work, whose changes may be about to come. */
  expectsMore(): boolean;
  alone(): Promise<CheckResult>;
  /** Judges its own change and those above it, up to `tree`. Undefined unless they all pass. */
  together(tree: string, signal: AbortSignal): Promise<CheckResult | undefined>;
}

interface Seat extends Member {
  verdict?: PromiseWithResolvers<CheckResult>;
}

export interface Place {
  /** Call once the change has passed its own check. */
  ready(): Promise<CheckResult>;
  leave(): void;
}

class Batch {
  readonly seats = new Set<Seat>();
  /** Settles once its run has ended, which a change that leaves does not wait for. */
  served: Promise<void> = Promise.resolve();
  #isServing = false;
  #lastCame = 0;
  #lastRunMs = 0;
  #hasFailed = false;

  enter(member: Member): Place {
    const seat: Seat = { ...member };
    this.seats.add(seat);
    this.#lastCame = performance.now();
    return {
      leave: () => void this.seats.delete(seat),
      ready: () => {
        seat.verdict = Promise.withResolvers();
        if (!this.#isServing) this.served = this.#serve();
        return untilAborted(seat.verdict.promise, seat.signal);
      },
    };
  }

  get isIdle(): boolean {
    return this.seats.size === 0 && !this.#isServing;
  }

  get #live(): Seat[] {
    return [...this.seats].filter(({ signal }) => !signal.aborted);
  }

  /** The lowest changes that are ready, and stand on each other. */
  #lowest(): Seat[] {
    const live = this.#live;
    const waiting = live.filter(({ verdict }) => verdict);
    const isLowest = (seat: Seat): boolean => !live.some(({ tree }) => tree === seat.onto);
    // Changes that take each other back stand in a circle.
    let next = waiting.find(isLowest) ?? (waiting.length === live.length ? waiting[0] : undefined);
    const stack: Seat[] = [];
    for (; next; next = waiting.find((seat) => seat.onto === next?.tree && !stack.includes(seat)))
      stack.push(next);
    return stack;
  }

  #isGathering(since: number): boolean {
    const [now, live] = [performance.now(), this.#live];
    if (now - since > Math.max(GATHER.mostMs, this.#lastRunMs)) return false;
    // After a failure, those above it are about to be stacked anew.
    const mayCome = this.#hasFailed || live.some((seat) => seat.expectsMore());
    return (
      live.some(({ verdict }) => !verdict) || (mayCome && now - this.#lastCame < GATHER.quietMs)
    );
  }

  async #serve(): Promise<void> {
    this.#isServing = true;
    for (let since = performance.now(); this.#live.some(({ verdict }) => verdict); ) {
      const stack = this.#isGathering(since) ? [] : this.#lowest();
      if (stack.length === 0) {
        await delay(GATHER.lookMs);
        continue;
      }
      const began = performance.now();
      this.#hasFailed = !(await this.#judge(stack));
      since = performance.now();
      this.#lastRunMs = since - began;
      if (this.#hasFailed) this.#lastCame = since;
    }
    this.#isServing = false;
  }

  /** Resolves to whether all have passed. Those above a failure get no verdict. */
  async #judge(stack: readonly Seat[]): Promise<boolean> {
    const [first, last] = [stack[0], stack.at(-1)];
    const signal = AbortSignal.any(stack.map((seat) => seat.signal));
    if (!first || !last || signal.aborted) return false;
    const judging = first === last ? first.alone() : first.together(last.tree, signal);
    const result = await judging.catch((error: unknown) =>
      first === last ? { error: messageOf(error) } : undefined,
    );
    if (signal.aborted) return false;
    if (!result) {
      const half = Math.ceil(stack.length / 2);
      return (await this.#judge(stack.slice(0, half))) && this.#judge(stack.slice(half));
    }
    for (const seat of stack) {
      this.seats.delete(seat);
      seat.verdict?.resolve(result);
    }
    return isPass(result);
  }
}

export class Batches {
  readonly #batches = new Map<string, Batch>();

  /** Only changes with the same key share a run. */
  enter(key: string, member: Member): Place {
    for (const [other, { isIdle }] of this.#batches)
      if (isIdle && other !== key) this.#batches.delete(other);
    const batch = this.#batches.get(key) ?? new Batch();
    this.#batches.set(key, batch);
    return batch.enter(member);
  }

  /** Call once every change has been stopped, so that their runs clean up after themselves. */
  async close(): Promise<void> {
    await Promise.all(this.#batches.values().map(({ served }) => served));
  }
}
