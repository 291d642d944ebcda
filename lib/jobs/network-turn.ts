/** Checks on the machine's own network take turns, so that none is answered by another's server. */

import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { untilAborted } from '../core/abort.ts';
import type { Errand } from '../engine/job.ts';
import { tryLockFile } from '../store/files.ts';
import { Turns } from '../workspace/turns.ts';

const LOCK_RETRY_MS = 25;

/** By the path of the lock. The lock alone would not serve this host's checks in order. */
const QUEUES = new Map<string, Turns>();

/** Runs `work` while no other unsealed check of this home does. Rejects if stopped while it waits. */
export async function takeTurn<Result>(
  { dataDirectory }: Pick<Errand, 'dataDirectory'>,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const path = join(dataDirectory, 'network.lock');
  const queue = QUEUES.get(path) ?? new Turns();
  QUEUES.set(path, queue);
  const begun = Promise.withResolvers<void>();
  const result = queue.take(async () => {
    signal.throwIfAborted();
    begun.resolve();
    let lock = tryLockFile(path);
    for (; !lock; lock = tryLockFile(path)) await delay(LOCK_RETRY_MS, undefined, { signal });
    try {
      return await work();
    } finally {
      lock.close();
    }
  });
  // Work that has begun is awaited to its end, since the caller may then reuse its folder.
  await untilAborted(begun.promise, signal);
  return result;
}
