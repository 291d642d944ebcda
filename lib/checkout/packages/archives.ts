/** Has jars and zips searched, off the host's thread. */

import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { untilAborted } from '../../core/abort.ts';
import type { Repository } from '../../git/repository.ts';
import { Turns } from '../../system/turns.ts';
import type { ArchiveSearch } from './archive-search.ts';

/** One search at a time, so that the next finds its notes. */
const turns = new Turns();

export async function wordsInArchives(
  { shadow }: Repository,
  { packageRoot, signal }: { readonly packageRoot: string; readonly signal: AbortSignal },
  places: readonly string[],
  words: readonly string[],
): Promise<string[]> {
  if (places.length === 0) return [];
  const workerData: ArchiveSearch = {
    places: [...new Set(places)],
    words,
    notesPath: join(shadow.directory, 'mentions-packed'),
  };
  const search = async (): Promise<string[]> => {
    signal.throwIfAborted();
    const program = join(packageRoot, 'dist', 'archive-search.js');
    const worker = new Worker(program, { workerData, execArgv: [] });
    const [found] = await once(worker, 'message', { signal }).finally(() => worker.terminate());
    return found;
  };
  return untilAborted(turns.take(search), signal);
}
