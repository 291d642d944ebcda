/** Snapshots of the user's own files. Their index is only read, and only for its ignored entries. */

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { inScope } from '../../core/scope.ts';
import { fileAt, type Raw, signatureAt, toRaw } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import type { GitOptions } from '../run.ts';
import {
  addToIndex,
  copyIndex,
  dropFromIndex,
  type Folder,
  folderAt,
  type Selection,
  treeOfIndex,
  updateIndex,
  withoutHistory,
  withScratchIndex,
} from '../trees.ts';
import { type Forced, forcedFiles, ignoredIn } from './forced.ts';
import { RestlessFiles } from './restless.ts';
import type { Shadow } from './shadow.ts';

/** What the index's ignored entries were last brought in line with. */
interface Rules extends Forced {
  /** Forced files that were not on disk. Git would not report their return. */
  readonly absent: readonly Raw[];
}

/** Writing a tree again also keeps it from being pruned. */
const TREE_KEPT_MS = 60_000;

export class UserTree {
  readonly #rules = new Map<string, Rules>();
  /** The latest tree, and the signature of the index that holds it. Another host may replace that. */
  readonly #last = new Map<string, { tree: string; until: number; index?: string }>();
  readonly restless = new RestlessFiles();

  /** The tree of the files as they are now, untracked ones included. Call with the tree locked. */
  snapshot(shadow: Shadow, raw: GitOptions, within: string, isForNewTask = false): Promise<string> {
    const omit: Selection['omit'] = ({ edited }) =>
      this.restless.among(shadow.root, edited, isForNewTask);
    // On a copy of the index, so that a crash leaves neither a lock nor half an update behind.
    return withScratchIndex(withoutHistory(raw), async (folder) => {
      const { index } = userFolder(shadow, raw, within);
      const known = existsSync(index) ? this.#rules.get(within) : undefined;
      const last = this.#last.get(within);
      const isOwn = last?.index === signatureAt(index, '') && Date.now() < (last?.until ?? 0);
      await copyIndex(index, folder.index);
      const seen = await updateIndex(folder, { within, omit });
      const rules =
        known && (await stillHold(shadow, known, seen))
          ? known
          : await followIgnoreRules(shadow, folder, within);
      const isSame = seen.length === 0 && rules === known;
      const written =
        isSame && isOwn && last
          ? last
          : { tree: await treeOfIndex(folder), until: Date.now() + TREE_KEPT_MS };
      const { mtime } = await stat(folder.index);
      // Renaming over a file makes the system flush it to disk, so an unchanged index only gets a new date.
      if (isSame) await utimes(index, mtime, mtime);
      else await rename(folder.index, index);
      this.#rules.set(within, rules);
      this.#last.set(within, { ...written, index: signatureAt(index, '') });
      return written.tree;
    });
  }
}

export function userFolder({ directory, root }: Shadow, raw: GitOptions, within: string): Folder {
  const name = hash('sha256', within).slice(0, 12);
  return folderAt(raw, root, join(directory, 'raw', `${KEPT_INDEX}${name}`));
}

/** How the names of the indexes that outlive a snapshot begin. */
export const KEPT_INDEX = 'user-index-';

async function stillHold(shadow: Shadow, rules: Rules, seen: readonly Raw[]): Promise<boolean> {
  for (const [file, signature] of rules.sources)
    if (signatureAt(file, '') !== signature) return false;
  if (seen.some((path) => path.endsWith('.gitignore') || rules.paths.has(path))) return false;
  for (const path of rules.absent) {
    await pace();
    if (fileAt(shadow.root, path)) return false;
  }
  return true;
}

/** An ignored file belongs in a snapshot if, and only if, the user has added it to git. */
async function followIgnoreRules(shadow: Shadow, folder: Folder, within: string): Promise<Rules> {
  const [forced, held] = await Promise.all([forcedFiles(shadow, folder), ignoredIn(folder)]);
  const isHeld = new Set(held);
  const [missing, absent]: [Raw[], Raw[]] = [[], []];
  for (const path of forced.paths) {
    await pace();
    if (isHeld.has(path) || !inScope([toRaw(within)], path)) continue;
    (fileAt(shadow.root, path) ? missing : absent).push(path);
  }
  await dropFromIndex(
    held.filter((path) => !forced.paths.has(path)),
    folder,
  );
  await addToIndex(missing, folder);
  return { ...forced, absent };
}
