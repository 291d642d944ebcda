/** Works out the steps that bring a change into the user's tree, and stages its files. */

import { chmodSync, type Stats } from 'node:fs';
import { folded } from '../../core/scope.ts';
import { Removals } from '../../git/letter-case.ts';
import { type GitOptions, git } from '../../git/run.ts';
import {
  ABSENT,
  asAfter,
  type Difference,
  differences,
  setInIndex,
  withScratchIndex,
} from '../../git/trees.ts';
import {
  blobId,
  fileAt,
  isRealFolder,
  parentOf,
  type Raw,
  readable,
  signatureOf,
  under,
} from '../../system/entries.ts';
import { withExecutable } from '../../system/modes.ts';
import { pace } from '../../system/pace.ts';
import { andAbove } from './flush.ts';
import type { Source, Step } from './journal.ts';

/** The user's file is not as the snapshot has it: it has just changed, or git ignores it. */
export class InTheWay extends Error {
  readonly path: string;

  constructor(path: Raw) {
    super(`${readable(path)} is in the way.`);
    this.path = readable(path);
  }
}

/** SQLite would apply the log of the file that was there to its replacement, and corrupt it. */
function requireClosed(root: string, path: Raw): void {
  const log = ['-wal', '-journal'].find((suffix) => fileAt(root, path + suffix)?.size);
  if (!log && !fileAt(root, `${path}-shm`)) return;
  const name = readable(path);
  throw new Error(
    `${name} is a database that is open, or was not closed. Its program must be stopped, or it must be opened and closed once.`,
  );
}

/** An edited file keeps the permissions that the user gave it, apart from a change to "executable". */
function keepMode(staged: Buffer, present: Stats, { before, after }: Difference): void {
  if (!present.isFile() || !after.mode.startsWith('100')) return;
  const mode = present.mode & 0o777;
  chmodSync(
    staged,
    before.mode === after.mode ? mode : withExecutable(mode, after.mode === '100755'),
  );
}

/**
 * Emptied folders stay until the change counts, since making one again needs room. But a folder
 * must give way at once to a file of its name, or to a folder whose name differs only in case.
 */
function withFolders(root: string, steps: readonly Step[]): Step[] {
  const keyOf = (path: Raw): string => folded(readable(path));
  const written = steps.filter(({ removes }) => !removes).map(({ path }) => path);
  const needed = new Set(written.map(parentOf).flatMap(andAbove));
  const taken = new Set([...written, ...needed].map(keyOf));
  const givingWay = new Set(
    steps
      .flatMap(({ path }) => andAbove(parentOf(path)))
      .filter((folder) => !needed.has(folder) && taken.has(keyOf(folder)))
      .map(keyOf),
  );
  const givesWay = (path: Raw): boolean =>
    andAbove(path).some((each) => givingWay.has(keyOf(each)));
  const lasting = new Map<Raw, Raw>();
  const lastingAt = (folder: Raw): Raw => {
    const known =
      lasting.get(folder) ??
      (isRealFolder(root, folder) && !givesWay(folder) ? folder : lastingAt(parentOf(folder)));
    lasting.set(folder, known);
    return known;
  };
  return steps.map((step) => ({ ...step, within: lastingAt(parentOf(step.path)) }));
}

/**
 * Removals come first, to make room for what replaces them.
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
    if (present) requireClosed(root, path);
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
    steps.push({ path, removes: isRemoval(difference), replaces: signatureOf(present) });
  }
  return { steps: withFolders(root, steps), found };
}

export async function isSameFile(first: Source, second: Source): Promise<boolean> {
  const [one, other] = [fileAt(first.root, first.path), fileAt(second.root, second.path)];
  if (!one || !other || one.size !== other.size || one.mode !== other.mode) return false;
  return (
    (await blobId(first.root, first.path, one)) === (await blobId(second.root, second.path, other))
  );
}
