import { setTimeout as delay } from 'node:timers/promises';
import mitt, { type Emitter } from 'mitt';
import type { ParentId } from '../contract/vocabulary.ts';
import { type Board, emptyBoard } from '../core/board.ts';
import { recover } from '../core/commands/recovery.ts';
import { type Command, Draft, type Rules } from '../core/draft.ts';
import { messageOf, Refusal } from '../core/refusal.ts';
import { archiveOf } from '../store/archive.ts';
import { type Ledger, otherHost, type Stored } from '../store/ledger.ts';
import type { Presence } from '../store/presence.ts';

const RETRY_MS = 1_000;

export interface BoardsOptions {
  readonly ledger: Ledger;
  readonly presence: Presence;
  readonly rules: () => Rules;
  readonly now: () => number;
  readonly warn: (message: string) => void;
}

export const isRefusal = (error: unknown, code: Refusal['code']): error is Refusal =>
  error instanceof Refusal && error.code === code;

/** Runs commands: decide on a draft, commit, and only then let memory and listeners know. */
export class Boards {
  readonly #options: BoardsOptions;
  /** Boards of live parents that this host owns. All others are read from the ledger. */
  readonly #held = new Map<ParentId, Board>();
  readonly #emitter: Emitter<{ committed: ParentId }> = mitt();
  #closed = false;

  constructor(options: BoardsOptions) {
    this.#options = options;
  }

  onCommit(listener: (parentId: ParentId) => void): void {
    this.#emitter.on('committed', (parentId) => {
      try {
        listener(parentId);
      } catch (error) {
        this.#options.warn(`A listener failed after a commit: ${messageOf(error)}`);
      }
    });
  }

  held(parentId: ParentId): Board | undefined {
    return this.#held.get(parentId);
  }

  /** Reads without creating anything. */
  peek(parentId: ParentId): Board | undefined {
    const board = this.#held.get(parentId) ?? this.#options.ledger.load(parentId)?.board;
    return board?.head.revision ? board : undefined;
  }

  /** A scratch view of the board, for questions that may need finished tasks. */
  draft(board: Board): Draft {
    const { ledger, rules, now } = this.#options;
    return new Draft(board, {
      now: now(),
      rules: rules(),
      recall: (key) => ledger.recall(board.parentId, key),
    });
  }

  /** Loads a board that no living host owns, recovering it if a dead one did. */
  #unowned(parentId: ParentId): Board {
    const { ledger, presence } = this.#options;
    const stored: Stored | undefined = ledger.load(parentId);
    if (!stored && archiveOf(ledger.db, parentId)) {
      throw new Refusal(
        'ledger_failed',
        `Session ${parentId} is archived. Open it, then try again.`,
      );
    }
    if (!stored?.owner) return stored?.board ?? emptyBoard(parentId);
    if (stored.owner !== presence.hostId && presence.isAlive(stored.owner))
      throw otherHost(parentId);
    const draft = this.draft(stored.board);
    recover(draft);
    ledger.commit(draft.change(), stored.owner, undefined);
    return draft.change().after;
  }

  /**
   * Recovers what dead hosts left, and what this one failed to release, so that none of it shows as
   * running. Starts no work.
   */
  recoverAbandoned(): void {
    const { ledger, presence, warn } = this.#options;
    const unheld = ledger.owned().filter(({ id }) => !this.#held.has(id));
    for (const [owner, parents] of Map.groupBy(unheld, ({ owner }) => owner)) {
      if (owner !== presence.hostId && presence.isAlive(owner)) continue;
      for (const { id } of parents) {
        try {
          this.#unowned(id);
        } catch (error) {
          // Unless another host was quicker, the next round tries again.
          if (!isRefusal(error, 'other_host'))
            warn(`Could not recover the tasks of ${id}: ${messageOf(error)}`);
        }
      }
    }
  }

  hold(parentId: ParentId): void {
    if (this.#held.has(parentId)) return;
    const { ledger, presence } = this.#options;
    const board = this.#unowned(parentId);
    if (board.head.revision > 0)
      ledger.commit(this.draft(board).change(), undefined, presence.hostId);
    this.#held.set(parentId, board);
    this.#emitter.emit('committed', parentId);
  }

  /** If this fails the ledger still names this host, and whoever comes next recovers the board. */
  release(parentId: ParentId, last: Command): void {
    const board = this.#held.get(parentId);
    this.#held.delete(parentId);
    if (!board?.head.revision) return;
    const draft = this.draft(board);
    last(draft);
    this.#options.ledger.commit(draft.change(), this.#options.presence.hostId, undefined);
    this.#emitter.emit('committed', parentId);
  }

  execute<Result>(parentId: ParentId, command: Command<Result>): Result {
    const wasHeld = this.#held.has(parentId);
    try {
      return this.#attempt(parentId, command);
    } catch (error) {
      if (!isRefusal(error, 'other_host')) throw error;
      // Another host may have written to the board without taking it over, as an import does.
      if (wasHeld) this.hold(parentId);
      return this.#attempt(parentId, command);
    }
  }

  #attempt<Result>(parentId: ParentId, command: Command<Result>): Result {
    const held = this.#held.get(parentId);
    const draft = this.draft(held ?? this.#unowned(parentId));
    const result = command(draft);
    if (!draft.hasChanged) return result;
    const change = draft.change();
    const owner = held && this.#options.presence.hostId;
    try {
      this.#options.ledger.commit(change, owner, owner);
    } catch (error) {
      if (isRefusal(error, 'other_host')) this.#held.delete(parentId);
      throw error;
    }
    if (held) this.#held.set(parentId, change.after);
    this.#emitter.emit('committed', parentId);
    return result;
  }

  /** Records something that has happened, and so cannot be refused: it waits for the ledger. */
  async report(parentId: ParentId, command: Command): Promise<void> {
    for (let attempt = 0; !this.#closed; attempt += 1) {
      try {
        return this.execute(parentId, command);
      } catch (error) {
        if (attempt === 0)
          this.#options.warn(`Could not record an event of ${parentId}: ${messageOf(error)}`);
        if (!isRefusal(error, 'ledger_failed')) return;
        await delay(RETRY_MS, undefined, { ref: false });
      }
    }
  }

  close(): void {
    this.#closed = true;
  }
}
