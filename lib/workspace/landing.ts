/**
 * Writes a change into the user's tree, whole or not at all. A journal is written first, with a copy
 * of each file that is replaced. The change counts once the ledger holds the journal's receipt; after
 * a crash or a failure, a journal without its receipt there is taken back.
 */

import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, unlinkSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Holder } from './checkouts.ts';
import type { Raw } from './entries.ts';
import {
  entryAt,
  fileAt,
  isRealFolder,
  makeFolder,
  parentOf,
  readable,
  removeAll,
  removeEmptyFolders,
  stampAt,
  stampOf,
  under,
} from './entries.ts';
import { takeBack } from './landing-back.ts';
import { beginStep, FILES, forgetStepsFrom, place } from './landing-journal.ts';
import type { Step } from './landing-steps.ts';
import {
  InTheWay,
  isSameFile,
  stepSchema,
  stepsBetween,
  stepsForIgnored,
} from './landing-steps.ts';
import { LateWrites, lateName } from './late-writes.ts';
import { readLines, writeLines } from './lines-file.ts';
import type { IgnoredChange } from './mirror.ts';
import { pace } from './pace.ts';
import { copyEntry } from './relocate.ts';
import type { Repository } from './repository.ts';
import { asAfter, withEntries } from './trees.ts';

const intentSchema = z.object({
  root: z.string(),
  parentId: z.string(),
  taskId: z.string(),
  receipt: z.string(),
});
export type Intent = z.infer<typeof intentSchema>;

async function carryOut(
  journal: string,
  root: string,
  [index, { path, removes, replaces, isIgnored }]: readonly [number, Step],
  lateWrites: LateWrites,
): Promise<void> {
  // An empty folder gives way to a file of its name.
  if (!replaces && entryAt(root, path)?.isDirectory()) removeEmptyFolders(root, path);
  let stamp = replaces;
  const isAsPlanned = (): boolean =>
    isRealFolder(root, parentOf(path)) && stampAt(root, path) === stamp;
  const was = replaces && entryAt(root, path);
  if (was) {
    if (stampOf(was) !== replaces || !isAsPlanned()) throw new InTheWay(path);
    await copyEntry({ from: root, to: join(journal, FILES.replaced) }, path, was, String(index));
    if (!isIgnored) stamp = lateWrites.watch(root, path, index, was);
  }
  // Noted first, so that as little time as possible passes between the last look and the write.
  const begin = (): boolean => {
    beginStep(journal);
    if (isAsPlanned()) return true;
    forgetStepsFrom(journal, index);
    return false;
  };
  const staged = { root: join(journal, FILES.staged), path };
  if (!(removes ? begin() : await place(root, path, staged, begin))) throw new InTheWay(path);
  if (!removes) return;
  unlinkSync(under(root, path));
  removeEmptyFolders(root, parentOf(path));
}

async function carryOutAll(
  journal: string,
  root: string,
  steps: readonly Step[],
  signal?: AbortSignal,
): Promise<void> {
  const lateWrites = new LateWrites(journal);
  let late: Raw | undefined;
  try {
    for (const step of steps.entries()) {
      await pace();
      signal?.throwIfAborted();
      await carryOut(journal, root, step, lateWrites);
    }
  } finally {
    late = lateWrites.close();
  }
  if (late) throw new InTheWay(late);
}

export interface Settling {
  readonly journal: string;
  readonly isRecorded: (intent: Intent) => boolean;
  /** Where the user's files are kept that a landing replaced, if git may have no copy of them. */
  readonly keepIn: string;
  readonly warn?: (message: string) => void;
}

/** Moves the journal's copy of what a step replaced into the folder. Returns whether there was one. */
async function keep(journal: string, index: number, path: Raw, folder: string): Promise<boolean> {
  const copy = [lateName(index), String(index)]
    .map((name) => join(journal, FILES.replaced, name))
    .find((each) => entryAt(each, ''));
  if (!copy) return false;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  makeFolder(folder, parentOf(path));
  renameSync(copy, under(folder, path));
  return true;
}

const restoredFile = ({ keepIn, journal }: Settling): string =>
  join(keepIn, `restored-${basename(journal)}.jsonl`);

async function restoredStamps(settling: Settling): Promise<Map<Raw, string[]>> {
  const file = restoredFile(settling);
  const schema = z.tuple([z.string(), z.array(z.string())]);
  return new Map(existsSync(file) ? await readLines(file, schema) : []);
}

/** An ignored file that is put back has a new stamp, which the next landing must not take for an edit. */
async function noteRestored(settling: Settling, root: string, steps: Step[]): Promise<void> {
  if (!steps.some(({ isIgnored, replaces }) => isIgnored && replaces)) return;
  const restored = await restoredStamps(settling);
  const copies = join(settling.journal, FILES.replaced);
  for (const [index, { path, isIgnored, replaces }] of steps.entries()) {
    await pace();
    const stamp = isIgnored && replaces && fileAt(root, path) && stampAt(root, path);
    if (!stamp || stamp === replaces) continue;
    if (!(await isSameFile({ root, path }, { root: copies, path: String(index) }))) continue;
    const earlier = restored.get(path);
    restored.set(path, [stamp, ...(earlier?.[0] === replaces ? earlier : [replaces])]);
  }
  await mkdir(settling.keepIn, { recursive: true, mode: 0o700 });
  await writeLines(restoredFile(settling), restored);
}

/** Closes the journal, if there is one. Call with the tree locked. */
export async function settle(settling: Settling): Promise<void> {
  const { journal, isRecorded, keepIn, warn } = settling;
  const intentFile = join(journal, FILES.intent);
  if (existsSync(intentFile)) {
    const intent = intentSchema.parse(JSON.parse(await readFile(intentFile, 'utf8')));
    const { root, receipt, taskId } = intent;
    const steps = await readLines(join(journal, FILES.steps), stepSchema);
    const folder = join(keepIn, receipt);
    if (isRecorded(intent)) {
      for (const [index, { path, isPrecious }] of steps.entries()) {
        await pace();
        if (isPrecious) await keep(journal, index, path, folder);
      }
    } else if (existsSync(root)) {
      await takeBack(journal, root, steps, async (index, { path }) => {
        const isKept = await keep(journal, index, path, folder);
        warn?.(
          `${join(root, readable(path))} was edited while a change of task ${taskId} was half written, ` +
            'so it is left as it is and may hold part of that change.' +
            (isKept ? ` The earlier version is ${join(folder, readable(path))}.` : ''),
        );
      });
      await noteRestored(settling, root, steps);
    }
    await rm(intentFile);
  }
  await removeAll(journal);
}

export interface Landing {
  /** The user's tree as it is, and as it is to be. */
  readonly trees: readonly [string, string];
  readonly ignored?: IgnoredChange;
  readonly holder: Holder;
  readonly signal?: AbortSignal;
  /**
   * Stores the receipt, unless the change is no longer wanted. `kept` are ignored files left as they
   * were. `base` is the first tree, with the new files that the user had already, which no undo may delete.
   */
  readonly record: (receipt: string, kept: readonly string[], base: string) => Promise<void>;
}

const latestFile = ({ shadow }: Pick<Repository, 'shadow'>): string =>
  join(shadow.directory, 'latest-landing');

/** Changes whenever any host lands or undoes a change here. */
export const latestLanding = (repository: Pick<Repository, 'shadow'>): string =>
  existsSync(latestFile(repository)) ? readFileSync(latestFile(repository), 'utf8') : '';

/**
 * Call with the tree locked. Resolves to whether the change counts. Throws `InTheWay` if the tree is
 * no longer as `trees` says.
 */
export async function land(
  repository: Pick<Repository, 'raw' | 'root' | 'shadow' | 'landedStamps'>,
  settling: Settling,
  { trees, ignored, holder, signal, record }: Landing,
): Promise<boolean> {
  const { raw, root, landedStamps: landed } = repository;
  const { journal } = settling;
  const staging = join(journal, FILES.staged);
  try {
    for (const folder of [staging, join(journal, FILES.replaced)])
      await mkdir(folder, { recursive: true, mode: 0o700 });
    const { steps: tracked, found } = await stepsBetween(raw, trees, staging);
    const theirs = found.map(asAfter);
    const base = found.length > 0 ? await withEntries(raw, trees[0], theirs) : trees[0];
    const restored = await restoredStamps(settling);
    const more = ignored && (await stepsForIgnored(root, ignored, { staging, landed, restored }));
    const steps = [...tracked, ...(more?.steps ?? [])];
    const intent: Intent = { ...holder, root, receipt: randomUUID() };
    await writeLines(join(journal, FILES.steps), steps);
    await writeLines(join(journal, FILES.intent), [intent]);
    await carryOutAll(journal, root, steps, signal);
    const stamps = new Map<Raw, string>();
    for (const { path } of more?.steps ?? []) {
      await pace();
      stamps.set(path, stampAt(root, path) ?? '');
    }
    await record(intent.receipt, more?.kept ?? [], base);
    if (!settling.isRecorded(intent)) return false;
    for (const [path, stamp] of stamps) landed.set(path, stamp);
    await writeFile(latestFile(repository), intent.receipt);
    return true;
  } finally {
    await settle(settling);
  }
}
