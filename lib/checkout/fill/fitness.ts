/** Whether a copy of the project can stand in for it. */

import { namesakesIn } from '../../git/letter-case.ts';
import { type GitOptions, gitText } from '../../git/run.ts';
import { onDisk } from '../../git/snapshots/ignored.ts';
import { LINK, pathsFrom, pathsInTree } from '../../git/trees.ts';
import { type Raw, readable } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';

const MOST_CHECKOUT_GB = 10;

const GB = 2 ** 30;

/** The repository cannot have checkouts. The message says why. */
export class NoCheckout extends Error {}

export function requireCopiable(bytes: number): void {
  if (bytes <= MOST_CHECKOUT_GB * GB) return;
  throw new NoCheckout(
    `a copy of the project would take ${(bytes / GB).toFixed(1)} GB, over the limit of ${MOST_CHECKOUT_GB} GB (move large ignored data out of it, and leave a link)`,
  );
}

/** For a disk that ignores case. There one file would overwrite the other, and pass for an edit of it. */
export async function requireDistinctNames(raw: GitOptions, tree: string): Promise<void> {
  const pair = namesakesIn(await pathsInTree(raw, tree));
  if (pair)
    throw new NoCheckout(
      `${pair.map(readable).join(' and ')} would be one file in a copy of the project, whose disk ignores letter case (rename one)`,
    );
}

/** The size of a tree's files, and their paths, with those of its links apart. */
export async function surveyOf(
  raw: GitOptions,
  tree: string,
): Promise<{ bytes: number; files: Raw[]; links: Raw[] }> {
  const [files, links]: [Raw[], Raw[]] = [[], []];
  let bytes = 0;
  for (const line of await pathsFrom(['ls-tree', '-r', '-z', '--long', tree], raw)) {
    await pace();
    const tab = line.indexOf('\t');
    bytes += onDisk(Number(line.slice(line.lastIndexOf(' ', tab), tab)) || 0);
    (line.startsWith(LINK) ? links : files).push(line.slice(tab + 1));
  }
  return { bytes, files, links };
}

/** What these entries of a tree take on disk. */
export async function bytesOf(
  raw: GitOptions,
  entries: readonly { id: string }[],
): Promise<number> {
  const input = Buffer.from(entries.map(({ id }) => `${id}\n`).join(''));
  const sizes = await gitText(['cat-file', '--batch-check=%(objectsize)'], { ...raw, input });
  return sizes.split('\n').reduce((sum, size) => sum + onDisk(Number(size) || 0), 0);
}
