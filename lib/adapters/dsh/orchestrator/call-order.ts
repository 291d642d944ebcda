import type { ToolExecution } from '../host-types.ts';

/**
 * Keeps one agent's calls in the order in which its model made them. The host would do that for calls
 * that run alone, but it flushes the log before each, which makes a long plan slow to start.
 */
export class CallOrder {
  readonly #places = new Map<
    ToolExecution['token'],
    { ahead: Promise<unknown>; leave: () => void }
  >();
  #last: Promise<unknown> = Promise.resolve();

  /** The host prepares calls one by one, in order. */
  join({ token }: ToolExecution): void {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#places.set(token, { ahead: this.#last, leave: resolve });
    this.#last = this.#last.then(() => promise);
  }

  async inTurn<Result>(exec: ToolExecution, run: () => Promise<Result>): Promise<Result> {
    await this.#places.get(exec.token)?.ahead;
    try {
      exec.signal.throwIfAborted();
      return await run();
    } finally {
      this.leave(exec);
    }
  }

  /** Also for a call that was turned away before it ran. */
  leave({ token }: ToolExecution): void {
    this.#places.get(token)?.leave();
    this.#places.delete(token);
  }
}
