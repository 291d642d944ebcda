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
  /** An install or the `setup` command wrote it, so it is none of the child's work. */
  isSetUp: z.boolean().optional(),
});
type Copy = z.infer<typeof copySchema>;

/** One of the user's files, as it was when the checkout got its copy. */
export interface Original {
  readonly path: Raw;
  readonly size: number;
}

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

  get originals(): Original[] {
    const copied = this.#copies.values().filter(({ source }) => source && source !== EMPTY_FOLDER);
    return [
      ...copied.map(({ path, source = '' }) => ({ path, size: Number.parseInt(source, 10) })),
    ];
  }

  isOriginal(path: Raw): boolean {
    return this.#copies.get(path)?.source !== undefined;
  }

  isUntouched(root: string, path: Raw): boolean {
    return this.#copies.get(path)?.stamp === stampAt(root, path);
  }

  /** The files that the checkout's task has added or changed, with their stamps. */
  async writtenIn({ stamps }: Ignored): Promise<Map<Raw, string>> {
    const written = new Map<Raw, string>();
    for (const [path, stamp] of stamps) {
      await pace();
      if (stamp !== EMPTY_FOLDER && this.#copies.get(path)?.stamp !== stamp)
        written.set(path, stamp);
    }
    return written;
  }

  /** What a task has written or deleted stays so. So does all of a package folder that was installed to. */
  async #ownIn(present: Ignored): Promise<(path: Raw) => boolean> {
    const written = await this.writtenIn(present);
    const setUp = this.#copies.values().flatMap(({ path, isSetUp }) => (isSetUp ? [path] : []));
    const installedTo = new Set([...written.keys(), ...setUp].map(dependencyFolderOf));
    return (path) => {
      const packages = dependencyFolderOf(path);
      if (packages) return installedTo.has(packages);
      return written.has(path) || (this.#copies.has(path) && !present.stamps.has(path));
    };
  }

  /**
   * Copies what differs, and returns whether anything did. `present` lists the checkout; it is left out
   * for one that nothing has run in.
   */
  async update(
    root: string,
    { user, present }: { user: Pick<Ignored, 'root' | 'stamps'>; present?: Ignored },
    signal: AbortSignal,
  ): Promise<boolean> {
    const isOwn = present ? await this.#ownIn(present) : () => false;
    const folders = new Set<Raw>();
    let hasCopied = false;
    try {
      for (const copy of this.#copies.values()) {
        await pace();
        const { path } = copy;
        const isCurrent = user.stamps.get(path) === copy.source && (copy.root ?? root) === root;
        const isThere = present?.stamps.has(path) ?? true;
        if (isOwn(path) || (isCurrent && isThere)) continue;
        if (isThere) await removeCopy(root, copy);
        this.#forget(path);
      }
      for (const [path, stamp] of user.stamps) {
        await pace();
        if (this.#copies.has(path) || isOwn(path)) continue;
        signal.throwIfAborted();
        hasCopied = (await this.#copy(user.root, root, path, stamp, folders)) || hasCopied;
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

  /** Call after an install or `setup`, with what had been written before it. */
  async adoptSetUp(present: Ignored, before: ReadonlyMap<Raw, string>): Promise<void> {
    for (const [path, stamp] of await this.writtenIn(present)) {
      await pace();
      if (before.get(path) === stamp) continue;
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
