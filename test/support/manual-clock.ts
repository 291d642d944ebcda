import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Cancel, Clock } from '../../lib/engine/clock.ts';

/** Lets all work run that waits for neither the clock, the disk nor git. */
export const settle = (): Promise<void> => nextTurn();

/** Time that passes only when a test says so. */
export class ManualClock implements Clock {
  /** Starts at the real time, which the clean-up of old files compares it with. */
  #now = Date.now();
  readonly #timers = new Set<{ at: number; callback: () => void }>();

  now(): number {
    return this.#now;
  }

  after(ms: number, callback: () => void): Cancel {
    const timer = { at: this.#now + ms, callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  get pending(): number {
    return this.#timers.size;
  }

  /** Fires each timer that falls due, in order, and lets its consequences run before the next. */
  async advance(ms: number): Promise<void> {
    const end = this.#now + ms;
    for (;;) {
      await settle();
      const [timer] = [...this.#timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      if (!timer) break;
      this.#timers.delete(timer);
      this.#now = Math.max(this.#now, timer.at);
      timer.callback();
    }
    this.#now = end;
  }

  /** Time passes and no timer fires, as while the machine sleeps. */
  jump(ms: number): void {
    this.#now += ms;
  }
}
