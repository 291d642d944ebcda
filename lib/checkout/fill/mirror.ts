/**
 * Keeps a checkout's ignored files equal to the user's, apart from those that its task has changed.
 * They are too many to put through git, so each copy is remembered with the signatures of both ends.
 */

import { existsSync } from 'node:fs';
import { z } from 'zod';
import { dependencyFolderOf, EMPTY_FOLDER, type Listing } from '../../git/snapshots/ignored.ts';
import {
  entryAt,
  hasCode,
  isRealFolder,
  makeFolder,
  parentOf,
  type Raw,
  removeAll,
  removeEmptyFolders,
  signatureAt,
} from '../../system/entries.ts';
import { readLines, writeLines } from '../../system/lines-file.ts';
import { pace } from '../../system/pace.ts';
import { copyEntry } from '../../system/relocate.ts';
import { removeCompiled } from '../python.ts';

const copySchema = z.object({
  path: z.string(),
  /** The signature of the file that it was copied from. */
  source: z.string().optional(),
  /** Its own signature, just after. */
  signature: z.string(),
  /** The checkout's root at that time, if paths in the file were relocated to it. */
  root: z.string().optional(),
  /** An install or the `setup` command wrote it, so it is none of the child's work. */
  isSetUp: z.boolean().optional(),
});
type Copy = z.infer<typeof copySchema>;
/** Checkouts that were filled under ledger format 2 have another name for the signature. */
const storedCopySchema = z.union([
  copySchema,
  copySchema
    .omit({ signature: true })
    .extend({ stamp: z.string() })
    .transform(({ stamp, ...copy }) => ({ ...copy, signature: stamp })),
]);

/** One of the user's files, as it was when the checkout got its copy. */
export interface Original {
  readonly path: Raw;
  readonly size: number;
}

/** What a checkout gets of the user's ignored files. */
export interface Share extends Pick<Listing, 'root' | 'signatures'> {
  /** Those that it sees through an overlay. They are remembered, and not copied. */
  readonly lent: ReadonlySet<Raw>;
  /** What the others take on disk. */
  readonly bytes: number;
}

/** Stands in for the signature of a file that is lent. */
const LENT = 'lent';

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
    for (const copy of existsSync(file) ? await readLines(file, storedCopySchema) : []) {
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
    return (this.#copies.get(path)?.signature ?? LENT) === (signatureAt(root, path) ?? LENT);
  }

  /** The files that the checkout's task has added or changed, with their signatures. */
  async writtenIn({ signatures }: Listing): Promise<Map<Raw, string>> {
    const written = new Map<Raw, string>();
    for (const [path, signature] of signatures) {
      await pace();
      if (signature !== EMPTY_FOLDER && this.#copies.get(path)?.signature !== signature)
        written.set(path, signature);
    }
    return written;
  }

  /** What a task has written or deleted stays so. So does all of a package folder that was installed to. */
  async #ownIn(present: Listing): Promise<(path: Raw) => boolean> {
    const written = await this.writtenIn(present);
    const setUp = this.#copies.values().flatMap(({ path, isSetUp }) => (isSetUp ? [path] : []));
    const installedTo = new Set([...written.keys(), ...setUp].map(dependencyFolderOf));
    return (path) => {
      const packages = dependencyFolderOf(path);
      if (packages) return installedTo.has(packages);
      return written.has(path) || (this.#copies.has(path) && !present.signatures.has(path));
    };
  }

  /**
   * Copies what differs, and returns whether anything did. `present` lists the checkout; it is left out
   * for one that nothing has run in.
   */
  async update(
    root: string,
    { user, present }: { user: Share; present?: Listing },
    signal: AbortSignal,
  ): Promise<boolean> {
    const isOwn = present ? await this.#ownIn(present) : () => false;
    const folders = new Set<Raw>();
    let hasCopied = false;
    try {
      for (const copy of this.#copies.values()) {
        await pace();
        const { path } = copy;
        const isCurrent = user.signatures.get(path) === copy.source && (copy.root ?? root) === root;
        const isThere =
          copy.signature === LENT ? user.lent.has(path) : (present?.signatures.has(path) ?? true);
        if (isOwn(path) || (isCurrent && isThere)) continue;
        if (isThere) await removeCopy(root, copy);
        this.#forget(path);
      }
      for (const [path, signature] of user.signatures) {
        await pace();
        if (this.#copies.has(path) || isOwn(path)) continue;
        signal.throwIfAborted();
        if (user.lent.has(path)) this.#remember({ path, source: signature, signature: LENT });
        else hasCopied = (await this.#copy(user.root, root, path, signature, folders)) || hasCopied;
      }
    } finally {
      await this.#save();
    }
    return hasCopied;
  }

  /** Copies those of these files that the checkout lacks, while its task is at work. */
  async add(from: string, to: string, signatures: ReadonlyMap<Raw, string>): Promise<void> {
    for (const [path, signature] of signatures) {
      await pace();
      // The child's commands are running, so no folder is taken to be what it was a moment ago.
      await this.#copy(from, to, path, signature, new Set());
    }
    await this.#save();
  }

  async #copy(
    from: string,
    to: string,
    path: Raw,
    source: string,
    folders: Set<Raw>,
  ): Promise<boolean> {
    if (source === EMPTY_FOLDER) {
      if (makeFolder(to, path, folders)) this.#remember({ path, source, signature: EMPTY_FOLDER });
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
        signature: signatureAt(to, path) ?? '',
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
  async adoptSetUp(present: Listing, before: ReadonlyMap<Raw, string>): Promise<void> {
    for (const [path, signature] of await this.writtenIn(present)) {
      await pace();
      if (before.get(path) === signature) continue;
      this.#remember({ path, signature, source: this.#copies.get(path)?.source, isSetUp: true });
    }
    await this.#save();
  }

  /** Removes whatever is not an untouched copy, so that another task can have the checkout. */
  async clean({ root, signatures }: Pick<Listing, 'root' | 'signatures'>): Promise<void> {
    for (const [path, signature] of signatures) {
      await pace();
      const copy = this.#copies.get(path);
      if (copy?.signature === signature && !copy.isSetUp) continue;
      await removeCopy(root, { path, signature });
      this.#forget(path);
    }
    for (const path of this.#copies.keys()) {
      await pace();
      if (!signatures.has(path)) this.#forget(path);
    }
    await this.#save();
  }
}

async function removeCopy(
  root: string,
  { path, signature }: Pick<Copy, 'path' | 'signature'>,
): Promise<void> {
  if (!isRealFolder(root, parentOf(path))) return;
  if (signature === EMPTY_FOLDER) return removeEmptyFolders(root, path);
  if (signatureAt(root, path) !== signature) return;
  await removeAll(root, path);
  await removeCompiled(root, path);
  removeEmptyFolders(root, parentOf(path));
}
