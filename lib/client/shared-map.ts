import { useSyncExternalStore } from 'react';

/** State that outlives the components which show it, and that any of them can change. */
export class SharedMap<Value> {
  readonly #values = new Map<string, Value>();
  readonly #listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: Value | undefined): void {
    if (value === undefined) this.#values.delete(key);
    else this.#values.set(key, value);
    for (const listener of this.#listeners) listener();
  }
}

export const useShared = <Value>(map: SharedMap<Value>, key: string): Value | undefined =>
  useSyncExternalStore(map.subscribe, () => map.get(key));
