/** Work in the background whose result several jobs may want, such as one run of a check on one tree. */

import type { Clock } from './clock.ts';

const MOST_KEPT = 200;
/** A result also depends on what no key names, such as ignored files and services, so it ages. */
const FRESH_MS = 600_000;

interface SharedRun<Result> {
  /** For each waiting caller: whether it still wants the result, and the function that ends its wait. */
  readonly wantedBy: Map<() => boolean, () => void>;
  readonly controller: AbortController;
  /** Nothing, if it was stopped. */
  readonly result: Promise<Result | undefined>;
  endedAt?: number;
}

export class SharedRuns<Result> {
  readonly #clock: Clock;
  readonly #runs = new Map<string, SharedRun<Result>>();
  readonly #underWay = new Set<SharedRun<Result>>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  #usable(key: string): SharedRun<Result> | undefined {
    const run = this.#runs.get(key);
    const isStale = run?.endedAt !== undefined && this.#clock.now() - run.endedAt > FRESH_MS;
    return isStale || run?.controller.signal.aborted ? undefined : run;
  }

  #start(
    key: string,
    work: (signal: AbortSignal) => Promise<Result | undefined>,
  ): SharedRun<Result> {
    const controller = new AbortController();
    const ended = (result: Result | undefined): Result | undefined => {
      this.#underWay.delete(run);
      run.endedAt = this.#clock.now();
      run.wantedBy.clear();
      if (result === undefined) controller.abort();
      return controller.signal.aborted ? undefined : result;
    };
    const run: SharedRun<Result> = {
      controller,
      wantedBy: new Map(),
      result: work(controller.signal).then(ended),
    };
    this.#underWay.add(run);
    this.#runs.delete(key);
    this.#runs.set(key, run);
    for (const old of [...this.#runs.keys()].slice(0, -MOST_KEPT)) this.#runs.delete(old);
    return run;
  }

  /** Resolves to nothing once the caller no longer wants it. `work` must not reject. */
  async share(
    key: string,
    isWanted: () => boolean,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    while (isWanted()) {
      const run = this.#usable(key) ?? this.#start(key, work);
      const unwanted = Promise.withResolvers<undefined>();
      // A key of its own, since one caller may wait for the same run twice.
      if (run.endedAt === undefined)
        run.wantedBy.set(
          () => isWanted(),
          () => unwanted.resolve(undefined),
        );
      const result = await Promise.race([run.result, unwanted.promise]);
      if (result !== undefined) return result;
    }
    return undefined;
  }

  /** Lets others have the result of work that is being done anyway. */
  offer(key: string, result: Promise<Result | undefined>): void {
    if (!this.#usable(key))
      this.#start(key, () => result).wantedBy.set(
        () => true,
        () => {},
      );
  }

  /** The next caller gets a new run, unless one is under way. */
  forget(key: string): void {
    if (this.#runs.get(key)?.endedAt !== undefined) this.#runs.delete(key);
  }

  /** Stops what nobody wants any more. */
  reconsider(): void {
    for (const { wantedBy, controller } of this.#underWay) {
      for (const [isWanted, letGo] of wantedBy) {
        if (isWanted()) continue;
        wantedBy.delete(isWanted);
        letGo();
      }
      if (wantedBy.size === 0) controller.abort();
    }
  }

  /** Call once nobody can want anything. */
  async close(): Promise<void> {
    this.reconsider();
    await Promise.all([...this.#underWay].map(({ result }) => result));
  }
}
