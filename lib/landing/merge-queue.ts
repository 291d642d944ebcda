/**
 * Changes on their way into one repository, after Zuul and bors. Each is merged on top of those ahead
 * of it, and all are checked at the same time. One that fails or conflicts drops out of the stack,
 * and those behind it are merged and checked again. Nothing here is stored: it follows from the tasks.
 */

import { isMergedByLines } from '../checkout/packages/locks.ts';
import type { ParentId, TaskId } from '../contract/vocabulary.ts';
import { type CheckResult, isPass } from '../core/model/check.ts';
import { messageOf } from '../core/refusal.ts';
import type { Head } from '../git/head.ts';
import { withNamed } from '../git/named.ts';
import type { Look, Repository } from '../git/repository.ts';
import type { Settled } from '../git/settle.ts';
import { keepBoth, mergeAndSettle } from '../git/settle.ts';
import type { WritersInPlace } from '../in-place/writers.ts';

declare module '../engine/job.ts' {
  interface Services {
    readonly mergeQueues: MergeQueues;
  }
}

export interface Candidate {
  /** The same change has the same key, whichever stage brings it. */
  readonly key: string;
  readonly holder: { readonly parentId: ParentId; readonly taskId: TaskId };
  readonly base: string;
  readonly tip: string;
  /** Its task's `writes`, from the repository's root. */
  readonly writes: readonly string[];
  /** Aborts once its task has left the stages that take part in the queue. */
  readonly wanted: AbortSignal;
  readonly hasCheck: boolean;
  /** A tree on which its check has passed already. */
  readonly passedOn?: string;
}

/** Where a change stands: on the user's tree, with the changes `ahead` already in it. */
export interface Position extends Settled {
  readonly onto: string;
  /** Where the user's git stood when their tree was looked at. */
  readonly head: Head;
  /** A writer was at work in place then. */
  readonly isUnfinished?: boolean;
  readonly ahead: readonly Entry[];
}

type Seen = Look & Pick<Position, 'isUnfinished'>;
type Writers = Pick<WritersInPlace, 'firstIn'>;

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
  /** How often the user's edits have sent it back to its check, and the repository's latest landing then. */
  rechecks?: { readonly count: number; readonly landing: string };
}

export interface Verified {
  readonly position: Position;
  /** The check's result on that tree, if it ran since the change joined. */
  readonly result?: CheckResult;
  /** It merges, but its check has not passed on that tree. */
  readonly isUnchecked?: true;
}

export interface Verifying {
  readonly signal: AbortSignal;
  /** False if the position is on another branch than the change's own, which the user has left since. */
  readonly isOnTarget: (position: Position) => Promise<boolean>;
  /** If the user's tree may hold half of another task's work, settles once it no longer does. */
  readonly untilTreeIsWhole: () => Promise<void> | undefined;
  /** Runs the task's check on the position's tree. Without it, a change that passes waits until it is first. */
  readonly check?: (position: Position, signal: AbortSignal) => Promise<CheckResult>;
}

const hasFailed = ({ result }: CheckRun): boolean => result !== undefined && !isPass(result);

const speaksFor = (run: CheckRun | undefined, position: Position): run is CheckRun =>
  run?.tree === position.tree;

export class MergeQueue {
  readonly #repository: Repository;
  readonly #writers: Writers;
  #entries: Entry[] = [];
  /** The user's tree. It is looked at again only before a landing, so that their typing restarts no check. */
  #look?: Seen;
  #stacking: Promise<void> = Promise.resolve();
  #change = Promise.withResolvers<void>();

  constructor(repository: Repository, writers: Writers) {
    this.#repository = repository;
    this.#writers = writers;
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
    entry.wanted.addEventListener('abort', () => this.#dropUnwanted());
    this.#dropUnwanted();
    return entry;
  }

  #dropUnwanted(): void {
    this.#entries = this.#entries.filter(({ isLanding, wanted }) => isLanding || !wanted.aborted);
    this.#restack();
  }

  /** `write` resolves to whether the change has landed, which makes the user's tree as `after` says. */
  async land(entry: Entry, after: Look, write: () => Promise<boolean>): Promise<void> {
    entry.isLanding = true;
    try {
      if (await write()) this.treeIs(after, entry);
    } finally {
      entry.isLanding = false;
      if (entry.wanted.aborted) this.#dropUnwanted();
    }
  }

  /** The user's tree is now this one, be it by a landing or by their own hand. */
  treeIs(look: Seen, landed?: Entry): void {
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

  async #see(look: () => Promise<Look>): Promise<Seen> {
    const { branch, root } = this.#repository;
    const isUnfinished = !branch && !!this.#writers.firstIn(root);
    return { ...(await look()), isUnfinished };
  }

  #lookAgain(): Promise<void> {
    return this.#repository.exclusively(async (look) => this.treeIs(await this.#see(look)));
  }

  async #userTree(entries: readonly Entry[]): Promise<Seen> {
    if (this.#look) return this.#look;
    return this.#repository.exclusively(async (look) => {
      this.#look = await this.#see(look);
      for (const entry of entries) entry.isUpToDate = true;
      return this.#look;
    });
  }

  /** Never rejects: an error belongs to the change that met it. */
  async #stack(entries: readonly Entry[]): Promise<void> {
    let top: Seen | undefined;
    const ahead: Entry[] = [];
    for (const entry of entries) {
      try {
        const { tree, head, isUnfinished }: Seen = top ?? (await this.#userTree(entries));
        const onto = await withNamed(this.#repository.raw, tree, entry.writes);
        const known = entry.position instanceof Error ? undefined : entry.position;
        const merged =
          known?.onto === onto
            ? known
            : await mergeAndSettle(
                this.#repository.raw,
                { base: entry.base, ours: onto, theirs: entry.tip },
                keepBoth,
                isMergedByLines,
              );
        const position: Position = { ...merged, onto, head, isUnfinished, ahead: [...ahead] };
        entry.position = position;
        if (entry.running?.tree !== position.tree) entry.running?.controller.abort();
        const isOut =
          position.conflicts.length > 0 || (speaksFor(entry.run, position) && hasFailed(entry.run));
        top = { tree: isOut ? tree : position.tree, head, isUnfinished };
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
  async verify(entry: Entry, verifying: Verifying): Promise<Verified> {
    const { signal, isOnTarget, check, untilTreeIsWhole } = verifying;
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
        const run = isClean && speaksFor(entry.run, position) ? entry.run : undefined;
        if (isClean && check && !run?.result) {
          await this.#check(entry, position, verifying);
          continue;
        }
        if (isClean && entry.hasCheck && !run) return { position, isUnchecked: true };
        const passes = isClean && !(run && hasFailed(run));
        if (position.ahead.length > 0 && !(passes && check)) {
          await changed;
          continue;
        }
        // The fault may lie in a writer's unfinished work, so the change is judged on what comes of that.
        if (!passes && position.onto !== entry.base && position.isUnfinished)
          await untilTreeIsWhole();
        else if (passes || entry.isUpToDate) return { position, result: run?.result };
        await this.#lookAgain();
      }
    } finally {
      signal.removeEventListener('abort', wake);
    }
  }
}

/** One queue for each repository's files and for each of its branches, whichever sessions its changes come from. */
export class MergeQueues {
  readonly #queues = new Map<string, MergeQueue>();
  readonly #writers: Writers;

  constructor(writers: Writers) {
    this.#writers = writers;
  }

  of(repository: Repository): MergeQueue {
    const key = `${repository.key} ${repository.branch ?? ''}`;
    const known = this.#queues.get(key);
    // An empty one is replaced, so that it does not hold on to settings that the user has changed.
    const queue = known && !known.isEmpty ? known : new MergeQueue(repository, this.#writers);
    for (const [other, { isEmpty }] of this.#queues) if (isEmpty) this.#queues.delete(other);
    this.#queues.set(key, queue);
    return queue;
  }
}
