import { setMaxListeners } from 'node:events';
import mitt, { type Emitter } from 'mitt';
import type { ParentId, TaskId } from '../contract/vocabulary.ts';
import { recover } from '../core/commands/recovery.ts';
import { type Change, type Command, Draft, type Rules } from '../core/draft.ts';
import { type Board, emptyBoard, openTask } from '../core/model/board.ts';
import type { Task } from '../core/model/task.ts';
import { isRefusal, messageOf, Refusal } from '../core/refusal.ts';
import type { Warnings } from '../core/warnings.ts';
import { archiveOf } from '../store/archive.ts';
import { goOnWithout } from '../store/damage/board.ts';
import { type Ledger, otherHost, type Stored } from '../store/ledger.ts';
import type { Presence } from '../store/presence.ts';
import { type Clock, sleep } from './clock.ts';

const RETRY_MS = 1_000;

interface BoardsOptions {
  readonly ledger: Ledger;
  readonly presence: Presence;
  readonly rules: () => Rules;
  readonly clock: Clock;
  readonly warnings: Warnings;
}

const notRecorded = (parentId: ParentId, error: unknown): string =>
  `Could not record an event of ${parentId}: ${messageOf(error)}`;

/** Runs commands: decide on a draft, commit, and only then let memory and listeners know. */
export class Boards {
  readonly #options: BoardsOptions;
  /** Boards of live parents that this host owns. All others are read from the ledger. */
  readonly #held = new Map<ParentId, Board>();
  readonly #emitter: Emitter<{ committed: { parentId: ParentId; change?: Change } }> = mitt();
  /** Commands that are waiting for the ledger to take writes again. */
  readonly #waiting = new Set<Command>();
  readonly #closing = new AbortController();
  #isClosed = false;
  /** Called after a dead host's board is recovered, with the tasks that the recovery changed. */
  onRecovered: (board: Board, tasks: readonly Task[]) => void = () => {};

  constructor(options: BoardsOptions) {
    this.#options = options;
    // Each command that waits for the ledger listens to it, and Node warns of more than ten.
    setMaxListeners(0, this.#closing.signal);
  }

  /** Returns the function that removes the listener. Taking or releasing a board has no `change`. */
  onCommit(listener: (parentId: ParentId, change?: Change) => void): () => void {
    const { warnings } = this.#options;
    const cause = `listener ${this.#emitter.all.get('committed')?.length ?? 0}`;
    const guarded = ({ parentId, change }: { parentId: ParentId; change?: Change }): void => {
      try {
        listener(parentId, change);
        warnings.clear(cause);
      } catch (error) {
        warnings.raise(cause, `A listener failed after a commit: ${messageOf(error)}`);
      }
    };
    this.#emitter.on('committed', guarded);
    return () => this.#emitter.off('committed', guarded);
  }

  held(parentId: ParentId): Board | undefined {
    return this.#held.get(parentId);
  }

  /** The task as it is now, if it is open and this host runs its board. */
  heldTask(parentId: ParentId, id: TaskId): Task | undefined {
    const board = this.#held.get(parentId);
    return board && openTask(board, id);
  }

  allHeld(): Board[] {
    return [...this.#held.values()];
  }

  /** Reads without creating anything. */
  peek(parentId: ParentId): Board | undefined {
    const board = this.#held.get(parentId) ?? this.#options.ledger.load(parentId)?.board;
    return board?.head.revision ? board : undefined;
  }

  /** A scratch view of the board, for questions that may need finished tasks. */
  draft(board: Board, now = this.#options.clock.now()): Draft {
    const { ledger, rules } = this.#options;
    return new Draft(board, {
      now,
      rules: rules(),
      recall: (key) => ledger.recall(board.parentId, key),
      recallPlan: (id) => ledger.recallPlan(board.parentId, id),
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
    if (!stored) return emptyBoard(parentId);
    if (stored.owner && stored.owner !== presence.hostId && presence.isAlive(stored.owner))
      throw otherHost(parentId);
    const board = stored.flaws.length > 0 ? this.#withoutFlaws(stored) : stored.board;
    if (!stored.owner) return board;
    const draft = this.draft(board);
    recover(draft);
    const change = draft.change();
    ledger.commit(change, stored.owner, undefined);
    this.onRecovered(change.after, change.tasks);
    return change.after;
  }

  #withoutFlaws(stored: Stored): Board {
    // As after a restart, the time since the last event is not charged to any task.
    const draft = this.draft(stored.board, stored.board.head.updatedAt);
    goOnWithout(draft, stored.flaws);
    const change = draft.change();
    this.#options.ledger.commitWithout(stored, change);
    return change.after;
  }

  #isAbandoned(parentId: ParentId, by: string): boolean {
    if (this.#held.has(parentId)) return false;
    return this.#options.ledger.owned().some(({ id, owner }) => id === parentId && owner === by);
  }

  /**
   * Recovers what dead hosts left, and what this one failed to release, so that none of it shows as
   * running. Starts no work.
   */
  recoverAbandoned(): void {
    const { ledger, presence, warnings } = this.#options;
    const unheld = ledger.owned().filter(({ id }) => !this.#held.has(id));
    for (const [owner, parents] of Map.groupBy(unheld, ({ owner }) => owner)) {
      if (owner !== presence.hostId && presence.isAlive(owner)) continue;
      for (const { id } of parents) {
        try {
          this.#unowned(id);
        } catch (error) {
          // Another host recovered the board first. After any other error, the next call retries.
          if (isRefusal(error, 'other_host')) continue;
          const message = `Could not recover the tasks of ${id}: ${messageOf(error)}`;
          warnings.raise(`recover ${id}`, message, () => this.#isAbandoned(id, owner));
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
    this.#emitter.emit('committed', { parentId });
  }

  /** If this fails the ledger still names this host, and `recoverAbandoned` finds the board. */
  release(parentId: ParentId, last: Command): void {
    const { ledger, presence, warnings } = this.#options;
    const board = this.#held.get(parentId);
    this.#held.delete(parentId);
    if (!board?.head.revision) return;
    try {
      const draft = this.draft(board);
      last(draft);
      ledger.commit(draft.change(), presence.hostId, undefined);
    } catch (error) {
      const message = `Session ${parentId} will be recovered when it is next opened: ${messageOf(error)}`;
      warnings.raise(`recover ${parentId}`, message, () =>
        this.#isAbandoned(parentId, presence.hostId),
      );
    }
    this.#emitter.emit('committed', { parentId });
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
      if (isRefusal(error, 'other_host') && this.#held.delete(parentId))
        this.#emitter.emit('committed', { parentId });
      throw error;
    }
    if (held) this.#held.set(parentId, change.after);
    this.#emitter.emit('committed', { parentId, change });
    return result;
  }

  /**
   * Records something that has already happened, so it waits for as long as the ledger takes no
   * writes. It rejects if the command itself fails.
   */
  async record(parentId: ParentId, command: Command): Promise<void> {
    const { clock, warnings } = this.#options;
    const cause = `record ${parentId}`;
    const { signal } = this.#closing;
    while (!this.#isClosed) {
      try {
        this.execute(parentId, command);
        break;
      } catch (error) {
        if (!isRefusal(error, 'ledger_failed')) throw error;
        if (signal.aborted) return;
        warnings.raise(cause, notRecorded(parentId, error), () => this.#waiting.has(command));
        this.#waiting.add(command);
        // The sleep rejects only when the plugin unloads, which leaves one more try.
        await sleep(clock, RETRY_MS, { signal, inBackground: true }).catch(() => {});
        this.#waiting.delete(command);
      }
    }
  }

  /**
   * As `record`, for a caller that can do nothing about a failure. The user is warned of it until the
   * session has moved on and has no open task, whose record the lost event could be missing from.
   */
  report(parentId: ParentId, command: Command): Promise<void> {
    return this.record(parentId, command).catch((error: unknown) => {
      const lostAt = this.held(parentId)?.head.revision;
      this.#options.warnings.raise(`lost ${parentId}`, notRecorded(parentId, error), () => {
        const board = this.held(parentId);
        return board !== undefined && (board.head.revision === lostAt || board.tasks.size > 0);
      });
    });
  }

  /** Call when the plugin unloads. From then on `record` no longer waits for a ledger that takes no writes. */
  stopWaiting(): void {
    this.#closing.abort();
  }

  close(): void {
    this.#isClosed = true;
  }
}
