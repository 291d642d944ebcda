import { rootOf } from '../abilities/cordis.ts';
import type { Agent, Context, UserMessage } from '../host-types.ts';
import { patchMethod, type Undo } from './method.ts';

/** How long an unloading plugin waits for the host to report on the children that it has stopped. */
const DRAIN_MS = 2_000;

const WAYS_IN = ['followup', 'steer', 'inject'] as const;

/**
 * The host sends a parent a message each time one of its children stops, and most hosts cannot be
 * asked not to. Dropping the message at the parent's step is too late: it has woken the parent, which
 * also sets off whatever else waits there. So the parent's methods are patched to turn it away.
 */
export class Settlements {
  /** Our children that the host has yet to report on. */
  readonly #expected = new Set<string>();
  readonly #stopListening: () => void;
  #onDrained?: () => void;

  constructor(ctx: Context) {
    // On the root, because the plugin's own listeners are gone while it waits in `drain`.
    this.#stopListening = rootOf(ctx).on('subagent/end', ({ id }) => {
      this.#expected.delete(id);
      if (this.#expected.size === 0) this.#onDrained?.();
    });
  }

  expect(childId: string): void {
    this.#expected.add(childId);
  }

  silence(parent: Agent): Undo {
    const undos = WAYS_IN.map((name) =>
      patchMethod(parent, name, (deliver: Agent['steer'], message: UserMessage) => {
        const { source } = message;
        if (source.kind !== 'subagent-settled' || !this.#expected.has(source.senderSessionId))
          deliver(message);
      }),
    );
    return () => {
      for (const undo of undos) undo();
    };
  }

  /** Call at unload, after the children are stopped and before `silence` is undone. */
  async drain(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#onDrained = resolve;
    const timer = setTimeout(resolve, DRAIN_MS);
    if (this.#expected.size > 0) await promise;
    clearTimeout(timer);
    this.#stopListening();
  }
}
