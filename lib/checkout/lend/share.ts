/** Divides the user's ignored files into those that a checkout gets copies of, and those that it is lent. */

import { join } from 'node:path';
import { inScope } from '../../core/scope.ts';
import {
  dependencyFolderOf,
  type Ignored,
  listWithin,
  onDisk,
} from '../../git/snapshots/ignored.ts';
import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { type Raw, readable, toRaw } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { isUsualOutput } from '../change/built.ts';
import type { Share } from '../fill/mirror.ts';
import type { Loans } from './loans.ts';

/** What a checkout may be lent. Files that are to be removed or replaced in it must be copies. */
export type Lending = 'anything' | 'packages' | 'nothing';

/** Smaller files are copied even in a lent folder: they may hold the project's path, which must change. */
const LEAST_FILE_BYTES = 64 * 2 ** 10;
const LEAST_FOLDER_BYTES = 64 * 2 ** 20;
const PACKAGE_CACHES = ['.cache', '.vite', '.vite-temp'];
/** An open database's small files must match its large one, and a build's large files hold the project's path too. */
const MARKS_A_WHOLE =
  /-(wal|journal)$|\/(postmaster\.pid|CMakeCache\.txt|build\.ninja|config\.status)$/;

const sizeIn = (signature: string): number => Number.parseInt(signature, 10) || 0;

/** The large files of each ignored folder that is worth lending. A build would remove its own folder. */
async function largeFiles({ signatures, tops }: Ignored): Promise<Map<Raw, Raw[]>> {
  const folders = new Set(tops.filter((top) => top.endsWith('/') && !isUsualOutput(top)));
  const found = new Map<Raw, { files: Raw[]; bytes: number }>();
  for (const [path, signature] of signatures) {
    await pace();
    const isWhole = MARKS_A_WHOLE.test(path);
    if (!isWhole && sizeIn(signature) <= LEAST_FILE_BYTES) continue;
    const top = foldersAbove(path).findLast((folder) => folders.has(folder));
    if (!top) continue;
    const own = found.get(top) ?? { files: [], bytes: 0 };
    own.files.push(path);
    own.bytes += isWhole ? -Infinity : sizeIn(signature);
    found.set(top, own);
  }
  const worthy = found.entries().filter(([, { bytes }]) => bytes >= LEAST_FOLDER_BYTES);
  return new Map(worthy.map(([top, { files }]) => [top, files]));
}

/** `named` are the ignored paths in the task's `writes`. Those come with the tree, which may have deleted them. */
export async function shareOf(
  user: Ignored,
  named: readonly Raw[],
  loans: Loans,
  lending: Lending,
): Promise<Share> {
  loans.isOpen = lending !== 'nothing';
  const lend = async (folder: Raw, hidden?: readonly string[]): Promise<boolean> => {
    const raw = folder.slice(0, -1);
    const path = readable(raw);
    const isNamed = inScope(named, raw) || named.some((each) => each.startsWith(folder));
    if (isNamed || toRaw(path) !== raw) return false;
    return loans.add({ source: join(user.root, path), path }, hidden);
  };
  const signatures = new Map(user.signatures);
  const packages = Map.groupBy(user.packages.keys(), (path) => dependencyFolderOf(path) ?? '');
  for (const [folder, own] of packages) {
    if (await lend(folder, PACKAGE_CACHES)) continue;
    for (const [path, signature] of await listWithin(user.root, own))
      signatures.set(path, signature);
  }
  const lent = new Set<Raw>();
  for (const [top, files] of lending === 'anything' ? await largeFiles(user) : []) {
    const holdsPackages = packages.keys().some((folder) => folder.startsWith(top));
    if (!holdsPackages && (await lend(top))) for (const path of files) lent.add(path);
  }
  let bytes = 0;
  for (const [path, signature] of signatures) {
    await pace();
    if (inScope(named, path)) signatures.delete(path);
    else if (!lent.has(path)) bytes += onDisk(sizeIn(signature));
  }
  return { root: user.root, signatures, lent, bytes };
}
