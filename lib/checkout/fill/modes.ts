/** The modes that a checkout's files and folders have been given. They are remembered, to be taken back. */

import { chmodSync, existsSync, type Stats } from 'node:fs';
import { z } from 'zod';
import { entryAt, isRealFolder, parentOf, type Raw, under } from '../../system/entries.ts';
import { readLines, writeLines } from '../../system/lines-file.ts';
import { modeFor } from '../../system/modes.ts';
import { pace } from '../../system/pace.ts';

export type Modes = ReadonlyMap<Raw, number>;

export const modesGiven = async (file: string): Promise<Modes> =>
  new Map(existsSync(file) ? await readLines(file, z.tuple([z.string(), z.number()])) : []);

/** Returns whether it had another. */
export function setMode(root: string, path: Raw, entry: Stats, modes: Modes): boolean {
  const mode = modeFor(entry, modes.get(path));
  // A command may have put a link on the way, and this runs outside its sandbox.
  if (mode === (entry.mode & 0o777) || !isRealFolder(root, parentOf(path))) return false;
  chmodSync(under(root, path), mode);
  return true;
}

/** Resolves to whether any file's mode has changed. */
export async function giveModes(root: string, file: string, modes: Modes): Promise<boolean> {
  const paths = new Set([...(await modesGiven(file)).keys(), ...modes.keys()]);
  let hasChanged = false;
  for (const path of paths) {
    await pace();
    const entry = entryAt(root, path);
    if (entry && setMode(root, path, entry, modes)) hasChanged ||= entry.isFile();
  }
  if (paths.size > 0) await writeLines(file, modes);
  return hasChanged;
}
