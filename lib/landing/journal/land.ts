/**
 * Writes a change into the user's tree, whole or not at all. A journal is written first, with a copy
 * of each file that is replaced. The change counts once the ledger holds the journal's receipt; after
 * a crash or a failure, a journal without its receipt there is taken back.
 */

import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Holder } from '../../checkout/pool.ts';
import type { Repository } from '../../git/repository.ts';
import type { GitOptions } from '../../git/run.ts';
import { asAfter, withEntries } from '../../git/trees.ts';
import { requireSomeRoom } from '../../system/disk-space.ts';
import { FILES, type Journal, type Step } from './journal.ts';
import { latestIn, requireWritable } from './markers.ts';
import { type Settling, settle } from './settle.ts';
import { InTheWay, stepsBetween } from './steps.ts';
import { writeChange } from './write.ts';

export interface Landing {
  /** The user's tree as it is, and as it is to be. */
  readonly trees: readonly [string, string];
  readonly holder: Holder;
  readonly signal?: AbortSignal;
  /**
   * Stores the receipt, unless the change is no longer wanted. `base` is the first tree, with the new
   * files that the user had already, which no undo may delete.
   */
  readonly record: (receipt: string, base: string) => Promise<void>;
}

/** Changes whenever a host of any home lands or undoes a change here. */
export const latestLanding = ({ shadow }: Pick<Repository, 'shadow'>): string =>
  latestIn(shadow.gitDirectory);

async function stage(
  raw: GitOptions,
  trees: Landing['trees'],
  folder: string,
): Promise<{ steps: Step[]; base: string }> {
  for (const name of [FILES.staged, FILES.replaced])
    await mkdir(join(folder, name), { recursive: true, mode: 0o700 });
  try {
    const { steps, found } = await stepsBetween(raw, trees, join(folder, FILES.staged));
    const base = found.length > 0 ? await withEntries(raw, trees[0], found.map(asAfter)) : trees[0];
    return { steps, base };
  } catch (error) {
    if (!(error instanceof InTheWay)) await requireSomeRoom(folder);
    throw error;
  }
}

/**
 * Call with the tree locked. Resolves to whether the change counts. Throws `InTheWay` if the tree is
 * no longer as `trees` says. `isDiskFull` tells a lack of room from other errors.
 */
export async function land(
  { raw, root, shadow: { gitDirectory } }: Pick<Repository, 'raw' | 'root' | 'shadow'>,
  settling: Settling,
  { trees, holder, signal, record }: Landing,
): Promise<boolean> {
  const { folder } = settling;
  const write = async (): Promise<boolean> => {
    const { steps, base } = await stage(raw, trees, folder);
    const journal: Journal = {
      ...holder,
      root,
      gitDirectory,
      folder,
      steps,
      receipt: randomUUID(),
    };
    await writeChange(journal, signal);
    await record(journal.receipt, base);
    return settling.isRecorded(journal);
  };
  requireWritable(gitDirectory);
  return write().finally(() => settle(settling, gitDirectory));
}
