/** Takes back the steps of a landing that does not count, and keeps what the user has done since. */

import { unlinkSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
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
import { fileAt, isSameFile } from './landing-steps.ts';
import { pace } from './pace.ts';
import { copyEntry } from './relocate.ts';

/** The user's file with their later edits and without the change, unless the two overlap. */
async function withoutChange(
  journal: string,
  sides: Record<'edited' | 'landed' | 'original', Source>,
): Promise<Source | undefined> {
  for (const [name, { root, path }] of Object.entries(sides)) {
    const entry = fileAt(root, path);
    if (!entry?.isFile()) return undefined;
    await rm(join(journal, name), { force: true });
    await copyEntry({ from: root, to: journal }, path, entry, name);
  }
  const args = ['merge-file', '--stdout', 'edited', 'landed', 'original'];
  // Git fails over a conflict and over a binary file alike. The caller warns of either.
  const merged = await git(args, { cwd: journal }).catch(() => undefined);
  if (!merged) return undefined;
  await writeFile(join(journal, 'edited'), merged);
  return { root: journal, path: 'edited' };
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
  if (replaces && (stamp === replaces || (await isSameFile(present, original)))) return true;
  if (removes) return !stamp && place(root, path, original, isUnchanged);
  // The user has deleted it since, or a new file never arrived.
  if (!stamp) return true;
  const isAsLanded = await isSameFile(present, landed);
  if (replaces) {
    const source = isAsLanded
      ? original
      : await withoutChange(journal, { edited: present, landed, original });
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
