/** Searches the packages that only a checkout has: in a fresh clone, or until the user installs what has landed. */

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { wordsOnDisk } from '../../git/search.ts';
import { fileAt, namesAt, toRaw } from '../../system/entries.ts';
import { slashedPath } from '../../system/paths.ts';
import { wordsInArchives } from './archives.ts';
import { GRADLE_JARS } from './gradle.ts';
import { type Asking, isEnvironment, SCRIPTS } from './mentions.ts';
import { projectsIn } from './projects.ts';
import { CACHE } from './store.ts';

/** A check has just run on `tree` in the checkout at `root`. */
interface Run {
  readonly repository: Repository;
  readonly root: string;
  readonly tree: string;
  /** The keys of the installs that ran before it, and any `setup`. */
  readonly preparations: readonly string[];
}

const PACKAGE_FOLDER = /(^|\/)(node_modules|vendor|\.yarn)$/;
const ZIPS = `${CACHE}/yarn-global/cache`;

/** By repository: the digests of what has been searched, and the words found. */
const notes = new Map<string, { readonly searched: Set<string>; readonly found: Set<string> }>();

export const mentionedByFetched = ({ key }: Repository): ReadonlySet<string> =>
  notes.get(key)?.found ?? new Set();

export async function searchFetched(
  { repository, root, tree, preparations }: Run,
  asking: Asking,
  words: readonly string[],
): Promise<void> {
  // Gradle has no install, and fetches as it builds.
  const jars = join(root, CACHE, 'gradle', GRADLE_JARS);
  const groups = namesAt(jars);
  if (words.length === 0 || preparations.length + groups.length === 0) return;
  const here = slashedPath(repository.root, asking.workspace);
  const projects = await projectsIn(repository, tree, here);
  const state = [words, preparations, groups, projects.map(({ needs }) => needs)];
  const digest = hash('sha1', JSON.stringify(state));
  const note = notes.get(repository.key) ?? { searched: new Set(), found: new Set() };
  notes.set(repository.key, note);
  if (note.searched.has(digest)) return;
  const folders = [...new Set([here, ...projects.map(({ folder }) => folder)])];
  const pathsIn = (folder: string): string[] =>
    namesAt(join(root, folder)).map((name) => posix.join(folder, name));
  const installed = folders
    .flatMap(pathsIn)
    .filter((path) => PACKAGE_FOLDER.test(path) || isEnvironment(join(root, path)));
  // A link there leads to a zip of the user's, which may be any project's.
  const zips = [ZIPS, ...folders.map((folder) => posix.join(folder, '.yarn/cache'))]
    .flatMap(pathsIn)
    .filter((path) => fileAt(root, toRaw(path))?.isFile())
    .map((path) => join(root, path));
  const stores = join(root, CACHE);
  const found = await Promise.all([
    wordsOnDisk(root, installed, SCRIPTS, words),
    existsSync(stores) ? wordsOnDisk(stores, ['.'], [...SCRIPTS, 'go', 'rs'], words) : [],
    wordsInArchives(repository, asking, groups.length > 0 ? [jars, ...zips] : zips, words),
  ]);
  for (const word of found.flat()) note.found.add(word);
  note.searched.add(digest);
}
