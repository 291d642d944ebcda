/** Notices an agent that goes round in circles: calls that it has made before, with the same results. */

import { LIMITS } from './limits.ts';

const REMEMBERED = 200;

export const REPEAT_WARNING =
  `Your last ${LIMITS.repeatsToWarn} steps repeated earlier calls and got the same results. ` +
  'Do something else, or end your turn and say what is in the way. If you go on, you will be stopped.';

export class Repeats {
  readonly #seen = new Set<string>();
  #step: { tool: string; isNew: boolean }[] = [];
  #staleSteps = 0;
  #tools: readonly string[] = [];

  /** `fingerprint` stands for the call and its result together. */
  called(tool: string, fingerprint: string): void {
    this.#step.push({ tool, isNew: !this.#seen.delete(fingerprint) });
    this.#seen.add(fingerprint);
    const [oldest = ''] = this.#seen;
    if (this.#seen.size > REMEMBERED) this.#seen.delete(oldest);
  }

  /** Call between steps. */
  judge(): 'warn' | 'stop' | undefined {
    const step = this.#step;
    this.#step = [];
    if (step.length === 0) return undefined;
    this.#staleSteps = step.some(({ isNew }) => isNew) ? 0 : this.#staleSteps + 1;
    this.#tools = [...new Set(step.map(({ tool }) => tool))];
    if (this.#staleSteps >= LIMITS.repeatsToStop) return 'stop';
    return this.#staleSteps === LIMITS.repeatsToWarn ? 'warn' : undefined;
  }

  get account(): string {
    return `It repeated earlier calls (${this.#tools.join(', ')}) with the same results for ${LIMITS.repeatsToStop} steps, despite a warning.`;
  }
}
