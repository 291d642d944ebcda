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
import { CACHE_FOLDER } from '../checkout-git.ts';
import type { Raw } from '../entries.ts';
import { entryAt, fileAt, hasCode, parentOf, removeAll, toRaw, under } from '../entries.ts';
import { pace } from '../pace.ts';
import { copyEntry } from '../relocate.ts';
import { namesAt } from './ecosystem.ts';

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

export class Store {
  readonly root: string;
  readonly #folders = new Set<Raw>(['']);

  constructor(checkoutRoot: string) {
    this.root = checkoutRoot;
  }

  /** Empty unless the checkout has a plain file there. */
  async read(path: string): Promise<string> {
    return fileAt(this.root, toRaw(path))?.isFile() ? readFile(join(this.root, path), 'utf8') : '';
  }

  /** Replaces a file that `read` has found. */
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
