/** Shares out the free space on the disk that holds the checkouts. */

import { randomBytes } from 'node:crypto';
import { statfsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../core/refusal.ts';
import { hasCode } from './entries.ts';

/** Kept free for the ledger, and for what commands write. */
export const MARGIN_BYTES = 64 * 2 ** 20;
const PROBE_BYTES = 256 * 1024;

/** The work can go on once the disk has `bytes` free. */
export class NoRoom extends Error {
  readonly bytes: number;

  constructor(bytes: number) {
    super(`The disk needs ${Math.ceil(bytes / 2 ** 20)} MB free.`);
    this.bytes = bytes;
  }
}

export const isDiskFull = (error: unknown): boolean =>
  hasCode(error, 'ENOSPC', 'EDQUOT') ||
  // Not every version of Node has a name for a spent quota.
  (error instanceof Error && 'errno' in error && error.errno === -constants.errno.EDQUOT) ||
  // Git gives the system's reason only as text.
  /No space left on device|quota exceeded|Out of diskspace/i.test(messageOf(error));

/** Git often leaves out why a write failed, so another is tried where it was writing. */
export async function requireSomeRoom(folder: string): Promise<void> {
  const probe = join(folder, 'probe');
  await writeFile(probe, randomBytes(PROBE_BYTES)).finally(() => rm(probe, { force: true }));
}

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export class Room {
  readonly #folder: string;
  readonly #removeSpare: () => Promise<boolean>;
  /** What the checkouts that are being filled will take. */
  #promised = 0;

  /** `removeSpare` resolves to false if there is none. */
  constructor(folder: string, removeSpare: () => Promise<boolean>) {
    this.#folder = folder;
    this.#removeSpare = removeSpare;
  }

  get bytes(): number {
    return freeBytes(this.#folder) - this.#promised;
  }

  /** Runs `fill`, which writes `bytes`, if `more` would still be free afterwards. Throws `NoRoom`. */
  async take(bytes: number, more: number, fill: () => Promise<void>): Promise<void> {
    const needed = bytes + more + MARGIN_BYTES;
    while (this.bytes < needed) if (!(await this.#removeSpare())) throw new NoRoom(needed);
    this.#promised += bytes;
    try {
      await fill();
    } catch (error) {
      throw isDiskFull(error) ? new NoRoom(needed) : error;
    } finally {
      this.#promised -= bytes;
    }
  }
}
