/** The files that a task wrote and that are no part of its change, in a list short enough to show. */

import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { type Raw, readable } from '../../system/entries.ts';

const MOST_IN_A_FOLDER = 5;
const MOST_NAMED = 50;

/** An ignored folder with many of them stands for them all. `tops` has the outermost such folders. */
export function inShort(files: readonly Raw[], tops: readonly Raw[]): string[] {
  const folders = new Set(tops);
  const byTop = Map.groupBy(
    files,
    (path) => foldersAbove(path).findLast((folder) => folders.has(folder)) ?? path,
  );
  return [...byTop]
    .flatMap(([top, own]) => (own.length > MOST_IN_A_FOLDER ? [top] : own))
    .sort()
    .slice(0, MOST_NAMED)
    .map(readable);
}
