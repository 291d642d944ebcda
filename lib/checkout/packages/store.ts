/** Writes to a checkout's stores. This runs outside the sandbox, so it follows no link in the checkout. */

import {
  chmodSync,
  existsSync,
  mkdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  entryAt,
  fileAt,
  hasCode,
  namesAt,
  parentOf,
  type Raw,
  removeAll,
  toRaw,
  under,
} from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { copyEntry } from '../../system/relocate.ts';
import { CACHE_FOLDER } from '../git-directory.ts';
import type { Loan, Loans } from '../lend/loans.ts';

export const CACHE = `.git/${CACHE_FOLDER}`;

/** Lends the paths in a folder of the user's to the same paths in a folder of the cache. */
export interface Lender {
  /** For what the manager never rewrites. What the checkout has downloaded itself stays. */
  link(path: string): Promise<void>;
  /** For a file or folder that it does rewrite. Files that `isFixed` matches are linked. */
  copy(path: string, isFixed?: RegExp): Promise<void>;
  /** Links each entry of a folder, so that the manager can add more. */
  linkEach(folder: string, prefix?: string): Promise<void>;
  remove(path: string): Promise<void>;
}

/** The user's tree, and what lends a checkout folders. */
export interface Borrowing {
  readonly repository: { readonly root: string };
  readonly loans: Loans;
}

export class Store {
  readonly root: string;
  /** The user's tree. Empty if nothing can be lent. */
  readonly project: string;
  readonly #loans?: Loans;
  readonly #folders = new Set<Raw>(['']);

  constructor(checkoutRoot: string, borrowing?: Borrowing) {
    this.root = checkoutRoot;
    this.project = borrowing?.repository.root ?? '';
    this.#loans = borrowing?.loans;
  }

  /** As `Loans.add`. */
  async lend(loan: Loan, hidden?: readonly string[]): Promise<boolean> {
    const isLent = (await this.#loans?.add(loan, hidden)) ?? false;
    if (isLent && 'path' in loan) await this.makeFolder(toRaw(loan.path));
    return isLent;
  }

  /** Copies the files of a folder in the user's tree as they are, unless the checkout has that folder. */
  async copyOnce(folder: string): Promise<void> {
    await pace();
    if (entryAt(this.root, toRaw(folder))) return;
    await this.makeFolder(toRaw(folder));
    for (const name of namesAt(join(this.project, folder))) {
      const path = toRaw(`${folder}/${name}`);
      const entry = entryAt(this.project, path);
      if (!entry?.isFile()) continue;
      // A copy's time is rounded, and must not fall behind that of a file from the same instant.
      entry.mtimeMs += 1;
      await copyEntry({ from: this.project, to: this.root }, path, entry);
    }
  }

  /** Empty unless the checkout has a plain file there. */
  async read(path: string): Promise<string> {
    return fileAt(this.root, toRaw(path))?.isFile() ? readFile(join(this.root, path), 'utf8') : '';
  }

  /** Replaces a file that `read` has found, or one in a folder that `makeFolder` has made. */
  async rewrite(path: string, text: string): Promise<void> {
    await removeAll(this.root, toRaw(path));
    writeFileSync(join(this.root, path), text, { flag: 'wx' });
  }

  /** Removes any file or link that is in the way, and opens a folder that a command has closed. */
  async makeFolder(folder: Raw): Promise<void> {
    if (this.#folders.has(folder)) return;
    await this.makeFolder(parentOf(folder));
    const entry = entryAt(this.root, folder);
    if (!entry?.isDirectory()) {
      await removeAll(this.root, folder);
      mkdirSync(under(this.root, folder));
    } else if ((entry.mode & 0o700) !== 0o700) chmodSync(under(this.root, folder), 0o700);
    this.#folders.add(folder);
  }

  lender(from: string, to: string): Lender {
    const placeOf = async (path: string): Promise<Raw> => {
      await pace();
      const place = toRaw(`${CACHE}/${to}/${path}`);
      if (place.split(/[\\/]/).includes('..')) throw new Error(`${path} leaves the store`);
      await this.makeFolder(parentOf(place));
      return place;
    };
    const lender: Lender = {
      remove: async (path) => removeAll(this.root, await placeOf(path)),
      link: async (path) => {
        const [source, place] = [join(from, path), await placeOf(path)];
        const [entry, original] = [entryAt(this.root, place), entryAt(source, '')];
        if (entry && !entry.isSymbolicLink()) return;
        if (entry && original && readlinkSync(under(this.root, place)) === source) return;
        // A link to what the user has cleaned away would keep the manager from downloading it.
        await removeAll(this.root, place);
        if (!original) return;
        // Windows lets anyone make a junction, but not a link to a file.
        if (process.platform === 'win32' && original.isFile()) return lender.copy(path);
        symlinkSync(source, under(this.root, place), 'junction');
      },
      linkEach: async (folder, prefix = '') => {
        for (const name of namesAt(join(from, folder)))
          if (name.startsWith(prefix)) await lender.link(`${folder}/${name}`);
      },
      copy: async (path, isFixed) => {
        const source = join(from, path);
        if (!existsSync(source)) return;
        const original = statSync(source);
        if (original.isDirectory()) {
          for (const name of namesAt(source)) await lender.copy(`${path}/${name}`, isFixed);
          return;
        }
        if (isFixed?.test(path)) return lender.link(path);
        const place = await placeOf(path);
        const entry = entryAt(this.root, place);
        // A copy's time is rounded.
        if (entry?.isFile() && entry.mtimeMs + 1 >= original.mtimeMs) return;
        await removeAll(this.root, place);
        await copyEntry({ from, to: this.root }, toRaw(path), original, place).catch((error) => {
          // The manager downloads what has just been cleaned away, or was stored under `sudo`.
          if (!hasCode(error, 'ENOENT', 'EACCES')) throw error;
        });
      },
    };
    return lender;
  }
}
