/**
 * Git trees that hold a folder's files byte for byte: no filter runs, and no line ending is converted.
 * A submodule or a nested repository counts as a plain folder. Only the private repository is used,
 * never the folder's own `.git`, whose config a child can write.
 */

import { randomUUID } from 'node:crypto';
import { existsSync, utimesSync } from 'node:fs';
import { copyFile, mkdir, rm, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { entryAt, type Raw, readable } from '../system/entries.ts';
import { pace } from '../system/pace.ts';
import { contentsOf, writeIfChanged } from '../system/write-whole.ts';
import { respelled } from './letter-case.ts';
import { gitOnObjects } from './recent.ts';
import { type GitOptions, git, gitText, NO_FILE, splitZ } from './run.ts';
import { ALWAYS_IGNORED, HAS_BORROWED, HISTORY, type Shadow } from './snapshots/shadow.ts';

/** Runs git in the private repository, over the folder `cwd`, with an index that belongs to it. */
export type Folder = GitOptions & { readonly index: string };

export const RAW_ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n';

const SEED = '.dsh-sisyphus-seed';
const TRIES = 3;
/** A file's time comes from a clock that may lag the process's by a few ticks. */
const CLOCK_LAG_MS = 20;

/** Hides the user's objects, so that git stores every object that it writes, even one that they have. */
export const withoutHistory = <Options extends GitOptions>(options: Options): Options => ({
  ...options,
  env: { ...options.env, [HISTORY]: '' },
});

/** For commands on the user's commits. */
export const withHistory = (raw: GitOptions, { options }: Shadow): GitOptions => ({
  ...raw,
  env: { ...raw.env, [HISTORY]: options.env?.[HISTORY] ?? '' },
});

/** The private repository's objects under other attributes, which git keeps per repository. */
export async function openRaw({ directory, options }: Shadow): Promise<GitOptions> {
  const raw = join(directory, 'raw');
  await mkdir(join(raw, 'refs'), { recursive: true, mode: 0o700 });
  await mkdir(join(raw, 'info'), { recursive: true, mode: 0o700 });
  const read = (name: string): string => contentsOf(join(directory, name));
  const files = {
    HEAD: read('HEAD'),
    config: read('config'),
    'info/attributes': RAW_ATTRIBUTES,
    'info/exclude': [read('info/exclude'), ...ALWAYS_IGNORED, ''].join('\n'),
  };
  for (const [name, text] of Object.entries(files)) writeIfChanged(join(raw, name), text);
  const { env } = existsSync(join(directory, HAS_BORROWED)) ? options : withoutHistory(options);
  return {
    ...options,
    env: { ...env, GIT_DIR: raw, GIT_OBJECT_DIRECTORY: join(directory, 'objects') },
    config: {
      ...options.config,
      'core.autocrlf': 'false',
      'core.compression': '0',
      // After a power cut, an object that was not flushed would be there, but empty.
      'core.fsync': 'loose-object',
      'core.fsyncMethod': 'batch',
      'core.ignoreStat': 'false',
      'core.sparseCheckout': 'false',
      'core.untrackedCache': 'false',
      'submodule.recurse': 'false',
      'color.grep': 'never',
      'checkout.workers': '0',
      // Git would otherwise skip a name such as `git~1`, which means `.git` only on Windows.
      'core.protectNTFS': String(process.platform === 'win32' || !!process.env.WSL_DISTRO_NAME),
      // Above this size git would write a pack, which cannot be pruned file by file.
      'core.bigFileThreshold': '1024g',
    },
  };
}

export const folderAt = (raw: GitOptions, root: string, index: string): Folder => ({
  ...raw,
  index,
  cwd: root,
  env: { ...raw.env, GIT_WORK_TREE: root, GIT_INDEX_FILE: index },
});

export const pathsFrom = async (args: readonly string[], options: GitOptions): Promise<Raw[]> =>
  splitZ(await git(args, options), 'latin1');

/** False once a part of the tree has been pruned. */
export const isWhole = async (raw: GitOptions, tree: string): Promise<boolean> =>
  git(['rev-list', '--quiet', '--objects', tree], raw).then(
    () => true,
    () => false,
  );

export const pathsInTree = (raw: GitOptions, tree: string): Promise<Raw[]> =>
  pathsFrom(['ls-tree', '-r', '-z', '--name-only', tree], raw);

const feed = (
  args: readonly string[],
  records: readonly Raw[],
  options: GitOptions,
): Promise<unknown> =>
  records.length === 0
    ? Promise.resolve()
    : git(args, { ...options, input: Buffer.from(`${records.join('\0')}\0`, 'latin1') });

export const addToIndex = (paths: readonly Raw[], folder: GitOptions): Promise<unknown> =>
  feed(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], paths, folder);

export const dropFromIndex = (paths: readonly Raw[], folder: GitOptions): Promise<unknown> =>
  feed(['update-index', '--force-remove', '-z', '--stdin'], paths, folder);

export const skipInIndex = (paths: readonly Raw[], folder: GitOptions): Promise<unknown> =>
  feed(['update-index', '--skip-worktree', '-z', '--stdin'], paths, folder);

/** Replaces whatever is in the way, and follows no link. */
export const writeFromIndex = (paths: readonly Raw[], folder: Folder): Promise<unknown> =>
  feed(['checkout-index', '--force', '--index', '-z', '--stdin'], paths, folder);

export interface IndexEntry {
  readonly mode: string;
  readonly id: string;
  readonly path: Raw;
}

/** An entry whose mode is `ABSENT` removes its path. */
export const setInIndex = (entries: readonly IndexEntry[], options: GitOptions): Promise<unknown> =>
  feed(
    ['update-index', '-z', '--index-info'],
    entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`),
    options,
  );

/** Git lists a nested repository as one entry, until the index holds some path within it. */
async function untrackedFiles(folder: Folder, list: readonly string[]): Promise<Raw[]> {
  const seeds = new Set<Raw>();
  for (;;) {
    const others = await pathsFrom(list, folder);
    const nested = others.filter((path) => path.endsWith('/') && !seeds.has(path + SEED));
    if (nested.length === 0) {
      await dropFromIndex([...seeds], folder);
      return others.filter((path) => !path.endsWith('/'));
    }
    const id = await gitText(['hash-object', '--stdin'], folder);
    for (const path of nested) seeds.add(path + SEED);
    await setInIndex(
      nested.map((path) => ({ mode: '100644', id, path: path + SEED })),
      folder,
    );
  }
}

/** The files in a folder that differ from its index. */
export interface Found {
  readonly added: readonly Raw[];
  readonly edited: readonly Raw[];
}

export interface Selection {
  /** Only this folder is looked at. */
  readonly within?: string;
  /** Picks the files whose entries are to stay as they are, or absent. */
  readonly omit: (found: Found) => Promise<ReadonlySet<Raw>>;
}

/** The paths in the folder's index whose files differ from it, and those that are gone. */
export async function touchedIn(folder: Folder): Promise<{ edited: Raw[]; gone: Raw[] }> {
  const list = ['diff-files', '-z', '--name-status', '--ignore-submodules=all'];
  const fields = await pathsFrom(list, folder);
  const having = (isWanted: (status?: string) => boolean): Raw[] =>
    fields.filter((_, index) => index % 2 === 1 && isWanted(fields[index - 1]));
  return { edited: having((status) => status !== 'D'), gone: having((status) => status === 'D') };
}

async function updateOnce(folder: Folder, { within = '.', omit }: Selection): Promise<Raw[]> {
  const began = new Date(Date.now() - CLOCK_LAG_MS);
  const listOthers = ['ls-files', '-z', '--others', '--exclude-standard', '--', within];
  const [touched, added] = await Promise.all([
    touchedIn(folder),
    untrackedFiles(folder, listOthers),
  ]);
  const { fresh, outdated } = await respelled(folder, listOthers);
  const gone = new Set([...touched.gone, ...outdated]);
  const edited = [...touched.edited.filter((path) => !gone.has(path)), ...fresh];
  const omitted = await omit({ added, edited });
  const taken = [...edited, ...added].filter((path) => !omitted.has(path));
  await dropFromIndex([...gone], folder);
  await addToIndex(taken, folder);
  // Git reads a file again for as long as the index dates from the same second as that file. Every
  // file has just been compared, so it is safe to move the index's date up to when that began.
  const written = entryAt(folder.index, '')?.mtime;
  if (written && written < began) utimesSync(folder.index, began, began);
  return [...gone, ...taken];
}

/**
 * Brings the folder's index up to date, and returns the paths that it had to look at. The index is
 * kept between calls, so a file is read again only once it has changed.
 */
export async function updateIndex(folder: Folder, selection: Selection): Promise<Raw[]> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await updateOnce(folder, selection);
    } catch (error) {
      // Git gives up on a file that changes while it is being read.
      if (tries === TRIES || folder.signal?.aborted) throw error;
    }
  }
}

export const treeOfIndex = (options: GitOptions): Promise<string> =>
  gitText(['write-tree', '--missing-ok'], options);

/** Does nothing if there is no such index yet. */
export async function copyIndex(source: string, target: string): Promise<void> {
  if (!existsSync(source)) return;
  const { atime, mtime } = await stat(source);
  await copyFile(source, target);
  // Git rereads the files that are as new as the index, so the copy must not look newer.
  await utimes(target, atime, new Date(mtime.getTime() - 1));
}

/** Gives `work` an empty index of its own. */
export async function withScratchIndex<Result>(
  raw: GitOptions,
  work: (options: Folder) => Promise<Result>,
): Promise<Result> {
  const index = resolve(raw.env?.GIT_DIR ?? '', `index-${randomUUID()}`);
  try {
    return await work(folderAt(raw, raw.cwd, index));
  } finally {
    await rm(index, { force: true });
  }
}

/** Git's modes for a path that is not there, and for a symbolic link. */
export const ABSENT = '000000';
export const LINK = '120000';

export interface Difference {
  readonly path: Raw;
  readonly before: { readonly mode: string; readonly id: string };
  readonly after: { readonly mode: string; readonly id: string };
}

export const asBefore = ({ path, before }: Difference): IndexEntry => ({ ...before, path });
export const asAfter = ({ path, after }: Difference): IndexEntry => ({ ...after, path });

/** A renamed file is a deletion and an addition. */
export async function differences(
  raw: GitOptions,
  before: string,
  after: string,
): Promise<Difference[]> {
  if (before === after) return [];
  const list = ['diff-tree', '-r', '-z', '--raw', '--no-renames', before, after];
  const fields = splitZ(await gitOnObjects(list, raw), 'latin1');
  const found: Difference[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    await pace();
    const [oldMode = '', newMode = '', oldId = '', newId = ''] =
      fields[index]?.slice(1).split(' ') ?? [];
    const path = fields[index + 1] ?? '';
    found.push({ path, before: { mode: oldMode, id: oldId }, after: { mode: newMode, id: newId } });
  }
  return found;
}

/** `tree` with these entries in place of its own. */
export function withEntries(
  raw: GitOptions,
  tree: string,
  entries: readonly IndexEntry[],
): Promise<string> {
  return withScratchIndex(raw, async (options) => {
    await git(['read-tree', tree], options);
    await setInIndex(entries, options);
    return treeOfIndex(options);
  });
}

/** `before`, with only those of its differences from `after` that are in `paths`. */
export async function partOfChange(
  raw: GitOptions,
  [before, after]: readonly [string, string],
  paths: readonly string[],
): Promise<string> {
  const wanted = new Set(paths);
  const all = await differences(raw, before, after);
  const own = all.filter(({ path }) => wanted.has(readable(path)));
  if (own.length === all.length) return after;
  return withEntries(raw, before, own.map(asAfter));
}

/** Writes a tree's files into an empty folder. No filter runs, and a link becomes a plain file. */
export function exportTree(shadow: Shadow, tree: string, folder: string): Promise<void> {
  return withScratchIndex(shadow.options, async ({ env, signal }) => {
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
