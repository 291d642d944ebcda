/** Divides a diff into shares, each small enough for one reviewer to read in full. */

import { inReadingOrder, piecesOfPatch } from '../reading-order.ts';
import { LOCK_FILE, type TaggedChange } from './tags.ts';

export const SHARE = { characters: 100_000, most: 4, lockFile: 10_000 } as const;

export interface Share {
  readonly changes: TaggedChange[];
  text: string;
}

export interface Division {
  /** Never empty: a review without a diff has one empty share. */
  readonly shares: readonly Share[];
  /** Long lock files, of which a share has only the name. */
  readonly summarised: readonly string[];
  /** Files whose patch, or the end of it, found no room. */
  readonly left: readonly string[];
}

const isLongLockFile = ({ path, patch }: TaggedChange): boolean =>
  LOCK_FILE.test(path) && patch.length > SHARE.lockFile;

function piecesOf(change: TaggedChange): Generator<string> {
  const { patch } = change;
  const summary = `${patch.slice(0, patch.indexOf('\n') + 1)}(a long lock file: see the whole diff)\n`;
  return piecesOfPatch(isLongLockFile(change) ? summary : patch, SHARE.characters);
}

export function divide(changes: readonly TaggedChange[]): Division {
  const shares: Share[] = [{ changes: [], text: '' }];
  const left: string[] = [];
  const place = (change: TaggedChange, piece: string): boolean => {
    const share =
      shares.find(({ text }) => text.length + piece.length <= SHARE.characters) ??
      (shares.length < SHARE.most ? shares[shares.push({ changes: [], text: '' }) - 1] : undefined);
    if (!share) return false;
    if (share.changes.at(-1) !== change) share.changes.push(change);
    share.text += piece;
    return true;
  };
  for (const change of inReadingOrder(changes, SHARE.characters)) {
    if (!piecesOf(change).every((piece) => place(change, piece))) left.push(change.path);
  }
  return { shares, left, summarised: changes.filter(isLongLockFile).map(({ path }) => path) };
}
