/** Takes back the steps of a landing that does not count, and keeps what the user has done since. */

import { unlinkSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  fileAt,
  isRealFolder,
  parentOf,
  removeAll,
  removeEmptyFolders,
  stampAt,
  under,
} from './entries.ts';
import { git } from './git.ts';
import type { Source } from './landing-journal.ts';
import { draftOf, FILES, forgetStepsFrom, place, stepsBegun } from './landing-journal.ts';
import type { Step } from './landing-steps.ts';
import { isSameFile } from './landing-steps.ts';
import { lateName } from './late-writes.ts';
import { pace } from './pace.ts';
import { copyEntry } from './relocate.ts';

/** `ours` with what happened between `base` and `theirs`. Without `--union`, nothing if the two overlap. */
async function merged(
  journal: string,
  sides: Record<'ours' | 'base' | 'theirs', Source>,
  ...options: '--union'[]
): Promise<Source | undefined> {
  for (const [name, { root, path }] of Object.entries(sides)) {
    const entry = fileAt(root, path);
    if (!entry?.isFile()) return undefined;
    await rm(join(journal, name), { force: true });
    await copyEntry({ from: root, to: journal }, path, entry, name);
  }
  const args = ['merge-file', '--stdout', ...options, 'ours', 'base', 'theirs'];
  // Git fails over a conflict and over a binary file alike. The caller warns of either.
  const text = await git(args, { cwd: journal }).catch(() => undefined);
  if (!text) return undefined;
  await writeFile(join(journal, 'ours'), text);
  await rename(join(journal, 'ours'), join(journal, 'merged'));
  return { root: journal, path: 'merged' };
}

/** Returns whether the file is free of the change now. */
async function takeBackStep(
  journal: string,
  root: string,
  { path, removes, replaces }: Step,
  index: number,
): Promise<boolean> {
  const present = { root, path };
  const landed = { root: join(journal, FILES.staged), path };
  const original = { root: join(journal, FILES.replaced), path: String(index) };
  const stamp = stampAt(root, path);
  const isUnchanged = (): boolean => stampAt(root, path) === stamp;
  const late = { ...original, path: lateName(index) };
  const lateEntry = fileAt(late.root, late.path);
  const wasNeverReplaced =
    stamp === replaces || (lateEntry && lateEntry.ino === fileAt(root, path)?.ino);
  const hasLateWrites = lateEntry !== undefined && !(await isSameFile(late, original));
  const latest = hasLateWrites ? late : original;
  if (replaces && (wasNeverReplaced || (await isSameFile(present, latest)))) return true;
  if (removes) return !stamp && place(root, path, latest, isUnchanged);
  // The user has deleted it since, or a new file never arrived.
  if (!stamp) return true;
  const isAsLanded = await isSameFile(present, landed);
  if (replaces) {
    let source = isAsLanded
      ? latest
      : await merged(journal, { ours: present, base: landed, theirs: original });
    // Both sides are the user's own edits, as when two lines were appended to a log. Neither may be lost.
    if (source && hasLateWrites && !isAsLanded)
      source = await merged(journal, { ours: late, base: original, theirs: source }, '--union');
    return source !== undefined && place(root, path, source, isUnchanged);
  }
  if (!isAsLanded || !isUnchanged()) return false;
  unlinkSync(under(root, path));
  return true;
}

async function tidyAfter(root: string, { path, replaces }: Step): Promise<void> {
  let folder = parentOf(path);
  if (isRealFolder(root, folder)) await removeAll(root, draftOf(path));
  while (!isRealFolder(root, folder)) folder = parentOf(folder);
  if (!replaces) removeEmptyFolders(root, folder);
}

/**
 * Can itself be cut off and run again. `onLeft` is called for a file that stays as it is, because the
 * user's later edit cannot be told apart from the change.
 */
export async function takeBack(
  journal: string,
  root: string,
  steps: readonly Step[],
  onLeft: (index: number, step: Step) => Promise<void>,
): Promise<void> {
  const begun = stepsBegun(journal);
  const next = steps[begun];
  // The step after them may have got as far as its folders and its draft.
  if (next) await tidyAfter(root, next);
  for (const [index, step] of [...steps.slice(0, begun).entries()].reverse()) {
    await pace();
    if (!(await takeBackStep(journal, root, step, index))) await onLeft(index, step);
    await tidyAfter(root, step);
    forgetStepsFrom(journal, index);
  }
}
