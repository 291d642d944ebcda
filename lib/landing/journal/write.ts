/**
 * Carries out a landing's steps. All that takes room or time is done and flushed first, so that the
 * steps themselves are renames and unlinks.
 */

import { renameSync, type Stats, unlinkSync } from 'node:fs';
import {
  entryAt,
  fileAt,
  isRealFolder,
  makeFolder,
  parentOf,
  type Raw,
  removeEmptyFolders,
  signatureOf,
  under,
} from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { copyEntry } from '../../system/relocate.ts';
import { flush } from './flush.ts';
import {
  backupOf,
  beginStep,
  draftOf,
  flushFolders,
  forgetStepsFrom,
  type Journal,
  type Step,
  stagedOf,
  writeJournal,
} from './journal.ts';
import { addMarker, markExtent } from './markers.ts';
import { isUnwritten, Originals } from './originals.ts';
import { InTheWay } from './steps.ts';

function carryOut(journal: Journal, step: Step, index: number, was: Stats | undefined): void {
  const { root } = journal;
  const { path, removes, within } = step;
  const [folder, draft] = [parentOf(path), draftOf(journal, step, index)];
  // An empty folder gives way to a file of its name.
  if (!was && isRealFolder(root, path)) removeEmptyFolders(root, path);
  if (!removes && !(fileAt(root, draft) && makeFolder(root, folder))) throw new InTheWay(path);
  // Noted first, so that as little time as possible passes between the last look and the write.
  beginStep(journal);
  if (was ? !isUnwritten(fileAt(root, path), was) : entryAt(root, path)) {
    forgetStepsFrom(journal, index);
    throw new InTheWay(path);
  }
  if (removes) unlinkSync(under(root, path));
  else renameSync(under(root, draft), under(root, path));
  if (removes && folder !== within) removeEmptyFolders(root, folder);
}

export async function writeChange(journal: Journal, signal?: AbortSignal): Promise<void> {
  const { root, steps } = journal;
  const eachStep = async (work: (step: Step, index: number) => unknown): Promise<void> => {
    for (const [index, step] of steps.entries()) {
      await pace();
      signal?.throwIfAborted();
      await work(step, index);
    }
  };
  const replaced = new Map<number, Stats>();
  await eachStep(async ({ path, replaces }, index) => {
    if (!replaces) return;
    const was = fileAt(root, path);
    if (!was || signatureOf(was) !== replaces) throw new InTheWay(path);
    const backup = backupOf(journal, index);
    await copyEntry({ from: root, to: backup.root }, path, was, backup.path);
    replaced.set(index, was);
  });
  await writeJournal(journal);
  await addMarker(journal);
  await markExtent(journal, 'part');

  const originals = new Originals(journal);
  const drafts: Raw[] = [];
  let late: Raw | undefined;
  try {
    await eachStep(async (step, index) => {
      const was = replaced.get(index);
      if (was && !isUnwritten(fileAt(root, step.path), was)) throw new InTheWay(step.path);
      if (was) originals.hold(index, step.path, was);
      if (step.removes) return;
      const [staged, draft] = [stagedOf(journal, step), draftOf(journal, step, index)];
      const entry = entryAt(staged.root, staged.path);
      if (!entry || !isRealFolder(root, parentOf(draft))) throw new InTheWay(step.path);
      await copyEntry({ from: staged.root, to: root }, staged.path, entry, draft);
      drafts.push(draft);
    });
    await originals.flush();
    await flush(root, drafts);
    await eachStep((step, index) => carryOut(journal, step, index, replaced.get(index)));
    await flushFolders(journal);
    await markExtent(journal, 'whole');
  } finally {
    late = originals.close();
  }
  if (late) throw new InTheWay(late);
}
