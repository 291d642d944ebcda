/** Of a file's mode, git keeps only whether it is executable. */

import type { Stats } from 'node:fs';

/** Read once, since reading it sets it for a moment. */
const UMASK = process.umask();

const hasMode = (entry: Stats): boolean =>
  process.platform !== 'win32' && (entry.isFile() || entry.isDirectory());

/** `mode`, with the right to execute given to all who may read, or taken from all. */
export const withExecutable = (mode: number, isExecutable: boolean): number =>
  isExecutable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;

/**
 * What the entry's mode is to be: `wanted`, or else as git would write it. Whether a file is executable stays
 * as it is, since that is part of a tree, and a folder stays open to its owner, who must change trees in it.
 */
export function modeFor(entry: Stats, wanted = 0o777 & ~UMASK): number {
  if (!hasMode(entry)) return entry.mode & 0o777;
  if (entry.isDirectory()) return wanted | 0o700;
  const isExecutable = (entry.mode & 0o100) !== 0;
  const agrees = isExecutable === ((wanted & 0o100) !== 0);
  return (agrees ? wanted : withExecutable(wanted, isExecutable)) | 0o400;
}

export const isPlainMode = (entry: Stats): boolean => modeFor(entry) === (entry.mode & 0o777);
