import { type Coded, coded, inEnglish, type Words } from '../contract/messages.ts';
import { messageOf } from './refusal.ts';

const MOST_KEPT = 10;

interface Warning {
  readonly words: Words;
  readonly holds?: () => boolean;
}

/** What the user should know of the plugin's state. Each warning lasts as long as its cause. */
export class Warnings {
  readonly #print: (message: string) => void;
  readonly #byCause = new Map<string, Warning>();

  constructor(print: (message: string) => void) {
    this.#print = print;
  }

  /** Newest last. */
  get current(): string[] {
    return this.coded.map(inEnglish);
  }

  get coded(): Coded[] {
    for (const [cause, { holds }] of this.#byCause) if (holds?.() === false) this.clear(cause);
    return [...this.#byCause.values()].map(({ words }) => coded(words));
  }

  /**
   * The warning clears itself once `holds` returns false. Use it for a cause that the user mends
   * outside the plugin, such as a stray file.
   */
  raise(cause: string, words: Words, holds?: () => boolean): void {
    const message = inEnglish(words);
    const isKnown = inEnglish(this.#byCause.get(cause)?.words ?? '') === message;
    if (!isKnown) this.#byCause.delete(cause);
    // Stored even if it is known: the earlier `holds` may be about a trouble that is over.
    this.#byCause.set(cause, { words, holds });
    if (isKnown) return;
    for (const old of [...this.#byCause.keys()].slice(0, -MOST_KEPT)) this.clear(old);
    this.#print(message);
  }

  clear(cause: string): void {
    this.#byCause.delete(cause);
  }

  /** Warns `<trouble>: <error>` if the work fails, until the same work succeeds. */
  async unlessDone<Result>(
    trouble: string,
    work: () => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      const result = await work();
      this.clear(trouble);
      return result;
    } catch (error) {
      this.raise(trouble, `${trouble}: ${messageOf(error)}`);
      return undefined;
    }
  }
}
