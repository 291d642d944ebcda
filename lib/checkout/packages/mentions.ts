/** Searches the code of a project's packages, in which an SDK names the variable or the file that it reads. */

import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Repository } from '../../git/repository.ts';
import { wordsOnDisk } from '../../git/search.ts';
import { isPackageFolder } from '../../git/snapshots/ignored.ts';
import { entryAt, readable, signatureOf } from '../../system/entries.ts';
import { slashedPath } from '../../system/paths.ts';
import { inheritedEnvironment, isProgram, placesOf } from '../../system/programs.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { wordsInArchives } from './archives.ts';
import type { Project, Sources } from './ecosystem.ts';
import { projectsIn } from './projects.ts';
import { activeEnvironment, SYSTEM_PYTHON, sitePackagesOf } from './python.ts';

export interface Asking {
  readonly workspace: string;
  /** Those that will use the packages. */
  readonly commands: readonly string[];
  readonly packageRoot: string;
  readonly signal: AbortSignal;
}

export const SCRIPTS = ['js', 'mjs', 'cjs', 'py', 'rb', 'php'];
const PYTHON_MS = 20_000;
const PRINT_SITES =
  'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';

const whole = (root: string, extensions: readonly string[]): Sources => ({
  root,
  folders: ['.'],
  extensions,
});

export const isEnvironment = (path: string): boolean => existsSync(join(path, 'pyvenv.cfg'));

/** Where the Python of a project with no environment of its own keeps its packages. */
async function sharedSites(root: string): Promise<string[]> {
  const active = activeEnvironment();
  if (active) return sitePackagesOf(active);
  const python = placesOf(SYSTEM_PYTHON, process.env.PATH).find(isProgram);
  if (!python) return [];

  const PYENV_VERSION = /^\w[\w.-]*$/m.exec(contentsOf(join(root, '.python-version')))?.[0];
  const env = { PYENV_VERSION, ...inheritedEnvironment() };
  // Not in the project, whose files must run only in the sandbox.
  const options = { cwd: tmpdir(), env, timeout: PYTHON_MS, windowsHide: true };
  return promisify(execFile)(python, ['-I', '-c', PRINT_SITES], options).then(
    ({ stdout }) => stdout.split(/\r?\n/).filter(Boolean),
    // A Python that does not start runs no test either.
    () => [],
  );
}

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
