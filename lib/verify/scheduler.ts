/** Decides when a run of a check happens: at once, together with an equal one, or in its turn. */

import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { untilAborted } from '../core/abort.ts';
import { type CheckResult, readingsOf } from '../core/model/check.ts';
import type { Clock } from '../engine/clock.ts';
import { tryLockFile } from '../store/files.ts';
import { Turns } from '../system/turns.ts';
import type { Workbench } from './workbench.ts';

declare module '../engine/job.ts' {
  interface Services {
    readonly runs: RunScheduler;
  }
}

const MOST_KEPT = 200;
/** In all the runs that are kept, besides the latest. */
const MOST_TESTS_KEPT = 300_000;
/** A result also depends on what no key names, such as the machine's services, so it ages. */
const FRESH_MS = 600_000;
const LOCK_RETRY_MS = 25;

interface Run {
  readonly controller: AbortController;
  readonly result: Promise<CheckResult>;
  waiters: number;
  endedAt?: number;
  tests?: number;
}

type RunWork = (signal: AbortSignal) => Promise<CheckResult>;

export class RunScheduler {
  /** Each workspace and command that has reached beyond the machine since the plugin was loaded. */
  readonly needsNetwork = new Set<string>();
  /** Their checkouts give way to a run that lacks room. */
  readonly benches = new Set<Workbench>();
  readonly #clock: Clock;
  readonly #lockPath: string;
  readonly #runs = new Map<string, Run>();
  /** The lock alone would not serve this host's checks in order. */
  readonly #turns = new Turns();
  readonly #fills = [new Turns(), new Turns()];
  #filled = 0;

  constructor(clock: Clock, dataDirectory: string) {
    this.#clock = clock;
    this.#lockPath = join(dataDirectory, 'network.lock');
  }

  #usable(key: string): Run | undefined {
    const run = this.#runs.get(key);
    const isStale = run?.endedAt !== undefined && this.#clock.now() - run.endedAt > FRESH_MS;
    return isStale || run?.controller.signal.aborted ? undefined : run;
  }

  has(key: string): boolean {
    return this.#usable(key) !== undefined;
  }

  #start(key: string, work: RunWork): Run {
    const controller = new AbortController();
    const run: Run = { controller, waiters: 0, result: work(controller.signal) };
    const ended = (result?: CheckResult): void => {
      run.endedAt = this.#clock.now();
      // What kept it from running may be mended by the next time.
      if (!result || 'error' in result) controller.abort();
      else run.tests = readingsOf(result).reduce((sum, { tests }) => sum + tests.size, 0);
    };
    run.result.then(ended, () => ended());
    this.#runs.delete(key);
    this.#runs.set(key, run);
    let room = MOST_TESTS_KEPT;
    for (const [age, [old, { tests = 0 }]] of [...this.#runs].reverse().entries()) {
      if (age >= MOST_KEPT || room < 0) this.#runs.delete(old);
      room -= tests;
    }
    return run;
  }

  /** With `mayReuse`, takes the result of an earlier run with this key. A run stops once nobody waits for it. */
  async share(
    key: string,
    mayReuse: boolean,
    signal: AbortSignal,
    work: RunWork,
  ): Promise<CheckResult> {
    signal.throwIfAborted();
    const run = (mayReuse && this.#usable(key)) || this.#start(key, work);
    run.waiters += 1;
    try {
      return await untilAborted(run.result, signal);
    } finally {
      run.waiters -= 1;
      if (run.waiters === 0 && run.endedAt === undefined) {
        run.controller.abort();
        await Promise.allSettled([run.result]);
      }
    }
  }

  /**
   * Two checkouts are filled at a time. More would end no sooner, and a run that waits may get the checkout of
   * one that has ended meanwhile. Resolves to the function that ends the turn.
   */
  turnToFill(): Promise<() => void> {
    const turns = this.#fills[this.#filled++ % this.#fills.length];
    return new Promise((begin) => void turns?.take(() => new Promise<void>((end) => begin(end))));
  }

  /** Runs `work` while no other check of this home is on the machine's network. Rejects if stopped while it waits. */
  async takeTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const begun = Promise.withResolvers<void>();
    const result = this.#turns.take(async () => {
      signal.throwIfAborted();
      begun.resolve();
      let lock = tryLockFile(this.#lockPath);
      for (; !lock; lock = tryLockFile(this.#lockPath))
        await delay(LOCK_RETRY_MS, undefined, { signal });
      return work().finally(() => lock.close());
    });
    // Work that has begun is awaited to its end, since the caller may then reuse its folder.
    await untilAborted(begun.promise, signal);
    return result;
  }
}
