/** Notices an agent that goes round in circles: calls that it has made before, with the same results. */

import { LIMITS } from './limits.ts';

const REMEMBERED = 200;
/** A call still counts as new the second time: a careful agent rereads its files before it reports. */
const TIMES_NEW = 2;

export const REPEAT_WARNING =
  'Your latest steps repeated earlier calls and got the same results. ' +
  'Do something else, or end your turn and say what is in the way. If you go on, you will be stopped.';

export class Repeats {
  /** How often each fingerprint was seen, the most recent last. */
  readonly #seen = new Map<string, number>();
  #step: { tool: string; isNew: boolean; hasWaited: boolean }[] = [];
  /**
   * The sum over the latest steps that brought nothing new. A step adds 1 if it waited, and
   * otherwise `LIMITS.waitsPerRepeat`.
   */
  #staleness = 0;
  #tools: readonly string[] = [];

  /** `fingerprint` stands for the call and its result together. */
  called(tool: string, fingerprint: string, { hasWaited = false } = {}): void {
    const times = (this.#seen.get(fingerprint) ?? 0) + 1;
    this.#step.push({ tool, isNew: times <= TIMES_NEW, hasWaited });
    this.#seen.delete(fingerprint);
    this.#seen.set(fingerprint, times);
    const [oldest = ''] = this.#seen.keys();
    if (this.#seen.size > REMEMBERED) this.#seen.delete(oldest);
  }

  /** Call between steps. */
  judge(): 'warn' | 'stop' | undefined {
    const { waitsPerRepeat, repeatsToWarn, repeatsToStop } = LIMITS;
    const [step, before] = [this.#step, this.#staleness];
    this.#step = [];
    if (step.length === 0) return undefined;
    const weight = step.some(({ hasWaited }) => hasWaited) ? 1 : waitsPerRepeat;
    this.#staleness = step.some(({ isNew }) => isNew) ? 0 : before + weight;
    this.#tools = [...new Set(step.map(({ tool }) => tool))];
    if (this.#staleness >= repeatsToStop * waitsPerRepeat) return 'stop';
    const warnAt = repeatsToWarn * waitsPerRepeat;
    return before < warnAt && this.#staleness >= warnAt ? 'warn' : undefined;
  }

  get account(): string {
    return `It kept repeating earlier calls (${this.#tools.join(', ')}) with the same results, despite a warning.`;
  }
}
