/**
 * Keeps the children on each provider within `providerSlots`, over all sessions of this host. A seat
 * is one run's place under that limit, as a slot is its place under `slots`.
 */

import { entryOf } from '../../config/layers.ts';
import type { Settings } from '../../config/settings.ts';
import { keyOf } from '../../contract/vocabulary.ts';

export class Seats {
  readonly #settings: Settings;
  /** Each run's provider. */
  readonly #taken = new Map<object, string>();
  readonly #waiting = new Set<() => void>();
  onFreed: () => void = () => {};

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get areLimited(): boolean {
    return Object.keys(this.#settings.config.providerSlots).length > 0;
  }

  hasRoom(provider: string): boolean {
    const limit = entryOf(this.#settings.config.providerSlots, keyOf(provider));
    return !limit || [...this.#taken.values()].filter((each) => each === provider).length < limit;
  }

  /** Gives the run a seat there, if it has one or there is room. Otherwise it is left with none. */
  take(run: object, provider: string): boolean {
    if (this.#taken.get(run) === provider) return true;
    this.leave(run);
    if (!this.hasRoom(provider)) return false;
    this.#taken.set(run, provider);
    return true;
  }

  /** Waits for a seat, for a run that a fallback has moved to another provider. It goes ahead of tasks that have not started. */
  waitFor(run: object, provider: string, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const look = (): void => {
        if (!signal.aborted && !this.take(run, provider)) return;
        this.#waiting.delete(look);
        signal.removeEventListener('abort', look);
        resolve();
      };
      this.#waiting.add(look);
      signal.addEventListener('abort', look);
      look();
    });
  }

  leave(run: object): void {
    if (this.#taken.delete(run) && this.areLimited) this.offer();
  }

  /** Gives free seats to the runs that wait for one, and then to the queue. */
  offer(): void {
    for (const look of [...this.#waiting]) look();
    this.onFreed();
  }
}
