/**
 * Holds on to the very files that a landing replaces, by a second name on their own file system.
 * Putting one back is then a rename, which needs no room. It also keeps late writes: a program that
 * has a file open can still write to it after another has been put in its place.
 */

import {
  chmodSync,
  closeSync,
  fstatSync,
  linkSync,
  mkdirSync,
  openSync,
  readFileSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { isDiskFull } from '../../system/disk-space.ts';
import {
  entryAt,
  isRealFolder,
  parentOf,
  type Raw,
  removeAll,
  under,
} from '../../system/entries.ts';
import { writeWhole } from '../../system/write-whole.ts';
import { flush } from './flush.ts';
import { backupOf, type Journal, type Source } from './journal.ts';
import { OUR_FOLDER } from './markers.ts';

/** How many files that take no second name stay open instead. Windows cannot replace an open file. */
const MOST_OPEN = process.platform === 'win32' ? 0 : 128;

const deviceOf = (folder: string): number | undefined =>
  statSync(folder, { throwIfNoEntry: false })?.dev;

/** In the git directory, unless that is on another disk, as a linked worktree's may be. */
function folderOf({ root, gitDirectory, receipt }: Journal): Source {
  return deviceOf(gitDirectory) === deviceOf(root)
    ? { root: gitDirectory, path: `${OUR_FOLDER}/${receipt}` }
    : { root, path: `.dsh-sisyphus-${receipt}` };
}

export function linkOf(journal: Journal, index: number): Source {
  const { root, path } = folderOf(journal);
  return { root, path: `${path}/${index}` };
}

/** The file with its late writes, where it has no second name. */
export function lateCopyOf(journal: Journal, index: number): Source {
  const { root, path } = backupOf(journal, index);
  return { root, path: `${path}.late` };
}

export async function dropOriginals(journal: Journal): Promise<void> {
  const { root, path } = folderOf(journal);
  if (isRealFolder(root, parentOf(path))) await removeAll(root, path);
}

/** Unlike a signature, this holds when the file gains or loses a name. */
export const isUnwritten = (now: Stats | undefined, was: Stats): boolean =>
  now?.ino === was.ino &&
  now.size === was.size &&
  now.mtimeMs === was.mtimeMs &&
  now.mode === was.mode;

interface Held {
  readonly index: number;
  readonly path: Raw;
  readonly was: Stats;
  readonly descriptor?: number;
}

export class Originals {
  readonly #journal: Journal;
  readonly #held: Held[] = [];
  #open = 0;

  constructor(journal: Journal) {
    this.#journal = journal;
    const { root, path } = folderOf(journal);
    mkdirSync(under(root, path), { mode: 0o700 });
    if (root === journal.root) writeFileSync(join(root, path, '.gitignore'), '*\n', { flag: 'wx' });
  }

  hold(index: number, path: Raw, was: Stats): void {
    // Other systems would give the second name to what a link leads to.
    if (!was.isFile() && process.platform !== 'linux') return;
    const file = under(this.#journal.root, path);
    const link = linkOf(this.#journal, index);
    try {
      linkSync(file, under(link.root, link.path));
      this.#held.push({ index, path, was });
    } catch (error) {
      if (isDiskFull(error)) throw error;
      // The file system has no hard links, or is mounted inside the tree. The journal's copy must do.
      if (was.isFile() && this.#open++ < MOST_OPEN)
        this.#held.push({ index, path, was, descriptor: openSync(file, 'r') });
    }
  }

  flush(): Promise<void> {
    const { root, path } = folderOf(this.#journal);
    return flush(
      root,
      this.#held.map(({ index }) => `${path}/${index}`),
    );
  }

  /** Returns the first file that was written to since it was held. */
  close(): Raw | undefined {
    const { root, path } = folderOf(this.#journal);
    try {
      const written = this.#held.filter(({ index, descriptor, was }) => {
        const now =
          descriptor === undefined ? entryAt(root, `${path}/${index}`) : fstatSync(descriptor);
        return !isUnwritten(now, was);
      });
      for (const { index, descriptor, was } of written) {
        if (descriptor === undefined) continue;
        const late = lateCopyOf(this.#journal, index);
        writeWhole(join(late.root, late.path), readFileSync(descriptor), { flush: true });
        chmodSync(under(late.root, late.path), was.mode & 0o777);
      }
      return written[0]?.path;
    } finally {
      for (const { descriptor } of this.#held) if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
