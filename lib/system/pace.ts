import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

let sliceEndsAt = 0;

/**
 * Await this in a loop of synchronous file calls. They are several times faster than asynchronous
 * ones, and this keeps them from holding up the sessions that share the thread.
 */
export async function pace(): Promise<void> {
  while (performance.now() >= sliceEndsAt) await nextSlice();
}

/** As `flatMap`, for work that adds up over many items. */
export async function pacedFlatMap<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => readonly Result[],
): Promise<Result[]> {
  const results: (readonly Result[])[] = [];
  for (const item of items) {
    await pace();
    results.push(work(item));
  }
  return results.flat();
}

let pending: Promise<void> | undefined;

/** All loops share one slice, so that many checkouts at once hold the thread no longer than one. */
function nextSlice(): Promise<void> {
  pending ??= setImmediate().then(() => {
    pending = undefined;
    sliceEndsAt = performance.now() + SLICE_MS;
  });
  return pending;
}
