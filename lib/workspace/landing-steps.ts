/** Works out the steps that bring a change into the user's tree, and stages its files. */

import { createHash } from 'node:crypto';
import { chmodSync, createReadStream, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { z } from 'zod';
import type { Raw } from './entries.ts';
import {
  entryAt,
  fileAt,
  isRealFolder,
  makeFolder,
  parentOf,
  readable,
  SMALL_BYTES,
  stampOf,
  under,
} from './entries.ts';
import type { GitOptions } from './git.ts';
import { git } from './git.ts';
import { dependencyFolderOf } from './ignored.ts';
import type { Source } from './landing-journal.ts';
import { Removals } from './letter-case.ts';
import type { IgnoredChange } from './mirror.ts';
import { pace } from './pace.ts';
import { copyEntry } from './relocate.ts';
import type { Difference } from './trees.ts';
import { ABSENT, asAfter, differences, setInIndex, withScratchIndex } from './trees.ts';

export const stepSchema = z.object({
  path: z.string(),
  removes: z.boolean(),
  /** The stamp of what the step replaces. Without it, nothing may be there. */
  replaces: z.string().optional(),
  isIgnored: z.boolean().optional(),
  /** Neither git nor a package manager has another copy of what it replaces. */
  isPrecious: z.boolean().optional(),
});
export type Step = z.infer<typeof stepSchema>;

/** The user's file is not as the snapshot has it: it has just changed, or git ignores it. */
export class InTheWay extends Error {
  readonly path: string;

  constructor(path: Raw) {
    super(`${readable(path)} is in the way.`);
    this.path = readable(path);
  }
}

/** The id that git would give the file's bytes, or the link's target. */
async function blobId(root: string, path: Raw, entry: Stats, idLength = 40): Promise<string> {
  const hash = createHash(idLength === 40 ? 'sha1' : 'sha256');
  const target = under(root, path);
  if (entry.isSymbolicLink() || entry.size <= SMALL_BYTES) {
    const bytes = entry.isSymbolicLink() ? readlinkSync(target, 'buffer') : readFileSync(target);
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  }
  hash.update(`blob ${entry.size}\0`);
  for await (const chunk of createReadStream(target)) hash.update(chunk);
  return hash.digest('hex');
}

/** An edited file keeps the permissions that the user gave it, apart from a change to "executable". */
function keepMode(staged: Buffer, present: Stats, { before, after }: Difference): void {
  if (!present.isFile() || !after.mode.startsWith('100')) return;
  const mode = present.mode & 0o777;
  const executable = after.mode === '100755' ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  chmodSync(staged, before.mode === after.mode ? mode : executable);
}

/**
 * Steps for the files that git sees. Removals come first, to make room for what replaces them.
 * `found` are new files that the user has already, as when a change stops git from ignoring them.
 */
export async function stepsBetween(
  raw: GitOptions,
  [before, after]: readonly [string, string],
  staging: string,
): Promise<{ steps: Step[]; found: Difference[] }> {
  const root = raw.cwd;
  const all = await differences(raw, before, after);
  const isRemoval = (each: Difference): boolean => each.after.mode === ABSENT;
  const written = all.filter((each) => !isRemoval(each));
  if (written.length > 0) {
    await withScratchIndex(raw, async (options) => {
      await setInIndex(written.map(asAfter), options);
      await git(['checkout-index', '--all', `--prefix=${staging}/`], options);
    });
  }
  const steps: Step[] = [];
  const found: Difference[] = [];
  const removals = new Removals(root);
  for (const difference of [...all.filter(isRemoval), ...written]) {
    await pace();
    const { path } = difference;
    const present = fileAt(root, path);
    const id = present && (await blobId(root, path, present, difference.after.id.length));
    if (difference.before.mode === ABSENT) {
      // Where names ignore case, a file that is renamed only in case is found under both.
      const isThereAlready = present && id === difference.after.id && !removals.include(path);
      if (isThereAlready) found.push(difference);
      else steps.push({ path, removes: false });
      continue;
    }
    if (!present || id !== difference.before.id) throw new InTheWay(path);
    if (isRemoval(difference)) removals.add(path);
    else keepMode(under(staging, path), present, difference);
    steps.push({ path, removes: isRemoval(difference), replaces: stampOf(present) });
  }
  return { steps, found };
}

export interface KnownStamps {
  /** Of the files that earlier landings wrote. */
  readonly landed: ReadonlyMap<Raw, string>;
  /** Of the files that were put back: the stamp since then, followed by those from before. */
  readonly restored: ReadonlyMap<Raw, readonly string[]>;
}

/**
 * Steps for what the task installed or built. An ignored file that the user has changed meanwhile
 * stays theirs, and is listed as `kept`.
 */
export async function stepsForIgnored(
  root: string,
  change: IgnoredChange,
  { staging, landed, restored }: { staging: string } & KnownStamps,
): Promise<{ steps: Step[]; kept: string[] }> {
  const steps: Step[] = [];
  const kept: string[] = [];
  const folders = new Set<Raw>();
  const isUntouched = (path: Raw, stamp: string): boolean => {
    const earlier = restored.get(path);
    return (earlier?.[0] === stamp ? earlier : [stamp]).some(
      (each) =>
        each === change.sourceOf(path) || (each === landed.get(path) && !change.loose.has(path)),
    );
  };
  const removed = new Set<Raw>();
  const removals = new Removals(root);
  for (const path of change.deleted) {
    await pace();
    const present = fileAt(root, path);
    if (!present || !isUntouched(path, stampOf(present))) continue;
    steps.push({ path, removes: true, replaces: stampOf(present), isIgnored: true });
    removed.add(path);
    removals.add(path);
  }
  const canHold = (folder: Raw): boolean =>
    folder === '' ||
    removed.has(folder) ||
    (entryAt(root, folder)?.isDirectory() !== false && canHold(parentOf(folder)));
  for (const path of change.written.keys()) {
    await pace();
    const entry = fileAt(change.root, path);
    if (!entry || !makeFolder(staging, parentOf(path), folders) || entryAt(staging, path)) continue;
    await copyEntry({ from: change.root, to: staging, relocatesTo: root }, path, entry);
    if (removals.include(path)) {
      steps.push({ path, removes: false, isIgnored: true });
      continue;
    }
    const present = fileAt(root, path);
    if (present && (await isSameFile({ root, path }, { root: staging, path }))) continue;
    const isBlocked =
      !canHold(parentOf(path)) ||
      (isRealFolder(root, parentOf(path)) && !present && entryAt(root, path));
    if (isBlocked || (present && !isUntouched(path, stampOf(present)))) kept.push(readable(path));
    else {
      const replaces = present && stampOf(present);
      const isPrecious = present && !dependencyFolderOf(path) && replaces !== landed.get(path);
      steps.push({ path, removes: false, replaces, isIgnored: true, isPrecious });
    }
  }
  return { steps, kept };
}

export async function isSameFile(first: Source, second: Source): Promise<boolean> {
  const [one, other] = [fileAt(first.root, first.path), fileAt(second.root, second.path)];
  if (!one || !other || one.size !== other.size || one.mode !== other.mode) return false;
  return (
    (await blobId(first.root, first.path, one)) === (await blobId(second.root, second.path, other))
  );
}
