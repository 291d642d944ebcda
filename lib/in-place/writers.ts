/** The writers that are at work in a user's own tree. Nothing lands there, or is undone, meanwhile. */

import { untilAborted } from '../core/abort.ts';
import { openTasks } from '../core/model/board.ts';
import { isUsingTree } from '../core/model/in-place.ts';
import type { Services } from '../engine/job.ts';
import { isWithin } from '../system/paths.ts';

declare module '../engine/job.ts' {
  interface Services {
    readonly writersInPlace: WritersInPlace;
  }
}

/** Another host's commits raise no event here, so its boards are polled. */
const LOOK_AGAIN_MS = 2_000;

type Parts = Pick<Services, 'boards' | 'ledger' | 'clock'>;

export class WritersInPlace {
  readonly #parts: Parts;
  /** A cancelled child may take a while to stop, and its task is off the board by then. */
  readonly #runs = new Set<{ readonly id: string; readonly workspace: string }>();
  #nextEnd = Promise.withResolvers<void>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Returns the function to call once the run's files have been listed. */
  begin(id: string, workspace: string): () => void {
    const run = { id, workspace };
    this.#runs.add(run);
    return () => {
      this.#runs.delete(run);
      this.#nextEnd.resolve();
      this.#nextEnd = Promise.withResolvers();
    };
  }

  /** A writer that is at work in place under `root`, in any session of any host. */
  firstIn(root: string): { readonly id: string } | undefined {
    const { boards, ledger } = this.#parts;
    const isHere = (workspace = ''): boolean => isWithin(root, workspace);
    const ofOtherHosts = ledger
      .owned()
      .flatMap(({ id }) => (!boards.held(id) && boards.peek(id)) || []);
    return (
      [...boards.allHeld(), ...ofOtherHosts]
        .filter(({ head }) => isHere(head.workspace))
        .flatMap(openTasks)
        .find(isUsingTree) ?? this.#runs.values().find(({ workspace }) => isHere(workspace))
    );
  }

  /** Settles once no writer is at work in place under `root`. Undefined if there is none now. */
  untilNoneIn(root: string, signal: AbortSignal): Promise<void> | undefined {
    if (!this.firstIn(root)) return undefined;
    const { boards, clock } = this.#parts;
    const { promise, resolve } = Promise.withResolvers<void>();
    const stops = [boards.onCommit(() => resolve()), clock.after(LOOK_AGAIN_MS, resolve)];
    return untilAborted(Promise.race([promise, this.#nextEnd.promise]), signal)
      .finally(() => {
        for (const stop of stops) stop();
      })
      .then(() => this.untilNoneIn(root, signal));
  }
}
