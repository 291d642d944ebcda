/** What a landing keeps on disk while it writes, so that any host can take it back. */

import { appendFileSync, renameSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { Raw } from './entries.ts';
import { entryAt, makeFolder, parentOf, removeAll, under } from './entries.ts';
import { copyEntry } from './relocate.ts';

export const FILES = {
  intent: 'intent.json',
  steps: 'steps.jsonl',
  /** One byte for each step that has begun. A later step has not touched the user's tree. */
  begun: 'begun',
  /** The change's files, by path. */
  staged: 'new',
  /** The user's files, by the number of the step that replaced them. */
  replaced: 'old',
} as const;

export const stepsBegun = (journal: string): number =>
  statSync(join(journal, FILES.begun), { throwIfNoEntry: false })?.size ?? 0;

export const beginStep = (journal: string): void => appendFileSync(join(journal, FILES.begun), '.');

export const forgetStepsFrom = (journal: string, index: number): void =>
  truncateSync(join(journal, FILES.begun), index);

/** Beside its target, because a rename cannot cross file systems. */
export const draftOf = (path: Raw): Raw =>
  [parentOf(path), '.dsh-sisyphus-landing'].filter(Boolean).join('/');

export interface Source {
  readonly root: string;
  readonly path: Raw;
}

/** Puts a copy of `source` at `path` in one rename, if `mayReplace` still holds just before. */
export async function place(
  root: string,
  path: Raw,
  source: Source,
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
