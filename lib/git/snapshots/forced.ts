/** The files that the user keeps in git although a pattern ignores them, in submodules too. */

import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { entryAt, type Raw, readable, signatureAt } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { type Folder, type IndexEntry, pathsFrom, setInIndex, withScratchIndex } from '../trees.ts';
import { type Shadow, SUBMODULE } from './shadow.ts';
import { listIndex } from './user-index.ts';

export interface Forced {
  readonly paths: ReadonlySet<Raw>;
  /** The signatures of git's own files that the answer depends on, from before they were read. */
  readonly sources: ReadonlyMap<string, string | undefined>;
}

/** Found by looking, since git would apply the submodule's config. */
export function gitDirectoryOf(folder: string): string | undefined {
  const entry = entryAt(folder, '.git');
  if (!entry?.isFile()) return entry && join(folder, '.git');
  const [, named] = /^gitdir: (.*)/.exec(readFileSync(join(folder, '.git'), 'utf8')) ?? [];
  return named && resolve(folder, named);
}

export async function forcedFiles(shadow: Shadow, folder: Folder): Promise<Forced> {
  const paths = new Set<Raw>();
  const sources = new Map<string, string | undefined>();
  const dependOn = (file: string): unknown => sources.set(file, signatureAt(file, ''));
  dependOn(join(shadow.directory, 'info/exclude'));
  const inSubmodules: IndexEntry[] = [];
  const read = async (gitDirectory: string, prefix: Raw): Promise<void> => {
    dependOn(join(gitDirectory, 'index'));
    const [all, ignored] = await listIndex(shadow, gitDirectory, prefix === '');
    for (const path of ignored) paths.add(path);
    for (const line of all) {
      if (prefix === '' && !line.startsWith(SUBMODULE)) continue;
      await pace();
      const [mode = '', id = ''] = line.split(' ', 2);
      const path = prefix + line.slice(line.indexOf('\t') + 1);
      if (mode !== SUBMODULE) {
        inSubmodules.push({ mode, id, path });
        continue;
      }
      paths.delete(path);
      // It may be checked out later.
      dependOn(join(shadow.root, readable(path), '.git'));
      const isFolder = entryAt(shadow.root, path)?.isDirectory();
      const inner = isFolder && gitDirectoryOf(join(shadow.root, readable(path)));
      if (inner && existsSync(inner)) await read(inner, `${path}/`);
    }
  };
  await read(shadow.gitDirectory, '');
  // A snapshot takes a submodule for a plain folder, so the patterns above it reach into it.
  if (inSubmodules.length > 0) {
    await withScratchIndex(folder, async (scratch) => {
      await setInIndex(inSubmodules, scratch);
      for (const path of await ignoredIn(scratch)) paths.add(path);
    });
  }
  return { paths, sources };
}

/** The entries of the folder's index that a pattern ignores. */
export const ignoredIn = (folder: Folder): Promise<Raw[]> =>
  pathsFrom(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], folder);
