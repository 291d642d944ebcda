import type { CommandReply } from '../contract/rpc.ts';
import type { ParentId } from '../contract/vocabulary.ts';

const SESSIONS_KEPT = 20;

/** Each session's latest answer to `/sisyphus`. The host shows one only in a chat that is in view. */
export class Replies {
  readonly #latest = new Map<ParentId, CommandReply>();
  #count = 0;

  /** Rises with each reply. */
  get count(): number {
    return this.#count;
  }

  keep(parentId: ParentId, reply: CommandReply): void {
    this.#count += 1;
    this.#latest.delete(parentId);
    this.#latest.set(parentId, reply);
    for (const old of [...this.#latest.keys()].slice(0, -SESSIONS_KEPT)) this.#latest.delete(old);
  }

  latest(parentId: ParentId): CommandReply | undefined {
    return this.#latest.get(parentId);
  }
}
