import { inEnglish, type Words } from '../../contract/messages.ts';
import type { CommandReply, Snapshot } from '../../contract/rpc.ts';
import type { ParentId } from '../../contract/vocabulary.ts';

const SESSIONS_KEPT = 20;
const CODED_KEPT = 20;

type Kept = Pick<Snapshot, 'reply' | 'codedReplies'>;

/** Each session's latest answers to `/sisyphus`. The host keeps only their English, and shows one only in a chat that is in view. */
export class Replies {
  readonly #kept = new Map<ParentId, Kept>();
  #count = 0;

  /** Rises with each reply. */
  get count(): number {
    return this.#count;
  }

  keep(
    parentId: ParentId,
    { words, ...reply }: Omit<CommandReply, 'text'> & { words: Words },
  ): void {
    const { codedReplies = [] } = this.of(parentId);
    this.#count += 1;
    this.#kept.delete(parentId);
    this.#kept.set(parentId, {
      reply: { ...reply, text: inEnglish(words) },
      codedReplies:
        typeof words === 'string' ? codedReplies : [...codedReplies, words].slice(-CODED_KEPT),
    });
    for (const old of [...this.#kept.keys()].slice(0, -SESSIONS_KEPT)) this.#kept.delete(old);
  }

  of(parentId: ParentId): Kept {
    return this.#kept.get(parentId) ?? {};
  }
}
