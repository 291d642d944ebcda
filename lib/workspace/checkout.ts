/** A copy of the user's tree, in which one task works and is checked. */

import { chmodSync, existsSync, lutimesSync, readFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Footing } from './checkout-git.ts';
import { BORROWED, CACHE_FOLDER, standOn } from './checkout-git.ts';
import type { Raw } from './entries.ts';
import {
  entryAt,
  isRealFolder,
  namesIn,
  parentOf,
  removeAll,
  removeEmptyFolders,
  under,
} from './entries.ts';
import { requireDistinctNames, requireRoom, requireSoundLinks, surveyOf } from './fitness.ts';
import { git } from './git.ts';
import type { Ignored } from './ignored.ts';
import { listIgnored } from './ignored.ts';
import { removeLeftovers } from './leftovers.ts';
import type { IgnoredChange } from './mirror.ts';
import { Mirror } from './mirror.ts';
import { pace } from './pace.ts';
import { removeCompiled } from './python.ts';
import type { Repository } from './repository.ts';
import type { Difference, Folder, Selection } from './trees.ts';
import {
  ABSENT,
  asAfter,
  copyIndex,
  differences,
  dropFromIndex,
  folderAt,
  LINK,
  setInIndex,
  treeOfIndex,
  updateIndex,
  withScratchIndex,
  writeFromIndex,
} from './trees.ts';

/** Files in a checkout's home, beside the copy itself. */
const FILES = {
  index: 'index',
  copies: 'ignored.jsonl',
  exclude: 'exclude',
  bytes: 'bytes',
  /** Present once the copy is complete. */
  ready: 'ready',
  /** Present, and naming its tree, while the copy is as `clean` left it. */
  clean: 'clean',
} as const;

const STILL_CURRENT_MS = 2_000;

export const isComplete = (home: string): boolean => existsSync(join(home, FILES.ready));

export function bytesIn(home: string): number {
  const file = join(home, FILES.bytes);
  return existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0;
}

const rootIn = (home: string, { root }: Repository): string => join(home, 'tree', basename(root));

/** A snapshot that leaves the checkout's index alone, since a task may be at work there. */
export const peekAt = (repository: Repository, home: string): Promise<string> =>
  withScratchIndex({ ...repository.raw, cwd: rootIn(home, repository) }, async (folder) => {
    await copyIndex(join(home, FILES.index), folder.index);
    await updateIndex(folder, { excludeFrom: join(home, FILES.exclude) });
    return treeOfIndex(folder);
  });

const asPattern = (path: Raw): string => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`;

const linksAmong = (moved: readonly Difference[]): Raw[] =>
  moved.filter(({ after }) => after.mode === LINK).map(({ path }) => path);

export class Checkout {
  /** Holds the copy, and what is known about it. */
  readonly home: string;
  /** Has the name of the user's own folder, which some tools go by. */
  readonly root: string;
  readonly repository: Repository;
  readonly #mirror: Mirror;
  readonly #folder: Folder;
  readonly #selection: Selection;
  /** The latest snapshot, unless the files have been moved on from it. */
  #latest?: { readonly tree: string; readonly at: number };

  private constructor(repository: Repository, home: string, mirror: Mirror) {
    this.home = home;
    this.root = rootIn(home, repository);
    this.repository = repository;
    this.#mirror = mirror;
    this.#folder = folderAt(repository.raw, this.root, this.#file('index'));
    this.#selection = { excludeFrom: this.#file('exclude') };
  }

  /** `earlier` is the same checkout as this process last knew it, under any name. */
  static async at(repository: Repository, home: string, earlier?: Checkout): Promise<Checkout> {
    const file = join(home, FILES.copies);
    const checkout = new Checkout(
      repository,
      home,
      earlier ? earlier.#mirror.at(file) : await Mirror.open(file),
    );
    checkout.#latest = earlier && earlier.home === home ? earlier.#latest : undefined;
    await mkdir(checkout.root, { recursive: true });
    // Only this process uses the index, so a lock on it is one that a crash left.
    if (!earlier) await rm(`${checkout.#file('index')}.lock`, { force: true });
    return checkout;
  }

  #file(name: keyof typeof FILES): string {
    return join(this.home, FILES[name]);
  }

  get isReady(): boolean {
    return isComplete(this.home);
  }

  async snapshot(): Promise<string> {
    this.#latest = undefined;
    await updateIndex(this.#folder, this.#selection);
    const tree = await treeOfIndex(this.#folder);
    this.#latest = { tree, at: performance.now() };
    return tree;
  }

  /** Reuses a snapshot that was just taken, as the one at the end of a run is when its check begins. */
  async #currentTree(): Promise<string> {
    const { tree, at = 0 } = this.#latest ?? {};
    return tree && performance.now() - at < STILL_CURRENT_MS ? tree : this.snapshot();
  }

  #listIgnored(): Promise<Ignored> {
    return listIgnored(this.#folder, this.#selection);
  }

  async ignoredChange(): Promise<IgnoredChange> {
    return this.#mirror.changeIn(await this.#listIgnored());
  }

  async #requireDistinctNames(tree: string): Promise<void> {
    const ignoresCase = existsSync(join(this.home, 'TREE'));
    if (ignoresCase) await requireDistinctNames(this.#folder, tree);
  }

  async #fillEmpty(tree: string, listing: Promise<Ignored>, signal: AbortSignal): Promise<void> {
    const [{ bytes, files, links }, ignored] = await allOf(surveyOf(this.#folder, tree), listing);
    requireRoom(this.home, bytes + ignored.bytes);
    await requireSoundLinks(this.repository.root, links);
    await this.#requireDistinctNames(tree);
    await writeFile(this.#file('bytes'), String(bytes + ignored.bytes));
    await git(['read-tree', '--reset', '-u', tree], { ...this.#folder, signal });
    await this.#copyModes(files);
  }

  /** False if the spare is of no use, as when the snapshot that it holds has been pruned. */
  async #fillSpare(from: string, tree: string, listing: Promise<Ignored>): Promise<boolean> {
    // What is wrong with `tree` itself shows again when the checkout is filled from empty.
    const moved = await this.#move(from, tree).catch(() => undefined);
    if (!moved) return false;
    requireRoom(this.home, (await listing).bytes, bytesIn(this.home));
    await requireSoundLinks(this.repository.root, linksAmong(moved));
    return true;
  }

  async #empty(): Promise<void> {
    await removeAll(this.root);
    await mkdir(this.root);
    await rm(this.#file('index'), { force: true });
    await this.#mirror.clean({ root: this.root, stamps: new Map() });
  }

  /** With `core.fileMode` off no tree says which files are executable, so the user's own files do. */
  async #copyModes(paths: readonly Raw[]): Promise<void> {
    if (!/^(false|no|off|0|)$/i.test(this.#folder.config?.['core.filemode'] ?? 'true')) return;
    for (const path of paths) {
      await pace();
      const original = entryAt(this.repository.root, path);
      if (!original?.isFile() || !(original.mode & 0o100)) continue;
      if (isRealFolder(this.root, parentOf(path)) && entryAt(this.root, path)?.isFile())
        chmodSync(under(this.root, path), 0o755);
    }
  }

  /** Touches only what differs. `git read-tree` would go through every file of the project. */
  async #move(from: string, to: string): Promise<Difference[]> {
    this.#latest = undefined;
    const moved = await differences(this.repository.raw, from, to);
    if (moved.some(({ before }) => before.mode === ABSENT)) await this.#requireDistinctNames(to);
    const written: Raw[] = [];
    for (const { path, after } of moved) {
      await pace();
      await removeCompiled(this.root, path);
      if (after.mode !== ABSENT) written.push(path);
      else if (isRealFolder(this.root, parentOf(path))) {
        await removeAll(this.root, path);
        removeEmptyFolders(this.root, parentOf(path));
      }
    }
    await setInIndex(moved.map(asAfter), this.#folder);
    await writeFromIndex(written, this.#folder);
    await this.#copyModes(written);
    return moved;
  }

  /**
   * Makes the files those of `tree`, and the ignored ones the user's, with the changes `ahead` and the
   * task's own on top. Whatever else a command left among the files that git sees is removed.
   */
  async show(
    tree: string,
    signal: AbortSignal,
    ahead: readonly IgnoredChange[] = [],
    listed?: Ignored,
  ): Promise<void> {
    const clean = existsSync(this.#file('clean')) && readFileSync(this.#file('clean'), 'utf8');
    const isEmpty = !existsSync(this.#file('index'));
    await rm(this.#file('clean'), { force: true });
    const listing = Promise.resolve(listed ?? this.repository.listIgnored());
    const filling = async (): Promise<Ignored | undefined> => {
      if (!isEmpty && !clean) {
        await this.#move(await this.#currentTree(), tree);
        return this.#listIgnored();
      }
      if (clean && (await this.#fillSpare(clean, tree, listing))) return undefined;
      if (clean) await this.#empty();
      await this.#fillEmpty(tree, listing, signal);
      return undefined;
    };
    const [user, present] = await allOf(listing, filling());
    const hasCopied = await this.#mirror.update(this.root, { user, ahead, present }, signal);
    if (hasCopied && !isEmpty) await this.#outdateBuilds(tree);
  }

  /** Undoes what a command did to the files that git sees. */
  async restore(tree: string): Promise<void> {
    await this.#move(await this.snapshot(), tree);
  }

  /** Output that the user built later must not look newer than the sources that differ from theirs. */
  async #outdateBuilds(tree: string): Promise<void> {
    const now = new Date();
    for (const { path, after } of await differences(
      this.repository.raw,
      this.repository.lastTree ?? tree,
      tree,
    )) {
      await pace();
      if (after.mode !== ABSENT && isRealFolder(this.root, parentOf(path)))
        lutimesSync(under(this.root, path), now, now);
    }
  }

  standOn(footing: Footing): Promise<void> {
    return standOn(this.repository, this.#folder, footing);
  }

  /** Runs `command`. What it writes stays in the checkout, and its edits of the tree are undone. */
  async setUp(tree: string, command: () => Promise<void>): Promise<void> {
    const before = await this.ignoredChange();
    await command();
    const added = (await differences(this.#folder, tree, await this.snapshot()))
      .filter((each) => each.before.mode === ABSENT)
      .map(({ path }) => path);
    await writeFile(this.#file('exclude'), added.map(asPattern).join(''), {
      flag: 'a',
      encoding: 'latin1',
    });
    await dropFromIndex(added, this.#folder);
    await this.#move(await treeOfIndex(this.#folder), tree);
    await this.#mirror.adoptSetUp(await this.#listIgnored(), before);
  }

  markReady(): Promise<void> {
    return writeFile(this.#file('ready'), '');
  }

  /** Takes out all that its task left, so that the next one need only copy what has changed. */
  async clean(): Promise<void> {
    await rm(this.#file('ready'), { force: true });
    await rm(this.#file('exclude'), { force: true });
    const isFolder = entryAt(this.root, '.git')?.isDirectory();
    const inGit = isFolder
      ? namesIn(this.root, '.git').filter((name) => name !== BORROWED && name !== CACHE_FOLDER)
      : [];
    for (const path of isFolder ? inGit.map((name) => `.git/${name}`) : ['.git'])
      await removeAll(this.root, path);
    const found = await this.snapshot();
    const tree = this.repository.lastTree ?? found;
    const moved = await this.#move(found, tree);
    // Files that only the task's own patterns ignored have come into view.
    if (moved.some(({ path }) => path.endsWith('.gitignore'))) await this.restore(tree);
    // The next task looks only at the links that are new to this checkout.
    await requireSoundLinks(this.repository.root, linksAmong(moved));
    await this.#mirror.clean(await this.#listIgnored());
    const bytes = await removeLeftovers(this.root, (path) => this.#mirror.holds(path));
    await writeFile(this.#file('bytes'), String(bytes));
    await writeFile(this.#file('clean'), tree);
  }
}

/** As `Promise.all`, but neither is still at work on the checkout when it rejects. */
async function allOf<First, Second>(
  first: Promise<First>,
  second: Promise<Second>,
): Promise<[First, Second]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}
