/**
 * A private repository over the user's work tree. It can read their history, and owns all that its
 * snapshots hold, since their `git gc` may drop anything. Their index and objects are never written.
 * Their repository's config is not applied either: a child can write it, and git
 * would run the programs that it names outside the sandbox.
 */

import { hash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { contentsOf, streamWhole, writeIfChanged } from '../../system/write-whole.ts';
import { type GitOptions, git, gitText } from '../run.ts';
import { listSettings, openSettings, type Setting } from '../settings.ts';

export interface Shadow {
  /** The root of the user's work tree. */
  readonly root: string;
  /** The user's own git directory. */
  readonly gitDirectory: string;
  /** Where their objects and refs are. In a linked worktree it differs from `gitDirectory`. */
  readonly commonDirectory: string;
  /** Runs git in the private repository, from `root`. */
  readonly options: GitOptions;
  readonly directory: string;
  /** The user's settings for this repository that a check may have, as a config file. */
  readonly settings: string;
}

/** Settings that say how to read the work tree, and name no program. */
const INERT_SETTINGS =
  /^core\.(filemode|autocrlf|eol|symlinks|ignorecase|precomposeunicode|excludesfile)$/;

/** Lets git read the user's objects. It then writes none that they have. */
export const HISTORY = 'GIT_ALTERNATE_OBJECT_DIRECTORIES';
/** In the private repository: present if some snapshots can only be read with the user's objects. */
export const HAS_BORROWED = 'has-borrowed';
/** In the private repository: patterns for the user's files that a change has stopped git from ignoring. */
export const ONCE_IGNORED = 'once-ignored';

/** The mode of a submodule's entry in a tree or an index. */
export const SUBMODULE = '160000';

/** Found by looking, since the repository's config could name any folder as its work tree. */
export function repositoryRoot(directory: string): string | undefined {
  if (existsSync(join(directory, '.git'))) return directory;
  const above = dirname(directory);
  return above === directory ? undefined : repositoryRoot(above);
}

/** The folders that hold a path, nearest first: `a/b/`, `a/` and the empty root for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  const segments = path.split('/').slice(0, -1);
  return [
    ...segments.map((_, index) => `${segments.slice(0, index + 1).join('/')}/`).reverse(),
    '',
  ];
}

/** Built aside and moved in whole, since other tasks and hosts may be making it too. */
async function create(directory: string, format: string): Promise<void> {
  const draft = `${directory}-${randomUUID()}`;
  try {
    await mkdir(join(draft, 'info'), { recursive: true, mode: 0o700 });
    const init = ['init', '--quiet', '--bare', '--template=', '--shared=0600'];
    // Checkouts take this config, and their refs are written as files.
    const env = { GIT_DEFAULT_REF_FORMAT: 'files' };
    await git([...init, `--object-format=${format}`], { cwd: draft, env });
    await rename(draft, directory);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync(directory)) throw error;
  }
}

/** Makes `target` a copy of `source`, or removes it if there is no `source`. */
export const mirror = (source: string, target: string): Promise<void> =>
  existsSync(source) ? streamWhole(target, createReadStream(source)) : rm(target, { force: true });

const inertAmong = (settings: readonly Setting[]): Record<string, string> =>
  Object.fromEntries(
    settings.flatMap(({ key, value = 'true' }) => (INERT_SETTINGS.test(key) ? [[key, value]] : [])),
  );

/** Snapshots of ledger formats 1 and 2 borrow from the user. Those that follow must not. */
async function stopBorrowing(directory: string): Promise<void> {
  const alternates = join(directory, 'objects/info/alternates');
  if (!existsSync(alternates)) return;
  await writeFile(join(directory, HAS_BORROWED), '');
  await rm(alternates, { force: true });
}

export async function openShadow(home: string, root: string): Promise<Shadow> {
  const query = ['rev-parse', '--absolute-git-dir', '--git-common-dir', '--show-object-format'];
  const [answer, listed] = await Promise.all([gitText(query, { cwd: root }), listSettings(root)]);
  const [gitDirectory = '', common = '', format = ''] = answer.split('\n');
  const shared = resolve(root, common);
  const name = hash('sha256', [root, shared, format].join('\0'));
  const directory = join(home, name.slice(0, 24));
  if (!existsSync(directory)) await create(directory, format);
  await stopBorrowing(directory);
  await mirror(join(shared, 'shallow'), join(directory, 'shallow'));
  const patterns = [join(shared, 'info/exclude'), join(directory, ONCE_IGNORED)].map(contentsOf);
  writeIfChanged(join(directory, 'info/exclude'), patterns.join('\n'));
  // The rule after the user's own keeps a change from hiding its text by marking it binary.
  const attributes = `${contentsOf(join(shared, 'info/attributes'))}\n* !diff\n`;
  writeIfChanged(join(directory, 'info/attributes'), attributes);
  await utimes(directory, new Date(), new Date());
  const options = {
    cwd: root,
    // In quotes, since a colon would split the path.
    env: {
      GIT_DIR: directory,
      GIT_WORK_TREE: root,
      [HISTORY]: JSON.stringify(join(shared, 'objects')),
    },
    config: { ...inertAmong(listed), 'core.safecrlf': 'false', 'core.splitIndex': 'false' },
  };
  return {
    root,
    gitDirectory,
    commonDirectory: shared,
    directory,
    options,
    settings: openSettings(listed),
  };
}

/** Left out of snapshots even where a project forgets to ignore them. */
export const ALWAYS_IGNORED = [
  'node_modules/',
  '.pnpm-store/',
  '.venv/',
  'venv/',
  '__pycache__/',
  '.pytest_cache/',
];
