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
import { type Ignored, listWithin } from '../../git/snapshots/ignored.ts';
import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { changesNames, trackNames } from '../../git/tracking.ts';
import {
  ABSENT,
  copyIndex,
  type Difference,
  differences,
  folderAt,
  withHistory,
} from '../../git/trees.ts';
import {
  entryAt,
  fileAt,
  makeFolder,
  namesIn,
  parentOf,
  type Raw,
  readable,
  removeAll,
  toRaw,
  under,
} from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import type { Checkout } from '../checkout.ts';
import { CACHE_FOLDER } from '../git-directory.ts';
import { fileIn } from '../home.ts';
import { PROBES_FOLDER, PYTHON_FOLDER } from '../python.ts';
import { hide, linkAll } from './overlay.ts';

/** These folders of the checkout's `.git` are mounted in the user's. */
export const SHOWN_IN_GIT = [PROBES_FOLDER, PYTHON_FOLDER, CACHE_FOLDER];

/** What the folder is to show in place of the user's files. */
export interface Layer {
  /** The tree that the checkout holds. */
  readonly tree: string;
  /** An install or `setup` has made files for that tree. */
  readonly isPrepared: boolean;
  readonly user: Ignored;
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

/** Hides what the checkout lacks of these paths, and with it each folder that it lacks. */
async function hideGone(
  { root, home }: Checkout,
  written: string,
  paths: Iterable<Raw>,
): Promise<void> {
  const gone = new Set<Raw>();
  for (const path of paths) {
    await pace();
    if (fileAt(root, path)) continue;
    const outermost = wayTo(path).find((step) => !entryAt(root, step)?.isDirectory());
    if (outermost && !entryAt(root, outermost) && makeWayTo(root, written, outermost))
      gone.add(outermost);
  }
  await hide(written, [...gone], fileIn(home, 'whiteout'));
}

/** A folder that is lent holds only what differs from the user's, removals included. */
async function layPrepared(checkout: Checkout, written: string, user: Ignored): Promise<void> {
  const { root, loans } = checkout;
  const { files, tops } = await checkout.leftBehind();
  const lent = loans.paths.map(toRaw);
  const changed = new Set([...files, ...lent].flatMap(wayTo));
  for (const top of tops.map((each) => each.replace(/\/$/, '')))
    if (changed.has(top) && !entryAt(written, top) && makeWayTo(root, written, top))
      await linkAll(join(root, readable(top)), join(written, readable(top)));
  const copied = await listWithin(user.root, user.tops, (folder) => lent.includes(folder));
  await hideGone(checkout, written, copied.keys());
}

/** In a copy of the user's index, which has no paths within a submodule. */
async function layNames(
  { root, repository }: Checkout,
  written: string,
  changed: readonly Difference[],
): Promise<void> {
  const { raw, shadow } = repository;
  const index = join(written, '.git', 'index');
  const own = changed.filter(
    (each) =>
      changesNames(each) &&
      !wayTo(each.path).some((step) => entryAt(repository.root, `${step}/.git`)),
  );
  // An index that is split has its other half where the private repository does not look.
  const isSplit = namesIn(shadow.gitDirectory, '').some((name) => name.startsWith('sharedindex.'));
  if (own.length === 0 || isSplit) return;
  makeFolder(written, '.git');
  await copyIndex(join(shadow.gitDirectory, 'index'), index);
  await trackNames(own, folderAt(withHistory(raw, shadow), root, index));
}

/** Leaves the folder as a landing would: each file that differs is new, and an emptied folder is gone. */
async function layTree(checkout: Checkout, written: string, tree: string): Promise<void> {
  const { root, repository } = checkout;
  const changed = await differences(repository.raw, await repository.usersTree(), tree);
  for (const { path, after } of changed) {
    await pace();
    const entry = after.mode !== ABSENT && fileAt(root, path);
    if (!entry || !makeWayTo(root, written, path)) continue;
    await removeAll(written, path);
    const [from, to] = [under(root, path), under(written, path)];
    if (entry.isFile()) copyFileSync(from, to);
    else symlinkSync(readlinkSync(from, 'buffer'), to);
  }
  await hideGone(
    checkout,
    written,
    changed.map(({ path }) => path),
  );
  await layNames(checkout, written, changed);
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
  if (!SHOWN_IN_GIT.every((name) => makeFolder(root, `.git/${name}`)))
    throw new Error("a command has replaced a folder in the checkout's .git");
  standInForGit(checkout, written);
  if (!layer || !isFirstCommand) return written;
  if (layer.isPrepared) await layPrepared(checkout, written, layer.user);
  await layTree(checkout, written, layer.tree);
  return written;
}
