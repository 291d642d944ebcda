/** A copy of the user's tree, in which one task works or one check runs. */

import { chmodSync, existsSync, lutimesSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { namedAmong } from '../git/named.ts';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { type Ignored, type Listing, listOthers } from '../git/snapshots/ignored.ts';
import type { Unkept } from '../git/snapshots/unkept.ts';
import {
  ABSENT,
  asAfter,
  type Difference,
  differences,
  type Folder,
  folderAt,
  LINK,
  setInIndex,
  touchedIn,
  treeOfIndex,
  writeFromIndex,
} from '../git/trees.ts';
import {
  entryAt,
  isRealFolder,
  makeFolder,
  namesIn,
  parentOf,
  type Raw,
  removeAll,
  removeEmptyFolders,
  signatureAt,
  under,
} from '../system/entries.ts';
import { pace } from '../system/pace.ts';
import { type Reading, snapshotOf } from './change/snapshot.ts';
import { requireCopiable, requireDistinctNames, surveyOf } from './fill/fitness.ts';
import { removeLeftovers } from './fill/leftovers.ts';
import { OutwardLinks } from './fill/links.ts';
import { Mirror, type Share } from './fill/mirror.ts';
import { giveModes, modesGiven } from './fill/modes.ts';
import { BORROWED, CACHE_FOLDER, type GitState, setGitState } from './git-directory.ts';
import { bytesIn, fileIn, isComplete, rootIn, textIn } from './home.ts';
import { Loans } from './lend/loans.ts';
import { lentFilesAt } from './lend/reach.ts';
import { type Lending, shareOf } from './lend/share.ts';
import { outdateVendored } from './packages/cargo-vendored.ts';
import { unlinkNeighbours } from './packages/neighbours.ts';
import { removeCompiled } from './python.ts';

/** A package manager rewrites these as it runs. */
const MANAGERS_STATE = /(^|\/)node_modules\/\.(?!pnpm\/|bin\/)/;

export interface FillOptions {
  readonly signal: AbortSignal;
  /** The task's `writes`, from the repository's root. */
  readonly writes?: readonly string[];
  /** The user's ignored files, if they have just been listed. */
  readonly user?: Ignored;
  /** Nothing, unless given. */
  readonly lending?: Lending;
}

/** Runs `fill`, which writes that many bytes, if the disk has room for them. */
export type Claim = (bytes: number, fill: () => Promise<void>) => Promise<void>;

interface Parts {
  readonly mirror: Mirror;
  readonly links: OutwardLinks;
  readonly claim: Claim;
}

export class Checkout {
  /** Holds the copy, and what is known about it. */
  readonly home: string;
  /** Has the name of the user's own folder, which some tools go by. */
  readonly root: string;
  readonly repository: Repository;
  readonly loans: Loans;
  readonly #mirror: Mirror;
  readonly #links: OutwardLinks;
  readonly #claim: Claim;
  readonly #folder: Folder;
  /** The files that the latest snapshot left out, since they are the user's under another name. */
  #moved: readonly Raw[] = [];
  /** The tree that the index held when it had this signature. Another host may have written it since. */
  #indexed?: { readonly tree: string; readonly signature?: string };

  private constructor(repository: Repository, home: string, { mirror, links, claim }: Parts) {
    this.home = home;
    this.root = rootIn(home, repository);
    this.repository = repository;
    this.loans = new Loans(home, this.root);
    this.#mirror = mirror;
    this.#links = links;
    this.#claim = claim;
    this.#folder = folderAt(repository.raw, this.root, fileIn(home, 'index'));
  }

  /** `earlier` is the same checkout as this process last knew it, under any name. */
  static async at(
    repository: Repository,
    home: string,
    claim: Claim,
    earlier?: Checkout,
  ): Promise<Checkout> {
    const file = fileIn(home, 'copies');
    const mirror = earlier ? earlier.#mirror.at(file) : await Mirror.open(file);
    const links = await OutwardLinks.open(fileIn(home, 'links'), rootIn(home, repository));
    const checkout = new Checkout(repository, home, { mirror, links, claim });
    if (earlier) checkout.#indexed = earlier.#indexed;
    await mkdir(checkout.root, { recursive: true });
    // Only this process uses the index, so a lock on it is one that a crash left.
    if (!earlier) await rm(`${fileIn(home, 'index')}.lock`, { force: true });
    return checkout;
  }

  get isReady(): boolean {
    return isComplete(this.home);
  }

  get #reading(): Reading {
    const { home, repository } = this;
    return { home, repository, mirror: this.#mirror, links: this.#links };
  }

  #noteIndexed(tree: string): void {
    this.#indexed = { tree, signature: signatureAt(this.#folder.index, '') };
  }

  async #indexedTree(): Promise<string> {
    const known = this.#indexed;
    const isCurrent = known && known.signature === signatureAt(this.#folder.index, '');
    return isCurrent ? known.tree : treeOfIndex(this.#folder);
  }

  async snapshot(): Promise<string> {
    const { tree, moved } = await snapshotOf(this.#reading, this.#folder);
    this.#moved = moved;
    this.#noteIndexed(tree);
    return tree;
  }

  /** Call after a snapshot: what the task has written that the snapshot lacks. */
  async leftBehind(): Promise<{ files: Raw[]; tops: readonly Raw[] }> {
    const present = await listOthers(this.#folder);
    const written = await this.#mirror.writtenIn(present);
    const files = [...new Set([...written.keys(), ...this.#moved])];
    return { files: files.filter((path) => !MANAGERS_STATE.test(path)), tops: present.tops };
  }

  /** Whether the path holds what the checkout was filled with, be that nothing. */
  isUntouched(path: Raw): boolean {
    return this.#mirror.isUntouched(this.root, path);
  }

  async #requireDistinctNames(tree: string): Promise<void> {
    const ignoresCase = existsSync(join(this.home, 'TREE'));
    if (ignoresCase) await requireDistinctNames(this.#folder, tree);
  }

  async #fillEmpty(tree: string, listing: Promise<Share>, options: FillOptions): Promise<void> {
    const [{ bytes, files, links }, user] = await allOf(surveyOf(this.#folder, tree), listing);
    requireCopiable(bytes + user.bytes);
    await this.#requireDistinctNames(tree);
    await this.#claim(bytes + user.bytes, async () => {
      await writeFile(fileIn(this.home, 'bytes'), String(bytes + user.bytes));
      await git(['read-tree', '--reset', '-u', tree], { ...this.#folder, signal: options.signal });
      this.#noteIndexed(tree);
      await this.#copyModes(files);
      await this.#links.redirect(this.repository.root, links);
      await this.#copyIgnored(user, options);
    });
  }

  /** False if the spare is of no use, as when the snapshot that it holds has been pruned. */
  async #fillSpare(
    trees: readonly [string, string],
    listing: Promise<Share>,
    options: FillOptions,
  ): Promise<boolean> {
    // What is wrong with the new tree itself shows again when the checkout is filled from empty.
    const moving = this.#move(...trees).then(
      () => true,
      () => false,
    );
    const [hasMoved, user] = await allOf(moving, listing);
    if (!hasMoved) return false;
    requireCopiable(user.bytes);
    await this.#claim(Math.max(0, user.bytes - bytesIn(this.home)), async () => {
      if (await this.#copyIgnored(user, options)) await this.#outdateBuilds(trees[1]);
    });
    return true;
  }

  async #empty(): Promise<void> {
    await removeAll(this.root);
    await mkdir(this.root);
    await rm(fileIn(this.home, 'index'), { force: true });
    await this.#mirror.clean({ root: this.root, signatures: new Map() });
  }

  async #share({ user, writes = [], lending = 'nothing' }: FillOptions): Promise<Share> {
    const [listed, named] = await Promise.all([
      user ?? this.repository.listIgnored(),
      namedAmong(this.repository.raw, writes),
    ]);
    return shareOf(listed, named, this.loans, lending);
  }

  async #copyIgnored(user: Share, { signal }: FillOptions, present?: Listing): Promise<boolean> {
    const hasCopied = await this.#mirror.update(this.root, { user, present }, signal);
    this.loans.makeMountPoints();
    return hasCopied;
  }

  /** Puts on disk what is lent at or below a path from the root, for a tool that is no command. */
  async bring(path: string): Promise<void> {
    const { root: project } = this.repository;
    await this.#mirror.add(project, this.root, await lentFilesAt(project, this.loans.paths, path));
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

  async #write(paths: readonly Raw[], links: readonly Raw[]): Promise<void> {
    for (const path of paths) await removeCompiled(this.root, path);

    await writeFromIndex(paths, this.#folder);
    await this.#copyModes(paths);
    await this.#links.redirect(this.repository.root, links);
  }

  /** Touches only what differs. `git read-tree` would go through every file of the project. */
  async #move(from: string, to: string): Promise<Difference[]> {
    const moved = await differences(this.repository.raw, from, to);
    if (moved.some(({ before }) => before.mode === ABSENT)) await this.#requireDistinctNames(to);
    const { gone = [], kept = [] } = Object.groupBy(moved, ({ after }) =>
      after.mode === ABSENT ? 'gone' : 'kept',
    );
    await outdateVendored(
      this.root,
      moved.map(({ path }) => path),
    );
    for (const { path } of gone) {
      await pace();
      if (!isRealFolder(this.root, parentOf(path))) continue;
      await removeCompiled(this.root, path);
      await removeAll(this.root, path);
      removeEmptyFolders(this.root, parentOf(path));
    }
    await setInIndex(moved.map(asAfter), this.#folder);
    await this.#write(
      kept.map(({ path }) => path),
      kept.filter(({ after }) => after.mode === LINK).map(({ path }) => path),
    );
    this.#noteIndexed(to);
    return moved;
  }

  /** Goes on to another tree, in a checkout whose files are still those of its own. */
  async moveTo(tree: string): Promise<Difference[]> {
    return this.#move(await this.#indexedTree(), tree);
  }

  /**
   * Makes the files those of `tree`, and the ignored ones the user's, but for those that the checkout's
   * task has changed. Throws `NoRoom` or `NoCheckout`.
   */
  async show(tree: string, options: FillOptions): Promise<void> {
    const clean = textIn(this.home, 'clean');
    const isEmpty = !existsSync(fileIn(this.home, 'index'));
    await rm(fileIn(this.home, 'clean'), { force: true });
    await writeFile(fileIn(this.home, 'writes'), JSON.stringify(options.writes ?? []));
    const listing = this.#share(options);
    if (clean && (await this.#fillSpare([clean, tree], listing, options))) return;
    if (clean) await this.#empty();
    if (clean || isEmpty) return this.#fillEmpty(tree, listing, options);
    const moving = this.snapshot().then((current) => this.#move(current, tree));
    const [user] = await allOf(listing, moving);
    if (await this.#copyIgnored(user, options, await listOthers(this.#folder)))
      await this.#outdateBuilds(tree);
  }

  /** Undoes what commands did to the files of the tree. What they added stays. */
  async restore(): Promise<void> {
    const { edited, gone } = await touchedIn(this.#folder);
    const touched = [...edited, ...gone].filter((path) => !this.#links.isStandIn(path));
    await outdateVendored(this.root, touched);
    await this.#write(touched, touched);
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

  async addUnkept({ emptyFolders, modes }: Unkept): Promise<void> {
    for (const path of emptyFolders) {
      await pace();
      makeFolder(this.root, path);
    }
    if (!(await giveModes(this.root, fileIn(this.home, 'modes'), modes))) return;
    // Or git would take these files for edited, and each would be written again.
    const tree = await this.#indexedTree();
    await git(['update-index', '-q', '--refresh'], this.#folder);
    this.#noteIndexed(tree);
  }

  setGitState(state: GitState): Promise<void> {
    return setGitState(this.repository, this.#folder, state, this.#links.standIns);
  }

  /** Runs `commands` for a task. What they add is in none of its snapshots, and their edits are undone. */
  async setUp<Result>(commands: () => Promise<Result>): Promise<Result> {
    const before = await this.#mirror.writtenIn(await listOthers(this.#folder));
    const result = await commands();
    await this.restore();
    await this.#mirror.adoptSetUp(await listOthers(this.#folder), before);
    return result;
  }

  markReady(): Promise<void> {
    return writeFile(fileIn(this.home, 'ready'), '');
  }

  /** Takes out all that was left here, so that the next use need only copy what has changed. */
  async clean(): Promise<void> {
    for (const file of ['ready', 'installed'] as const)
      await rm(fileIn(this.home, file), { force: true });
    await this.loans.clear();
    await unlinkNeighbours(this.root);
    const isFolder = entryAt(this.root, '.git')?.isDirectory();
    const inGit = isFolder
      ? namesIn(this.root, '.git').filter((name) => name !== BORROWED && name !== CACHE_FOLDER)
      : [];
    for (const path of isFolder ? inGit.map((name) => `.git/${name}`) : ['.git'])
      await removeAll(this.root, path);
    await this.restore();
    const found = await this.#indexedTree();
    const tree = this.repository.lastTree ?? found;
    await this.#move(found, tree);
    await this.#mirror.clean(await listOthers(this.#folder));
    const modes = await modesGiven(fileIn(this.home, 'modes'));
    const bytes = await removeLeftovers(this.root, (path) => this.#mirror.holds(path), modes);
    await writeFile(fileIn(this.home, 'bytes'), String(bytes));
    await writeFile(fileIn(this.home, 'clean'), tree);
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
