/** A child that writes `$PWD` into a file means the project, and its checkout will soon be gone. */

import { git } from '../../git/run.ts';
import { storeBlob } from '../../git/texts.ts';
import {
  ABSENT,
  differences,
  type IndexEntry,
  pathsFrom,
  withEntries,
  withoutHistory,
} from '../../git/trees.ts';
import { toRaw } from '../../system/entries.ts';
import { relocate } from '../../system/relocate.ts';
import type { Checkout } from '../checkout.ts';

const MOST_READ_MB = 512;

/** The second tree, with the user's path wherever its change to a text file has added the checkout's. */
export async function withUsersPath(
  { root, repository: { raw, root: usersRoot } }: Checkout,
  [base, tip]: readonly [string, string],
): Promise<string> {
  const search = ['diff-tree', '-r', '-z', '--name-only', `-S${root}`, base, tip];
  const found = new Set(base === tip ? [] : await pathsFrom(search, raw));
  if (found.size === 0) return tip;
  const entries: IndexEntry[] = [];
  for (const { path, after } of await differences(raw, base, tip)) {
    if (!found.has(path) || after.mode === ABSENT) continue;
    const bytes = await git(['cat-file', 'blob', after.id], { ...raw, mostOutputMb: MOST_READ_MB });
    if (bytes.includes(0)) continue;
    const text = relocate(bytes.toString('latin1'), toRaw(root), toRaw(usersRoot));
    const input = Buffer.from(text, 'latin1');
    const id = await storeBlob(withoutHistory(raw), input);
    entries.push({ path, id, mode: after.mode });
  }
  return withEntries(raw, tip, entries);
}
