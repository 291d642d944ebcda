/** Lends a checkout the user's whole folder, for a run that is to see that in its place. */

import {
  chmodSync,
  copyFileSync,
  existsSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { ABSENT, differences } from '../../git/trees.ts';
import {
  entryAt,
  fileAt,
  makeFolder,
  namesIn,
  parentOf,
  type Raw,
  readable,
  removeAll,
  under,
} from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import type { Checkout } from '../checkout.ts';
import { CACHE_FOLDER } from '../git-directory.ts';
import { fileIn } from '../home.ts';
import { PYTHON_FOLDER } from '../python.ts';
import { hide, linkAll } from './overlay.ts';

/** What the folder is to show in place of the user's files. */
export interface Layer {
  /** The tree that the checkout holds. */
  readonly tree: string;
  /** An install or `setup` has made files for that tree. */
  readonly isPrepared: boolean;
}

/** Probes are mounted in `.git`. Where that is a file, as in a worktree, a folder must stand for it. */
function standInForGit({ repository: { root, shadow } }: Checkout, written: string): void {
  if (entryAt(root, '.git')?.isDirectory() || entryAt(written, '.git')) return;
  makeFolder(written, '.git');
  const [from, to] = [shadow.gitDirectory, join(written, '.git')];
  for (const name of namesIn(from, ''))
    if (entryAt(from, name)?.isFile()) copyFileSync(under(from, name), under(to, name));
  writeFileSync(join(to, 'commondir'), shadow.commonDirectory);
}

/** From the outermost folder down to the path itself. */
const wayTo = (path: Raw): Raw[] =>
  foldersAbove(`${path}/`)
    .flatMap((step) => step.slice(0, -1) || [])
    .reverse();

/** An overlay shows a folder with the mode that it has in the upper layer. */
function makeWayTo(root: string, written: string, path: Raw): boolean {
  if (!makeFolder(written, parentOf(path))) return false;
  for (const folder of wayTo(path).slice(0, -1))
    chmodSync(under(written, folder), entryAt(root, folder)?.mode ?? 0o755);
  return true;
}

async function layPrepared(checkout: Checkout, written: string): Promise<void> {
  const { files, tops } = await checkout.leftBehind();
  for (const top of tops.map((each) => each.replace(/\/$/, ''))) {
    await pace();
    const isWritten = files.some((path) => path === top || path.startsWith(`${top}/`));
    if (isWritten && !entryAt(written, top) && makeWayTo(checkout.root, written, top))
      await linkAll(join(checkout.root, readable(top)), join(written, readable(top)));
  }
}

/** Leaves the folder as a landing would: each file that differs is new, and an emptied folder is gone. */
async function layTree(
  { root, home, repository }: Checkout,
  written: string,
  tree: string,
): Promise<void> {
  const gone = new Set<Raw>();
  for (const { path, after } of await differences(
    repository.raw,
    await repository.usersTree(),
    tree,
  )) {
    await pace();
    if (after.mode === ABSENT) {
      const outermost = wayTo(path).find((step) => !entryAt(root, step)?.isDirectory());
      if (outermost && !entryAt(root, outermost) && makeWayTo(root, written, outermost))
        gone.add(outermost);
      continue;
    }
    const entry = fileAt(root, path);
    if (!entry || !makeWayTo(root, written, path)) continue;
    await removeAll(written, path);
    const [from, to] = [under(root, path), under(written, path)];
    if (entry.isFile()) copyFileSync(from, to);
    else symlinkSync(readlinkSync(from, 'buffer'), to);
  }
  await hide(written, [...gone], fileIn(home, 'whiteout'));
}

/** Resolves to the folder that takes the writes, unless no overlay can be had. */
export async function lendOwnFolder(
  checkout: Checkout,
  layer?: Layer,
): Promise<string | undefined> {
  const { root, loans, repository } = checkout;
  const loan = { source: repository.root, isAside: true } as const;
  const written = loans.folderOf(loan, 'upper');
  const isFirstCommand = !existsSync(written);
  // What makes a project need copies is no reason against this one.
  loans.isOpen = true;
  if (!(await loans.add(loan))) return undefined;
  // They are mounted, and a mount follows links.
  if (![PYTHON_FOLDER, CACHE_FOLDER].every((name) => makeFolder(root, `.git/${name}`)))
    throw new Error("a command has replaced a folder in the checkout's .git");
  standInForGit(checkout, written);
  if (!layer || !isFirstCommand) return written;
  if (layer.isPrepared) await layPrepared(checkout, written);
  await layTree(checkout, written, layer.tree);
  return written;
}
