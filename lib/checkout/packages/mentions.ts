/** Searches the code of a project's packages, in which an SDK names the variable or the file that it reads. */

import { hash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { wordsOnDisk } from '../../git/search.ts';
import { isPackageFolder } from '../../git/snapshots/ignored.ts';
import { entryAt, readable, signatureOf } from '../../system/entries.ts';
import { slashedPath } from '../../system/paths.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { wordsInArchives } from './archives.ts';
import type { Project, Sources } from './ecosystem.ts';
import { projectsIn } from './projects.ts';
import { sharedSites, sitePackagesOf } from './python-sites.ts';

export interface Asking {
  readonly workspace: string;
  /** Those that will use the packages. */
  readonly commands: readonly string[];
  readonly packageRoot: string;
  readonly signal: AbortSignal;
}

export const SCRIPTS = ['js', 'mjs', 'cjs', 'py', 'rb', 'php'];

const whole = (root: string, extensions: readonly string[]): Sources => ({
  root,
  folders: ['.'],
  extensions,
});

export const isEnvironment = (path: string): boolean => existsSync(join(path, 'pyvenv.cfg'));

async function sourcesOf(
  repository: Repository,
  projects: readonly Project[],
  commands: readonly string[],
): Promise<Sources[]> {
  const { root } = repository;
  const tops = (await repository.listIgnored()).tops.map((top) => top.replace(/\/$/, ''));
  const pathOf = (top: string): string => join(root, readable(top));
  const isInstalled = (top: string): boolean =>
    isPackageFolder(top) || /(^|\/)vendor(\/bundle)?$/.test(top) || isEnvironment(pathOf(top));
  // Git follows no link.
  const { link = [], real = [] } = Object.groupBy(tops.filter(isInstalled), (top) =>
    entryAt(root, top)?.isSymbolicLink() ? 'link' : 'real',
  );
  const needsPython =
    ![...link, ...real].map(pathOf).some(isEnvironment) &&
    (projects.some(({ ecosystem }) => ecosystem.name === 'python') ||
      /\b(python|pytest)/.test(commands.join(' ')));
  return [
    { root, folders: real.map(readable), extensions: SCRIPTS },
    ...link.map((top) => whole(pathOf(top), SCRIPTS)),
    ...(needsPython ? await sharedSites(root) : []).map((site) => whole(site, ['py'])),
    ...projects.flatMap((project) => project.ecosystem.sources?.(project) ?? []),
  ].filter(({ root, folders }) => folders.length > 0 && existsSync(root));
}

/** An install changes these. */
const signaturesOf = ({ root, folders }: Sources): string[] =>
  folders
    .flatMap((folder) => [join(root, folder), ...sitePackagesOf(join(root, folder))])
    .flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? [])
    .map(signatureOf);

/** Those of `words` that any package has. The answer is kept until the packages change. */
export async function mentionedByPackages(
  repository: Repository,
  tree: string,
  asking: Asking,
  words: readonly string[],
): Promise<Set<string>> {
  const found = new Set<string>();
  if (words.length === 0) return found;
  const { workspace, commands } = asking;
  const projects = await projectsIn(repository, tree, slashedPath(repository.root, workspace));
  for (const sources of await sourcesOf(repository, projects, commands)) {
    const { root, folders, extensions } = sources;
    const path = join(repository.shadow.directory, `mentions-${hash('sha1', root + extensions)}`);
    const state = [words, folders, signaturesOf(sources), projects.map(({ needs }) => needs)];
    const key = hash('sha1', JSON.stringify(state));
    const [keptKey, ...kept] = contentsOf(path).split('\n');
    const own = keptKey === key ? kept : await wordsOnDisk(root, folders, extensions, words);
    writeIfChanged(path, [key, ...own].join('\n'));
    for (const word of own) found.add(word);
  }
  const places = projects.flatMap((each) => each.ecosystem.archives?.(each, commands) ?? []);
  return found.union(new Set(await wordsInArchives(repository, asking, places, words)));
}
