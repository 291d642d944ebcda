/**
 * Changes on their way into one repository, after Zuul and bors. Each is merged on top of those ahead
 * of it, and all are checked at the same time. One that fails or conflicts drops out of the stack,
 * and those behind it are merged and checked again. Nothing here is stored: it follows from the tasks.
 */

import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import type { Head } from './head.ts';
import type { Merged } from './merge.ts';
import { merge } from './merge.ts';
import { withNamed } from './named.ts';
import type { Look, Repository } from './repository.ts';

export interface Candidate {
  /** The same change has the same key, whichever stage brings it. */
  readonly key: string;
  readonly base: string;
  readonly tip: string;
  /** Its task's `writes`, from the repository's root. */
  readonly writes: readonly string[];
  /** False once its task has left the stages that take part in the queue. */
  readonly isWanted: () => boolean;
  /** A tree on which its check has passed already. */
  readonly passedOn?: string;
}

/** Where a change stands: on the user's tree, with the changes `ahead` already in it. */
export interface Position extends Merged {
  readonly onto: string;
  /** Where the user's git stood when their tree was looked at. */
  readonly head: Head;
  readonly ahead: readonly Entry[];
}

interface CheckRun {
  readonly tree: string;
  /** Undefined if the check passed before the change joined the queue. */
  readonly result?: CheckResult;
}

export interface Entry extends Candidate {
  position?: Position | Error;
  run?: CheckRun;
  running?: { readonly tree: string; readonly controller: AbortController };
  /** The user's tree has been looked at since it joined. */
  isUpToDate?: true;
  /** Its files are being written. It stays in the queue until it is known whether they count. */
  isLanding?: boolean;
}

export interface Ruling {
  readonly position: Position;
  /** Absent if the change conflicts, or has no check, or had passed on this very tree before it joined. */
  readonly result?: CheckResult;
}

export interface Verifying {
  readonly signal: AbortSignal;
  /** False if the position is on another branch than the change's own, which the user has left since. */
  readonly isOnTarget: (position: Position) => Promise<boolean>;
  /** Runs the task's check on the position's tree. Resolves to nothing if the run is of no use. */
  readonly check?: (position: Position, signal: AbortSignal) => Promise<CheckResult | undefined>;
  /** Whether a change that passes must wait all the same. It is asked again at each `reconsider`. */
  readonly mustWait?: (position: Position) => boolean;
  /** Whether the user's tree may hold half of another task's work. It is asked just as often. */
  readonly isTreeInUse?: () => boolean;
}

const hasFailed = ({ result }: CheckRun): boolean => result !== undefined && !isPass(result);

const speaksFor = (run: CheckRun | undefined, position: Position): run is CheckRun =>
  run?.tree === position.tree;

export class MergeQueue {
  readonly #repository: Repository;
  #entries: Entry[] = [];
  /** The user's tree. It is looked at again only before a landing, so that their typing restarts no check. */
  #look?: Look;
  #stacking: Promise<void> = Promise.resolve();
  #change = Promise.withResolvers<void>();

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  find(key: string): Entry | undefined {
    return this.#entries.find((entry) => entry.key === key);
  }

  holds(entry: Entry): boolean {
    return this.#entries.includes(entry);
  }

  join(candidate: Candidate): Entry {
    const { passedOn: tree } = candidate;
    const entry: Entry = { ...candidate, run: tree ? { tree } : undefined };
    if (this.isEmpty) this.#look = undefined;
    this.#entries.push(entry);
    this.#restack();
    return entry;
  }

  /** Call when any task has changed. */
  reconsider(): void {
    const wanted = this.#entries.filter((entry) => entry.isLanding || entry.isWanted());
    if (wanted.length === this.#entries.length) this.#announce();
    else {
      this.#entries = wanted;
      this.#restack();
    }
  }

  /** `write` resolves to whether the change has landed, which makes the user's tree as `after` says. */
  async land(entry: Entry, after: Look, write: () => Promise<boolean>): Promise<void> {
    entry.isLanding = true;
    try {
      if (await write()) this.treeIs(after, entry);
    } finally {
      entry.isLanding = false;
      this.reconsider();
    }
  }

  /** The user's tree is now this one, be it by a landing or by their own hand. */
  treeIs(look: Look, landed?: Entry): void {
    this.#entries = this.#entries.filter((entry) => entry !== landed);
    for (const entry of this.#entries) entry.isUpToDate = true;
    this.#look = look;
    this.#restack();
  }

  #announce(): void {
    this.#change.resolve();
    this.#change = Promise.withResolvers();
  }

  #restack(): void {
    const stacking = this.#stacking.then(async () => {
      // Skipped if a later call is queued, since that one stacks all the entries anyway.
      if (this.#stacking === stacking) await this.#stack([...this.#entries]);
    });
    this.#stacking = stacking;
    this.#announce();
  }

  #lookAgain(): Promise<void> {
    return this.#repository.exclusively(async ({ look }) => this.treeIs(await look()));
  }

  async #userTree(entries: readonly Entry[]): Promise<Look> {
    if (this.#look) return this.#look;
    return this.#repository.exclusively(async ({ look }) => {
      this.#look = await look();
      for (const entry of entries) entry.isUpToDate = true;
      return this.#look;
    });
  }

  /** Never rejects: an error belongs to the change that met it. */
  async #stack(entries: readonly Entry[]): Promise<void> {
    let top: Look | undefined;
    const ahead: Entry[] = [];
    for (const entry of entries) {
      try {
        const { tree, head }: Look = top ?? (await this.#userTree(entries));
        const onto = await withNamed(this.#repository.raw, tree, entry.writes);
        const known = entry.position instanceof Error ? undefined : entry.position;
        const merged =
          known?.onto === onto
            ? known
            : await merge(this.#repository.raw, {
                base: entry.base,
                ours: onto,
                theirs: entry.tip,
              });
        const position: Position = { ...merged, onto, head, ahead: [...ahead] };
        entry.position = position;
        if (entry.running?.tree !== position.tree) entry.running?.controller.abort();
        const isOut =
          position.conflicts.length > 0 || (speaksFor(entry.run, position) && hasFailed(entry.run));
        top = { tree: isOut ? tree : position.tree, head };
        if (!isOut) ahead.push(entry);
      } catch (error) {
        entry.position = new Error(`The change could not be merged: ${messageOf(error)}`);
      }
    }
  }

  async #positionOf(entry: Entry): Promise<Position> {
    for (let seen: unknown; seen !== this.#stacking; ) {
      seen = this.#stacking;
      await seen;
    }
    if (entry.position instanceof Error) {
      // The job is launched again, and must then not meet the same stale error.
      this.#restack();
      throw entry.position;
    }
    if (!entry.position || !this.holds(entry))
      throw new Error('The change has left the merge queue.');
    return entry.position;
  }

  async #check(entry: Entry, position: Position, { check, signal }: Verifying): Promise<void> {
    const controller = new AbortController();
    const either = AbortSignal.any([signal, controller.signal]);
    entry.running = { tree: position.tree, controller };
    try {
      const result = await check?.(position, either);
      if (either.aborted || !result) return;
      entry.run = { tree: position.tree, result };
      if (!isPass(result)) this.#restack();
    } catch (error) {
      if (!either.aborted) throw error;
    } finally {
      entry.running = undefined;
    }
  }

  /**
   * Resolves when the change passes where it stands, or when it fails or conflicts with nothing ahead
   * of it. Until then the fault may be another change's. Rejects if the signal aborts.
   */
  async verify(entry: Entry, verifying: Verifying): Promise<Ruling> {
    const { signal, isOnTarget, check, mustWait, isTreeInUse } = verifying;
    const wake = (): void => this.#announce();
    signal.addEventListener('abort', wake);
    try {
      for (;;) {
        signal.throwIfAborted();
        const { promise: changed } = this.#change;
        const position = await this.#positionOf(entry);
        if (!(await isOnTarget(position))) {
          await this.#lookAgain();
          continue;
        }
        const isClean = position.conflicts.length === 0;
        if (isClean && check && !speaksFor(entry.run, position)) {
          await this.#check(entry, position, verifying);
          continue;
        }
        const result = isClean ? entry.run?.result : undefined;
        const passes = isClean && (!result || isPass(result));
        if (passes ? mustWait?.(position) : position.ahead.length > 0) await changed;
        else if (!passes && position.onto !== entry.base && isTreeInUse?.()) {
          // The fault may lie in that unfinished work, so the change is judged on what comes of it.
          await changed;
          entry.isUpToDate = undefined;
        } else if (passes || entry.isUpToDate) return { position, result };
        else await this.#lookAgain();
      }
    } finally {
      signal.removeEventListener('abort', wake);
    }
  }
}

/** One queue for each repository, whichever sessions its changes come from. */
export class MergeQueues {
  readonly #queues = new Map<string, MergeQueue>();
  /** Writers in place whose runs have not ended. A cancelled child may take a while to stop. */
  readonly runsInPlace = new Set<{ readonly id: string; readonly workspace: string }>();

  of(repository: Repository): MergeQueue {
    const known = this.#queues.get(repository.key);
    // An empty one is replaced, so that it does not hold on to settings that the user has changed.
    const queue = known && !known.isEmpty ? known : new MergeQueue(repository);
    this.#queues.set(repository.key, queue);
    return queue;
  }

  reconsider(): void {
    for (const queue of this.#queues.values()) queue.reconsider();
  }
}
