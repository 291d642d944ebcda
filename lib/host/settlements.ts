import type { Agent, UserMessage } from './host-types.ts';

/**
 * The host tells a parent each time a child stops, and mostly cannot be asked not to. Dropping that
 * message at the parent's step is too late: it has woken the parent, which also sets off whatever else
 * waits in its inbox. So it is turned away before it gets there.
 */
export class Settlements {
  readonly #ours = new Set<string>();

  expect(childId: string): void {
    this.#ours.add(childId);
  }

  /** The host has said all that it will about this child. */
  ended(childId: string): void {
    this.#ours.delete(childId);
  }

  /** Never undone: the children that an unloading plugin stops settle after it has gone. */
  silence(parent: Agent): void {
    for (const door of ['followup', 'steer', 'inject'] as const) {
      const deliver = parent[door].bind(parent);
      parent[door] = (message: UserMessage): void => {
        const { source } = message;
        if (source.kind !== 'subagent-settled' || !this.#ours.has(source.senderSessionId))
          deliver(message);
      };
    }
  }
}
