/** What lies outside a project and is its own all the same: what the user has linked it to, and the repository of which it is a worktree. */

import { hash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesIn, textOfFile } from './entries.ts';
import { pace } from './pace.ts';
import { physicalPath } from './paths.ts';

const DEEPEST_LINK = 2;

export const HOLDS_NO_PROJECT =
  /\/(node_modules|(site|dist)-packages|__pycache__|\.?venv|vendor\/[^/]+|\.cache|\.terraform|pkg\/mod|Library|AppData)$|^\/(bin|boot|dev|etc|lib\w*|nix|proc|run|sbin|snap|sys|usr|var)$/;

const noteOn = (dataDirectory: string, link: string): string =>
  join(dataDirectory, 'landed-links', hash('sha1', link));

/** Or one change could link to a secret, for the next one's check to read. */
export function noteLandedLink(dataDirectory: string, link: string): void {
  const note = noteOn(dataDirectory, link);
  mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
  writeFileSync(note, '');
}

export async function partsOf(folder: string, dataDirectory: string, depth = 0): Promise<string[]> {
  await pace();
  const parts: string[] = [];
  for (const entry of entriesIn(folder)) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) {
      if (!existsSync(noteOn(dataDirectory, path))) parts.push(physicalPath(folder, entry.name));
    } else if (entry.name === '.git') {
      const linked = /^gitdir: (.*)[\\/]worktrees[\\/]/.exec(textOfFile(path))?.[1];
      if (linked) parts.push(physicalPath(folder, linked));
    } else if (entry.isDirectory() && depth < DEEPEST_LINK && !HOLDS_NO_PROJECT.test(path))
      parts.push(...(await partsOf(path, dataDirectory, depth + 1)));
  }
  return parts;
}
