/** Takes back the steps of a landing that does not count, and keeps what the user has done since. */

import { renameSync, rmdirSync, unlinkSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from '../../git/run.ts';
import {
  fileAt,
  isRealFolder,
  makeFolder,
  namesIn,
  parentOf,
  removeAll,
  signatureAt,
  under,
} from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { copyEntry } from '../../system/relocate.ts';
import { andAbove, flush } from './flush.ts';
import {
  backupOf,
  draftOf,
  flushFolders,
  type Journal,
  type Source,
  type Step,
  stagedOf,
  stepsBegun,
} from './journal.ts';
import { lateCopyOf, linkOf } from './originals.ts';
import { isSameFile } from './steps.ts';

export interface TakingBack {
  /** A folder for merges. The journal is only read, since it may be another home's. */
  readonly scratch: string;
  /** Called for a file that stays as it is: the user's later edit cannot be told from the change. */
  readonly onLeft: (step: Step, index: number) => Promise<void>;
}

/** `ours` with what happened between `base` and `theirs`. Without `--union`, nothing if the two overlap. */
async function merged(
  scratch: string,
  sides: Record<'ours' | 'base' | 'theirs', Source>,
  ...options: '--union'[]
): Promise<Source | undefined> {
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  for (const [name, { root, path }] of Object.entries(sides)) {
    const entry = fileAt(root, path);
    if (!entry?.isFile()) return undefined;
    await rm(join(scratch, name), { force: true });
    await copyEntry({ from: root, to: scratch }, path, entry, name);
  }
  const args = ['merge-file', '--stdout', ...options, 'ours', 'base', 'theirs'];
  // Git fails over a conflict and over a binary file alike. The caller warns of either.
  const text = await git(args, { cwd: scratch }).catch(() => undefined);
  if (!text) return undefined;
  // Written over the copy, which has the file's mode. The next merge may take it as one of its sides.
  await writeFile(join(scratch, 'ours'), text);
  await rename(join(scratch, 'ours'), join(scratch, 'merged'));
  return { root: scratch, path: 'merged' };
}

/** What the step replaced, with any late writes. */
export const originalOf = (journal: Journal, index: number): Source =>
  [linkOf(journal, index), lateCopyOf(journal, index)].find(({ root, path }) =>
    fileAt(root, path),
  ) ?? backupOf(journal, index);

/** Returns whether the file is free of the change now. The step need not have been carried out. */
async function takeBackStep(
  journal: Journal,
  step: Step,
  index: number,
  scratch: string,
): Promise<boolean> {
  const { root } = journal;
  const { path, removes, replaces } = step;
  const [present, landed] = [{ root, path }, stagedOf(journal, step)];
  const [backup, original] = [backupOf(journal, index), originalOf(journal, index)];
  const isLinked = original.root !== journal.folder;
  const entry = fileAt(root, path);
  const signature = entry && signatureAt(root, path);
  const isUnchanged = (): boolean => signatureAt(root, path) === signature;

  const putBack = async (source: Source): Promise<boolean> => {
    const copied = fileAt(source.root, source.path);
    if (!copied || !makeFolder(root, parentOf(path))) return false;
    let ready = source;
    if (source !== original || !isLinked) {
      ready = { root, path: draftOf(journal, step, index) };
      await copyEntry({ from: source.root, to: root }, source.path, copied, ready.path);
      await flush(root, [ready.path]);
    }
    if (!isUnchanged()) return false;
    renameSync(under(ready.root, ready.path), under(root, path));
    // A second run must not merge the late writes in again.
    if (isLinked) await removeAll(original.root, original.path);
    return true;
  };

  if (!entry) {
    // The user has deleted it since, or a new file never arrived.
    return removes ? putBack(original) : true;
  }
  const held = fileAt(original.root, original.path);
  const wasNeverReplaced =
    signature === replaces || (held?.ino === entry.ino && held.dev === entry.dev);
  if (replaces && (wasNeverReplaced || (await isSameFile(present, original)))) return true;
  if (removes) return false;
  const isAsLanded = await isSameFile(present, landed);
  if (!replaces) {
    if (!isAsLanded || !isUnchanged()) return false;
    unlinkSync(under(root, path));
    return true;
  }
  if (isAsLanded) return putBack(original);
  let source = await merged(scratch, { ours: present, base: landed, theirs: backup });
  // Both sides are the user's own edits, as when two lines were appended to a log. Neither may be lost.
  if (source && !(await isSameFile(original, backup)))
    source = await merged(scratch, { ours: original, base: backup, theirs: source }, '--union');
  return source !== undefined && putBack(source);
}

async function removeDrafts(journal: Journal): Promise<void> {
  for (const [index, step] of journal.steps.entries()) {
    await pace();
    const draft = draftOf(journal, step, index);
    if (fileAt(journal.root, draft)) await removeAll(journal.root, draft);
  }
}

function removeNewFolders(root: string, { path, replaces, within = '' }: Step): void {
  if (replaces) return;
  for (const folder of andAbove(parentOf(path)).filter((each) => each.length > within.length))
    if (isRealFolder(root, folder) && namesIn(root, folder).length === 0)
      rmdirSync(under(root, folder));
}

/** Can itself be cut off and run again. */
export async function takeBack(journal: Journal, { scratch, onLeft }: TakingBack): Promise<void> {
  const { root, steps } = journal;
  const begun = stepsBegun(journal);
  await removeDrafts(journal);
  const next = steps[begun];
  // The step after them may have got as far as its folders.
  if (next) removeNewFolders(root, next);
  const failures: unknown[] = [];
  for (const [index, step] of [...steps.slice(0, begun).entries()].reverse()) {
    await pace();
    try {
      if (!(await takeBackStep(journal, step, index, scratch))) await onLeft(step, index);
      removeNewFolders(root, step);
    } catch (error) {
      // The other files go back all the same, which may also make room for this one.
      failures.push(error);
    }
  }
  await removeDrafts(journal);
  await flushFolders(journal);
  if (failures.length > 0) throw failures[0];
}
