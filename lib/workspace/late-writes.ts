/** A program that has a file open can still write to it after a landing has put another in its place. */

import type { Stats } from 'node:fs';
import {
  chmodSync,
  closeSync,
  fstatSync,
  linkSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Raw } from './entries.ts';
import { entryAt, stampOf, under } from './entries.ts';
import { FILES } from './landing-journal.ts';

/** How many replaced files stay open until the landing ends. Windows cannot replace an open file. */
const MOST_WATCHED = process.platform === 'win32' ? 0 : 128;

/** In the journal's folder of replaced files: the file of that step, with any late writes. */
export const lateName = (index: number): string => `${index}.late`;

interface Watched {
  readonly index: number;
  readonly path: Raw;
  readonly descriptor: number;
  readonly was: Stats;
}

const isWritten = (now: Stats, was: Stats): boolean =>
  now.size !== was.size || now.mtimeMs !== was.mtimeMs;

export class LateWrites {
  readonly #folder: string;
  readonly #watched: Watched[] = [];

  constructor(journal: string) {
    this.#folder = join(journal, FILES.replaced);
  }

  /** Call before the file is replaced. Returns the stamp that it must still have then. */
  watch(root: string, path: Raw, index: number, was: Stats): string {
    if (!was.isFile() || this.#watched.length >= MOST_WATCHED) return stampOf(was);
    const descriptor = openSync(under(root, path), 'r');
    this.#watched.push({ index, path, was, descriptor });
    try {
      // A second name keeps those writes even if this process is killed. It changes the stamp.
      linkSync(under(root, path), join(this.#folder, lateName(index)));
    } catch {
      // The journal is on another file system, or on one without links. `close` copies the file then.
      return stampOf(was);
    }
    const now = fstatSync(descriptor);
    return stampOf(isWritten(now, was) || now.ino !== was.ino || now.mode !== was.mode ? was : now);
  }

  /** Returns the first file that was written to. */
  close(): Raw | undefined {
    try {
      const written = this.#watched.filter(({ descriptor, was }) =>
        isWritten(fstatSync(descriptor), was),
      );
      for (const { index, descriptor, was } of written) {
        if (entryAt(this.#folder, lateName(index))) continue;
        const draft = join(this.#folder, 'draft');
        writeFileSync(draft, readFileSync(descriptor));
        chmodSync(draft, was.mode & 0o777);
        renameSync(draft, join(this.#folder, lateName(index)));
      }
      return written[0]?.path;
    } finally {
      for (const { descriptor } of this.#watched) closeSync(descriptor);
    }
  }
}
