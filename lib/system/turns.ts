/** Ways for callers to take turns at something that only one may do at a time. */

/** Runs work one piece at a time, in the order of asking. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }
}

/** Callers that are waiting for the same turn get one result, which is newer than each of their calls. */
export class SharedTurn<Result> {
  #waiting?: Promise<Result>;

  join(
    takeTurn: (work: () => Promise<Result>) => Promise<Result>,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const begin = (): void => {
      if (this.#waiting === turn) this.#waiting = undefined;
    };
    const turn: Promise<Result> =
      this.#waiting ??
      takeTurn(() => {
        begin();
        return work();
      }).finally(begin);
    this.#waiting = turn;
    return turn;
  }
}
