/** What a landing keeps on disk while it writes, so that any host can take it back. */

import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, truncateSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { entryAt, fileAt, parentOf, type Raw } from '../../system/entries.ts';
import { readLines, writeLines } from '../../system/lines-file.ts';
import { writeWhole } from '../../system/write-whole.ts';
import { flush } from './flush.ts';

export const FILES = {
  intent: 'intent.json',
  steps: 'steps.jsonl',
  /** One byte for each step that has begun. A later step has not touched the user's files. */
  begun: 'begun',
  /** The change's files, by path. */
  staged: 'new',
  /** The user's files, by the number of the step that replaces them. */
  replaced: 'old',
} as const;

const BOOT_FILE = '/proc/sys/kernel/random/boot_id';
/** Where the system does not name its boot, each process counts as one. */
const THIS_BOOT = existsSync(BOOT_FILE) ? readFileSync(BOOT_FILE, 'utf8').trim() : randomUUID();

const stepSchema = z.object({
  path: z.string(),
  removes: z.boolean(),
  /** The signature of what the step replaces. Without it, nothing may be there. */
  replaces: z.string().optional(),
  /** The nearest folder above the path that is there throughout the landing. */
  within: z.string().optional(),
  /** From a version that landed ignored files: the journal has the only copy of what it replaces. */
  isPrecious: z.boolean().optional(),
});
export type Step = z.infer<typeof stepSchema>;

const intentSchema = z.object({
  root: z.string(),
  parentId: z.string(),
  taskId: z.string(),
  receipt: z.uuid(),
  boot: z.string().optional(),
});
export type Intent = z.infer<typeof intentSchema>;

export interface Journal extends Intent {
  readonly folder: string;
  readonly gitDirectory: string;
  readonly steps: readonly Step[];
}

export interface Source {
  readonly root: string;
  readonly path: Raw;
}

export const stagedOf = ({ folder }: Journal, { path }: Step): Source => ({
  root: folder,
  path: `${FILES.staged}/${path}`,
});

export const backupOf = ({ folder }: Journal, index: number): Source => ({
  root: folder,
  path: `${FILES.replaced}/${index}`,
});

/**
 * Near its target, because a rename cannot cross file systems. Nested repositories have different
 * locks, so the name is the landing's own. A step without `within` is from a version with one name.
 */
export function draftOf({ receipt }: Journal, { path, within }: Step, index: number): Raw {
  const name = within === undefined ? 'landing' : `${receipt}-${index}`;
  return [within ?? parentOf(path), `.dsh-sisyphus-${name}`].filter(Boolean).join('/');
}

/** Call once the staged files and the backups are in it. The intent appears when all are on disk. */
export async function writeJournal(journal: Journal): Promise<void> {
  const { folder, steps } = journal;

  await writeLines(join(folder, FILES.steps), steps);
  const intent = intentSchema.parse({ ...journal, boot: THIS_BOOT });

  const copies = steps.flatMap((step, index) => [
    stagedOf(journal, step),
    backupOf(journal, index),
  ]);
  await flush(folder, [FILES.steps, ...copies.map(({ path }) => path)]);
  writeWhole(join(folder, FILES.intent), JSON.stringify(intent), { flush: true });
  const landings = dirname(folder);
  await flush(dirname(landings), [`${basename(landings)}/${basename(folder)}`]);
}

export function readIntent(folder: string): Intent | undefined {
  if (!fileAt(folder, FILES.intent)?.isFile()) return undefined;
  return intentSchema.parse(JSON.parse(readFileSync(join(folder, FILES.intent), 'utf8')));
}

export async function readSteps(folder: string): Promise<Step[]> {
  const file = join(folder, FILES.steps);
  if (!fileAt(folder, FILES.steps)?.isFile()) throw new Error(`${file} is missing`);
  return readLines(file, stepSchema);
}

/** The count is not flushed, so after a reboot any step may have begun. */
export const stepsBegun = ({ folder, steps, boot = THIS_BOOT }: Journal): number =>
  boot === THIS_BOOT ? (entryAt(folder, FILES.begun)?.size ?? 0) : steps.length;

export const beginStep = ({ folder }: Journal): void =>
  appendFileSync(join(folder, FILES.begun), '.');

export const forgetStepsFrom = ({ folder }: Journal, index: number): void =>
  truncateSync(join(folder, FILES.begun), index);

/** Makes the names that the steps added, replaced or removed survive a power cut. */
export const flushFolders = ({ root, steps }: Journal): Promise<void> =>
  flush(
    root,
    steps.map(({ path }) => parentOf(path)),
  );
