import type { Lease } from '../checkout/pool.ts';

/** Keeps one checkout from run to run, so that a repeat or a planted fault needs no new copy and no cold build. */
export class Workbench {
  #lease?: Lease;
  readonly #open: Set<Workbench>;

  /** It stays among the `open` ones until it is closed. */
  constructor(open: Set<Workbench>) {
    this.#open = open.add(this);
  }

  /** The checkout of the latest run, if it was kept. It is the caller's until `keep`. */
  take(): Lease | undefined {
    const lease = this.#lease;
    this.#lease = undefined;
    return lease;
  }

  /** A run that others share may end after the bench has been closed. */
  keep(lease: Lease): void {
    if (this.#open.has(this)) this.#lease = lease;
    else lease.release();
  }

  close(): void {
    this.#open.delete(this);
    this.take()?.release();
  }
}
