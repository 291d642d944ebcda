/**
 * Keeps a checkout's ignored files equal to the user's, apart from those that its task has changed.
 * They are too many to put through git, so each copy is remembered with the stamps of both ends.
 */

import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { Raw } from './entries.ts';
import {
  entryAt,
  hasCode,
  isRealFolder,
  makeFolder,
  parentOf,
  removeAll,
  removeEmptyFolders,
  stampAt,
} from './entries.ts';
import type { Ignored } from './ignored.ts';
import { dependencyFolderOf, EMPTY_FOLDER } from './ignored.ts';
import { readLines, writeLines } from './lines-file.ts';
import { pace } from './pace.ts';
import { removeCompiled } from './python.ts';
import { copyEntry } from './relocate.ts';

const copySchema = z.object({
  path: z.string(),
  /** The stamp of the file that it was copied from. */
  source: z.string().optional(),
  /** Its own stamp, just after. */
  stamp: z.string(),
  /** The checkout's root at that time, if paths in the file were relocated to it. */
  root: z.string().optional(),
  /** The `setup` command wrote it, so it neither lands nor outlasts the task. */
  isSetUp: z.boolean().optional(),
});
type Copy = z.infer<typeof copySchema>;

/** What a task did to the ignored files in its checkout, as far as that lands. */
export interface IgnoredChange {
  readonly root: string;
  readonly written: ReadonlyMap<Raw, string>;
  readonly deleted: ReadonlySet<Raw>;
  readonly loose: ReadonlySet<Raw>;
  /** The stamp that the user's file had when the checkout got its copy. */
  readonly sourceOf: (path: Raw) => string | undefined;
}

export const isEmptyChange = ({ written, deleted }: IgnoredChange): boolean =>
  written.size + deleted.size === 0;

export class Mirror {
  readonly #file: string;
  readonly #copies: Map<Raw, Copy>;
  #hasChanged = false;

  private constructor(file: string, copies: Map<Raw, Copy>) {
    this.#file = file;
    this.#copies = copies;
  }

  static async open(file: string): Promise<Mirror> {
    const copies = new Map<Raw, Copy>();
    for (const copy of existsSync(file) ? await readLines(file, copySchema) : []) {
      await pace();
      copies.set(copy.path, copy);
    }
    return new Mirror(file, copies);
  }

  /** The same copies, after their folder has been renamed. */
  at(file: string): Mirror {
    return new Mirror(file, this.#copies);
  }

  holds(path: Raw): boolean {
    return this.#copies.has(path);
  }

  async #save(): Promise<void> {
    if (this.#hasChanged) await writeLines(this.#file, this.#copies.values());
    this.#hasChanged = false;
  }

  #remember(copy: Copy): void {
    this.#copies.set(copy.path, copy);
    this.#hasChanged = true;
  }

  #forget(path: Raw): void {
    if (this.#copies.delete(path)) this.#hasChanged = true;
  }

  /**
   * A deletion counts only among packages that the task also installed to. So `git clean -x` in a
   * checkout cannot cost the user their `.env` or their data.
   */
  async changeIn({ root, stamps, loose }: Ignored): Promise<IgnoredChange> {
    const written = new Map<Raw, string>();
    const installedTo = new Set<Raw | undefined>();
    for (const [path, stamp] of stamps) {
      await pace();
      const copy = this.#copies.get(path);
      if (stamp === EMPTY_FOLDER || copy?.stamp === stamp) continue;
      written.set(path, stamp);
      installedTo.add(dependencyFolderOf(path));
    }
    installedTo.delete(undefined);
    const deleted = new Set<Raw>();
    for (const { path, stamp } of installedTo.size > 0 ? this.#copies.values() : []) {
      await pace();
      const isGone = stamp !== EMPTY_FOLDER && !stamps.has(path);
      if (isGone && installedTo.has(dependencyFolderOf(path))) deleted.add(path);
    }
    return { root, written, deleted, loose, sourceOf: (path) => this.#copies.get(path)?.source };
  }

  /**
   * Copies what differs, and returns whether anything did. `ahead` are changes that will have landed
   * first. `present` lists the checkout; it is left out for one that nothing has run in.
   */
  async update(
    root: string,
    { user, ahead, present }: { user: Ignored; ahead: readonly IgnoredChange[]; present?: Ignored },
    signal: AbortSignal,
  ): Promise<boolean> {
    const own = present && (await this.changeIn(present));
    const isOwn = (path: Raw): boolean => !!own && (own.written.has(path) || own.deleted.has(path));
    const sourceOf = (path: Raw): { root: string; stamp?: string } => {
      const change = ahead.findLast(
        ({ written, deleted }) => written.has(path) || deleted.has(path),
      );
      return { root: (change ?? user).root, stamp: (change?.written ?? user.stamps).get(path) };
    };
    const folders = new Set<Raw>();
    let hasCopied = false;
    try {
      for (const copy of this.#copies.values()) {
        await pace();
        const { path } = copy;
        const isCurrent = sourceOf(path).stamp === copy.source && (copy.root ?? root) === root;
        const isThere = present?.stamps.has(path) ?? true;
        if (isOwn(path) || (isCurrent && isThere)) continue;
        if (isThere) await removeCopy(root, copy);
        this.#forget(path);
      }
      for (const stamps of [user.stamps, ...ahead.map(({ written }) => written)]) {
        for (const path of stamps.keys()) {
          await pace();
          if (this.#copies.has(path) || isOwn(path)) continue;
          signal.throwIfAborted();
          const source = sourceOf(path);
          if (source.stamp)
            hasCopied =
              (await this.#copy(source.root, root, path, source.stamp, folders)) || hasCopied;
        }
      }
    } finally {
      await this.#save();
    }
    return hasCopied;
  }

  async #copy(
    from: string,
    to: string,
    path: Raw,
    source: string,
    folders: Set<Raw>,
  ): Promise<boolean> {
    if (source === EMPTY_FOLDER) {
      if (makeFolder(to, path, folders)) this.#remember({ path, source, stamp: EMPTY_FOLDER });
      return false;
    }
    // What is there already is a tracked file, or the task's own.
    if (!makeFolder(to, parentOf(path), folders) || entryAt(to, path)) return false;
    try {
      const entry = entryAt(from, path);
      if (!entry?.isFile() && !entry?.isSymbolicLink()) return false;
      const isRelocated = await copyEntry({ from, to, relocatesTo: to }, path, entry);
      this.#remember({
        path,
        source,
        stamp: stampAt(to, path) ?? '',
        root: isRelocated ? to : undefined,
      });
      return true;
    } catch (error) {
      // A dev server's files come and go, and a container's may belong to another user.
      if (hasCode(error, 'ENOENT', 'EACCES')) return false;
      throw error;
    }
  }

  /** Call after `setup` has run. Marks the ignored files that it wrote, so that they do not land. */
  async adoptSetUp(present: Ignored, before: IgnoredChange): Promise<void> {
    for (const [path, stamp] of (await this.changeIn(present)).written) {
      await pace();
      if (before.written.get(path) === stamp) continue;
      this.#remember({ path, stamp, source: this.#copies.get(path)?.source, isSetUp: true });
    }
    await this.#save();
  }

  /** Removes whatever is not an untouched copy, so that another task can have the checkout. */
  async clean({ root, stamps }: Pick<Ignored, 'root' | 'stamps'>): Promise<void> {
    for (const [path, stamp] of stamps) {
      await pace();
      const copy = this.#copies.get(path);
      if (copy?.stamp === stamp && !copy.isSetUp) continue;
      await removeCopy(root, { path, stamp });
      this.#forget(path);
    }
    for (const path of this.#copies.keys()) {
      await pace();
      if (!stamps.has(path)) this.#forget(path);
    }
    await this.#save();
  }
}

async function removeCopy(
  root: string,
  { path, stamp }: Pick<Copy, 'path' | 'stamp'>,
): Promise<void> {
  if (!isRealFolder(root, parentOf(path))) return;
  if (stamp === EMPTY_FOLDER) return removeEmptyFolders(root, path);
  if (stampAt(root, path) !== stamp) return;
  await removeAll(root, path);
  await removeCompiled(root, path);
  removeEmptyFolders(root, parentOf(path));
}

/** The part of a change that lies at paths for which `keeps` holds. */
export const narrowed = (change: IgnoredChange, keeps: (path: Raw) => boolean): IgnoredChange => ({
  ...change,
  written: new Map(change.written.entries().filter(([path]) => keeps(path))),
  deleted: new Set(change.deleted.values().filter(keeps)),
});
