/**
 * Writes a change into the user's tree, whole or not at all. A journal is written first, with a copy
 * of each file that is replaced. The change counts once the ledger holds the journal's receipt; after
 * a crash or a failure, a journal without its receipt there is taken back.
 */

import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, unlinkSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Holder } from './checkouts.ts';
import type { Raw } from './entries.ts';
import {
  entryAt,
  isRealFolder,
  makeFolder,
  parentOf,
  removeAll,
  removeEmptyFolders,
  stampAt,
  under,
} from './entries.ts';
import type { Step } from './landing-steps.ts';
import {
  InTheWay,
  isSameFile,
  stepSchema,
  stepsBetween,
  stepsForIgnored,
} from './landing-steps.ts';
import { readLines, writeLines } from './lines-file.ts';
import type { IgnoredChange } from './mirror.ts';
import { pace } from './pace.ts';
import { copyEntry } from './relocate.ts';
import type { Repository } from './repository.ts';

const intentSchema = z.object({
  root: z.string(),
  parentId: z.string(),
  taskId: z.string(),
  receipt: z.string(),
});
export type Intent = z.infer<typeof intentSchema>;

const FILES = { intent: 'intent.json', steps: 'steps.jsonl', staged: 'new', replaced: 'old' };

/** Beside its target, because a rename cannot cross file systems. */
const draftOf = (path: Raw): Raw =>
  [parentOf(path), '.dsh-sisyphus-landing'].filter(Boolean).join('/');

/** Puts a copy of `source` at `path` in one rename, if `mayReplace` still holds just before. */
async function place(
  root: string,
  path: Raw,
  source: { root: string; path: Raw },
  mayReplace: () => boolean,
): Promise<boolean> {
  const entry = entryAt(source.root, source.path);
  if (!entry || !makeFolder(root, parentOf(path))) return false;
  const draft = draftOf(path);
  await removeAll(root, draft);
  await copyEntry({ from: source.root, to: root }, source.path, entry, draft);
  if (!mayReplace()) return false;
  renameSync(under(root, draft), under(root, path));
  return true;
}

async function carryOut(journal: string, root: string, step: Step, index: number): Promise<void> {
  const { path, removes, replaces } = step;
  // An empty folder gives way to a file of its name.
  if (!replaces && entryAt(root, path)?.isDirectory()) removeEmptyFolders(root, path);
  const isAsPlanned = (): boolean =>
    isRealFolder(root, parentOf(path)) && stampAt(root, path) === replaces;
  const present = replaces && entryAt(root, path);
  if (present) {
    if (!isAsPlanned()) throw new InTheWay(path);
    const replaced = join(journal, FILES.replaced);
    await copyEntry({ from: root, to: replaced }, path, present, 'draft');
    renameSync(join(replaced, 'draft'), join(replaced, String(index)));
  }
  if (removes) {
    if (!isAsPlanned()) throw new InTheWay(path);
    unlinkSync(under(root, path));
    removeEmptyFolders(root, parentOf(path));
  } else if (!(await place(root, path, { root: join(journal, FILES.staged), path }, isAsPlanned))) {
    throw new InTheWay(path);
  }
}

/** A file that is not as the landing left it has been edited by the user since, and stays so. */
async function takeBack(journal: string, root: string, step: Step, index: number): Promise<void> {
  const { path, removes, replaces } = step;
  const stamp = stampAt(root, path);
  const isUnchanged = (): boolean => stampAt(root, path) === stamp;
  const isOurs = removes ? !stamp : await isSameFile(root, join(journal, FILES.staged), path);
  if (isOurs && replaces) {
    await place(
      root,
      path,
      { root: join(journal, FILES.replaced), path: String(index) },
      isUnchanged,
    );
  } else if (isOurs && isUnchanged()) unlinkSync(under(root, path));
  if (!isRealFolder(root, parentOf(path))) return;
  await removeAll(root, draftOf(path));
  if (!replaces) removeEmptyFolders(root, parentOf(path));
}

export interface Settling {
  readonly journal: string;
  readonly isRecorded: (intent: Intent) => boolean;
  /** Where the ignored files that a landing replaced are kept. */
  readonly keepIn: string;
}

async function keepPrecious(
  journal: string,
  steps: readonly Step[],
  folder: string,
): Promise<void> {
  const from = join(journal, FILES.replaced);
  for (const [index, { path, isPrecious }] of steps.entries()) {
    const entry = isPrecious && entryAt(from, String(index));
    if (!entry) continue;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    makeFolder(folder, parentOf(path));
    renameSync(join(from, String(index)), under(folder, path));
  }
}

/** Closes the journal, if there is one. Call with the tree locked. */
export async function settle({ journal, isRecorded, keepIn }: Settling): Promise<void> {
  const intentFile = join(journal, FILES.intent);
  if (existsSync(intentFile)) {
    const intent = intentSchema.parse(JSON.parse(await readFile(intentFile, 'utf8')));
    const steps = await readLines(join(journal, FILES.steps), stepSchema);
    if (isRecorded(intent)) await keepPrecious(journal, steps, join(keepIn, intent.receipt));
    else if (existsSync(intent.root)) {
      for (const [index, step] of [...steps.entries()].reverse()) {
        await pace();
        await takeBack(journal, intent.root, step, index);
      }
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
  /** Stores the receipt, unless the change is no longer wanted. `kept` are ignored files left as they were. */
  readonly record: (receipt: string, kept: readonly string[]) => Promise<void>;
}

/** Call with the tree locked. Throws `InTheWay` if the tree is no longer as `trees` says. */
export async function land(
  { raw, root, landedStamps }: Pick<Repository, 'raw' | 'root' | 'landedStamps'>,
  settling: Settling,
  { trees, ignored, holder, record }: Landing,
): Promise<void> {
  const { journal } = settling;
  const staging = join(journal, FILES.staged);
  try {
    for (const folder of [staging, join(journal, FILES.replaced)])
      await mkdir(folder, { recursive: true, mode: 0o700 });
    const tracked = await stepsBetween(raw, trees, staging);
    const more =
      ignored && (await stepsForIgnored(root, ignored, { staging, landed: landedStamps }));
    const steps = [...tracked, ...(more?.steps ?? [])];
    const receipt = randomUUID();
    await writeLines(join(journal, FILES.steps), steps);
    await writeLines(join(journal, FILES.intent), [{ ...holder, root, receipt } satisfies Intent]);
    for (const [index, step] of steps.entries()) {
      await pace();
      await carryOut(journal, root, step, index);
      if (index >= tracked.length) landedStamps.set(step.path, stampAt(root, step.path) ?? '');
    }
    await record(receipt, more?.kept ?? []);
  } finally {
    await settle(settling);
  }
}
