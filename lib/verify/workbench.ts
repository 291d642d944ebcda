import type { Lease } from '../checkout/pool.ts';
import type { Ignored } from '../git/snapshots/ignored.ts';

interface Warm {
  readonly lease: Lease;
  /** The user's ignored files when the checkout was filled. */
  readonly user: Ignored;
}

/** Keeps one checkout from run to run, so that a repeat or a planted fault needs no new copy and no cold build. */
export class Workbench {
  #warm?: Warm;
  readonly #open: Set<Workbench>;

  /** It stays among the `open` ones until it is closed. */
  constructor(open: Set<Workbench>) {
    this.#open = open.add(this);
  }

  /** The checkout of the latest run, if it was kept. It is the caller's until `keep`. */
  take(): Warm | undefined {
    const warm = this.#warm;
    this.#warm = undefined;
    return warm;
  }

  /** A run that others share may end after the bench has been closed. */
  keep(warm: Warm): void {
    if (this.#open.has(this)) this.#warm = warm;
    else warm.lease.release();
  }

  /** Gives its checkout back, so that the next run starts cold. */
  vacate(): void {
    this.take()?.lease.release();
  }

  close(): void {
    this.#open.delete(this);
    this.vacate();
  }
}
