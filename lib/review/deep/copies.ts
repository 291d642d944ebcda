/** The reviewed version of the files, written under the data directory for as long as a review is open. */

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asParentId, keyOf, type ParentId, type TaskId } from '../../contract/vocabulary.ts';
import { isOpen } from '../../core/model/task.ts';
import type { Services } from '../../engine/job.ts';
import type { Shadow } from '../../git/snapshots/shadow.ts';
import { exportTree } from '../../git/trees.ts';

export interface Copy {
  /** The folder that holds `files` and `diff`. A reviewer may read nothing outside it. */
  readonly root: string;
  readonly files: string;
  readonly diff: string;
}

export const COPIES_REMAIN = 'Could not remove the reviewed files';

const OWNER_FILE = 'owner';

const homeOf = (dataDirectory: string): string => join(dataDirectory, 'reviews');

export function folderOf(dataDirectory: string, parentId: ParentId, id: TaskId): string {
  const name = hash('sha256', `${parentId}\n${id}`).slice(0, 12);
  return join(homeOf(dataDirectory), name);
}

export const removeCopy = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 2 });

export async function makeCopy(
  dataDirectory: string,
  [parentId, id]: readonly [ParentId, TaskId],
  { shadow, tree, diff }: { shadow: Shadow; tree: string; diff: string },
): Promise<Copy> {
  const folder = folderOf(dataDirectory, parentId, id);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The guard compares paths after following links.
  const root = await realpath(folder);
  const copy = { root, files: join(root, 'files'), diff: join(root, 'changes.diff') };
  if (existsSync(copy.files)) return copy;
  await writeFile(join(root, OWNER_FILE), `${parentId}\n${id}`, { mode: 0o600 });
  await writeFile(copy.diff, diff, { mode: 0o600 });
  // Moved in whole, so that a crash leaves no half copy to be taken for a full one.
  const draft = join(root, 'draft');
  await mkdir(draft, { recursive: true, mode: 0o700 });
  await exportTree(shadow, tree, draft);
  await rename(draft, copy.files);
  return copy;
}

/** Removes what cancelled reviews left, since no job runs for them. */
export async function sweepCopies({
  dataDirectory,
  ledger,
}: Pick<Services, 'dataDirectory' | 'ledger'>): Promise<void> {
  const home = homeOf(dataDirectory);
  for (const name of existsSync(home) ? await readdir(home) : []) {
    // A folder without an owner file is being made or removed just now, so it is left alone.
    const owner = await readFile(join(home, name, OWNER_FILE), 'utf8').catch(() => '');
    const [parentId, id] = owner.split('\n');
    if (!parentId || !id) continue;
    const task = ledger.recall(asParentId(parentId), keyOf(id));
    if (!task || !isOpen(task)) await removeCopy(join(home, name));
  }
}
