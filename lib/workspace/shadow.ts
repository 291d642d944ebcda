/**
 * A private repository over the user's work tree, which borrows their objects. Their index and objects
 * are never written. Their repository's config is not applied either: a child can write it, and git
 * would run the programs that it names outside the sandbox.
 */

import { hash, randomUUID } from 'node:crypto';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type GitOptions, git, gitText, NO_FILE, splitZ } from './git.ts';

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
}

/** Settings that say how to read the work tree, and name no program. */
const INERT_SETTINGS =
  '^core\\.(filemode|autocrlf|eol|symlinks|ignorecase|precomposeunicode|excludesfile)$';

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
async function create(directory: string, format: string, objects: string): Promise<void> {
  const draft = `${directory}-${randomUUID()}`;
  try {
    await mkdir(join(draft, 'info'), { recursive: true, mode: 0o700 });
    const init = ['init', '--quiet', '--bare', '--template=', '--shared=0600'];
    // Checkouts take this config, and their refs are written as files.
    const env = { GIT_DEFAULT_REF_FORMAT: 'files' };
    await git([...init, `--object-format=${format}`], { cwd: draft, env });
    await writeFile(join(draft, 'objects/info/alternates'), `${objects}\n`, { mode: 0o600 });
    await rename(draft, directory);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync(directory)) throw error;
  }
}

async function mirror(source: string, target: string): Promise<void> {
  if (!existsSync(source)) return rm(target, { force: true });
  const draft = `${target}-${randomUUID()}`;
  await copyFile(source, draft);
  await rename(draft, target);
}

/** The user's own, and then one that keeps a change from hiding its text by marking it binary. */
async function writeAttributes(directory: string, shared: string): Promise<void> {
  const read = (path: string): string => (existsSync(path) ? readFileSync(path, 'latin1') : '');
  const text = `${read(join(shared, 'info/attributes'))}\n* !diff\n`;
  const target = join(directory, 'info/attributes');
  if (read(target) === text) return;
  const draft = `${target}-${randomUUID()}`;
  await writeFile(draft, text, { encoding: 'latin1', mode: 0o600 });
  await rename(draft, target);
}

async function inertSettings(cwd: string): Promise<Record<string, string>> {
  const found = await git(['config', '-z', '--get-regexp', INERT_SETTINGS], { cwd, tolerate: [1] });
  return Object.fromEntries(
    splitZ(found).map((entry) => {
      const [key, value = 'true'] = entry.split('\n');
      return [key, value];
    }),
  );
}

export async function openShadow(home: string, root: string): Promise<Shadow> {
  const query = ['rev-parse', '--absolute-git-dir', '--git-common-dir', '--show-object-format'];
  const [answer, config] = await Promise.all([gitText(query, { cwd: root }), inertSettings(root)]);
  const [gitDirectory = '', common = '', format = ''] = answer.split('\n');
  const shared = resolve(root, common);
  const name = hash('sha256', [root, shared, format].join('\0'));
  const directory = join(home, name.slice(0, 24));
  if (!existsSync(directory)) await create(directory, format, join(shared, 'objects'));
  for (const file of ['info/exclude', 'shallow']) {
    await mirror(join(shared, file), join(directory, file));
  }
  await writeAttributes(directory, shared);
  await utimes(directory, new Date(), new Date());
  const options = {
    cwd: root,
    env: { GIT_DIR: directory, GIT_WORK_TREE: root },
    config: { ...config, 'core.safecrlf': 'false', 'core.splitIndex': 'false' },
  };
  return { root, gitDirectory, commonDirectory: shared, directory, options };
}

async function withIndex<Result>(
  { directory, options }: Shadow,
  work: (options: GitOptions, index: string) => Promise<Result>,
): Promise<Result> {
  const index = join(directory, `index-${randomUUID()}`);
  try {
    return await work({ ...options, env: { ...options.env, GIT_INDEX_FILE: index } }, index);
  } finally {
    await rm(index, { force: true });
  }
}

/** Does nothing if there is no such index yet. */
export async function copyIndex(source: string, target: string): Promise<void> {
  if (!existsSync(source)) return;
  const { atime, mtime } = await stat(source);
  await copyFile(source, target);
  // Git rereads the files that are as new as the index, so the copy must not look newer.
  await utimes(target, atime, new Date(mtime.getTime() - 1));
}

/** A copy of the user's index spares hashing unchanged files. */
async function borrowIndex({ directory, gitDirectory }: Shadow, index: string): Promise<void> {
  await copyIndex(join(gitDirectory, 'index'), index);
  for (const name of await readdir(gitDirectory)) {
    if (!name.startsWith('sharedindex.') || existsSync(join(directory, name))) continue;
    await mirror(join(gitDirectory, name), join(directory, name));
  }
}

/** Left out of snapshots even where a project forgets to ignore them. */
export const ALWAYS_IGNORED = [
  'node_modules/',
  '.venv/',
  'venv/',
  '__pycache__/',
  '.pytest_cache/',
];

/** The entries of the index in `gitDirectory`, and if asked, the paths in it that a pattern ignores. */
export function listIndex(
  shadow: Shadow,
  gitDirectory: string,
  withIgnored: boolean,
): Promise<[entries: string[], ignored: string[]]> {
  return withIndex(shadow, async (options, index) => {
    await borrowIndex({ ...shadow, gitDirectory }, index);
    const list = async (...flags: string[]): Promise<string[]> =>
      splitZ(await git(['ls-files', '-z', '--cached', ...flags], options), 'latin1');
    const patterns = ['--exclude-standard', ...ALWAYS_IGNORED.map((each) => `--exclude=${each}`)];
    return Promise.all([list('--stage'), withIgnored ? list('--ignored', ...patterns) : []]);
  });
}

/**
 * The work tree as a commit would hold it, untracked files included, for comparing with commits.
 * Marks and checkouts use trees.ts instead.
 */
export function writeTree(shadow: Shadow): Promise<string> {
  return withIndex(shadow, async (options, index) => {
    await borrowIndex(shadow, index);
    // Unlike `git add`, these two never run git inside a submodule, where its config would apply.
    const list = ['ls-files', '-z', '--modified', '--others', '--exclude-standard'];
    // Latin-1 carries any bytes there and back, and a file's name need not be UTF-8.
    const listed = new Set(splitZ(await git(list, options), 'latin1'));
    // A final slash marks a nested repository. Sorted, a file leaves before a folder of its name comes.
    const paths = [...listed].filter((path) => !path.endsWith('/')).sort();
    const isLink = (path: string): boolean =>
      listed.has(path) &&
      lstatSync(Buffer.concat([Buffer.from(`${shadow.root}/`), Buffer.from(path, 'latin1')]), {
        throwIfNoEntry: false,
      })?.isSymbolicLink() === true;
    // Git refuses a path below a link. Adding the link replaces what was there.
    const input = paths
      .filter((path) => !foldersAbove(path).some((folder) => isLink(folder.slice(0, -1))))
      .map((path) => `${path}\0`);
    if (input.length > 0) {
      const update = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
      await git(update, { ...options, input: Buffer.from(input.join(''), 'latin1') });
    }
    return gitText(['write-tree', '--missing-ok'], options);
  });
}

/** Writes a tree's files into an empty folder. No filter runs, and a link becomes a plain file. */
export function checkOut(shadow: Shadow, tree: string, folder: string): Promise<void> {
  return withIndex(shadow, async ({ env, signal }) => {
    const options = {
      cwd: folder,
      signal,
      env: { ...env, GIT_WORK_TREE: folder, GIT_CONFIG_GLOBAL: NO_FILE, GIT_CONFIG_NOSYSTEM: '1' },
      config: { 'core.symlinks': 'false' },
    };
    await git(['read-tree', tree], options);
    await git(['checkout-index', '--all', '--force'], options);
  });
}
