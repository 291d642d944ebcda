/** Turns landed changes into commits on a new branch. The user's files, index and HEAD stay as they are. */

import { join } from 'node:path';
import { quote, Refusal } from '../core/refusal.ts';
import { inScope } from '../core/scope.ts';
import { encryptedAmong } from './encrypted.ts';
import type { Raw } from './entries.ts';
import { entryAt, readable } from './entries.ts';
import type { GitOptions } from './git.ts';
import { commitOf, git, gitText } from './git.ts';
import { commitTree, identity, merge } from './merge.ts';
import { ignoredAmong } from './named.ts';
import type { Repository } from './repository.ts';
import { foldersAbove, SUBMODULE } from './shadow.ts';
import type { Difference, IndexEntry } from './trees.ts';
import { differences, pathsFrom, withEntries, withHistory } from './trees.ts';

const MOST_MB = 2_000;

export interface Committable {
  readonly message: string;
  /** Each change, as the trees before and after it. */
  readonly changes: readonly (readonly [string, string])[];
}

export interface Branched {
  /** For each piece of work, its commit. One that HEAD holds already has none. */
  readonly commits: readonly (string | undefined)[];
  /** Files within submodules and nested repositories, which a commit of this repository cannot hold. */
  readonly leftOut: readonly string[];
  /** Files that git ignores, which a task changed because its `writes` names them. */
  readonly ignored: readonly string[];
}

/** A change cannot be told apart from what HEAD lacks. */
export class Entangled extends Error {
  readonly index: number;
  readonly files: readonly string[];

  constructor(index: number, files: readonly string[]) {
    super(`The change conflicts with HEAD in ${files.join(', ')}.`);
    this.index = index;
    this.files = files;
  }
}

export async function requireNewName(cwd: string, name: string): Promise<string> {
  const ref = `refs/heads/${name}`;
  const valid = await gitText(['check-ref-format', '--normalize', ref], { cwd, tolerate: [1] });
  if (valid !== ref || name.startsWith('-') || name === 'HEAD')
    throw new Refusal(
      'bad_argument',
      `${quote(name)} is no branch name that git accepts. Choose another.`,
    );
  const current = await gitText(['symbolic-ref', '--quiet', 'HEAD'], { cwd, tolerate: [1] });
  if (current === ref || (await commitOf(ref, { cwd })))
    throw new Refusal('duplicate_id', `The branch ${quote(name)} exists. Choose another name.`);
  const branches = await gitText(['for-each-ref', '--format=%(refname)', 'refs/heads'], { cwd });
  const rival = branches
    .split('\n')
    .find((other) => other.startsWith(`${ref}/`) || (other && ref.startsWith(`${other}/`)));
  if (rival)
    throw new Refusal(
      'duplicate_id',
      `Git cannot have ${quote(name)} beside the branch ${quote(rival.slice('refs/heads/'.length))}. Choose another name.`,
    );
  return ref;
}

async function submodulesOf({ raw }: Repository, tree: string): Promise<Raw[]> {
  const entries = await pathsFrom(['ls-tree', '-r', '-d', '-z', tree], raw);
  return entries
    .filter((entry) => entry.startsWith(SUBMODULE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
}

/** A repository within the user's need not be a submodule, nor one that HEAD has yet. */
const isInNested = (root: string, path: Raw): boolean =>
  foldersAbove(path).some((folder) => folder !== '' && entryAt(root, `${folder}.git`));

/** As with `git add`, an ignored file is committed only if git has it already. */
async function ignoredAndUntracked(
  { raw }: Repository,
  tree: string,
  changed: readonly Difference[],
): Promise<Set<Raw>> {
  const paths = changed.map(({ path }) => path);
  const ignored = await ignoredAmong(raw, paths);
  if (ignored.length === 0) return new Set();
  const tracked = new Set(await pathsFrom(['ls-tree', '-r', '-z', '--name-only', tree], raw));
  return new Set(ignored.filter((path) => !tracked.has(path)));
}

const contentOf = (raw: GitOptions, name: string): Promise<Buffer> =>
  git(['cat-file', 'blob', name], { ...raw, mostOutputMb: MOST_MB });

/**
 * The file as `git add` would store it on top of `tree`: with the user's line endings, LFS and
 * encryption applied. So this, unlike a snapshot, runs under their repository's own config.
 */
async function asCommitted(
  { raw, root, shadow }: Repository,
  tree: string,
  entry: IndexEntry,
): Promise<IndexEntry> {
  if (!entry.mode.startsWith('100')) return entry;
  const path = readable(entry.path);
  const input = await contentOf(raw, entry.id);
  const id = await gitText(['hash-object', '-w', '--stdin', `--path=${path}`], {
    input,
    cwd: root,
    env: { GIT_OBJECT_DIRECTORY: join(shadow.directory, 'objects') },
    config: { 'core.safecrlf': 'false' },
  });
  if (id === entry.id || !input.includes('\r\n')) return { ...entry, id };
  // `git add` leaves the line endings of a file that was committed with CRLF. `hash-object` does not.
  const [listed = ''] = await pathsFrom(['ls-tree', '-z', tree, '--', path], raw);
  const [, kind, committed = ''] = listed.split(/[ \t]/, 3);
  const keepsCrlf =
    kind === 'blob' &&
    (await contentOf(raw, committed)).includes('\r\n') &&
    (await contentOf(raw, id)).toString('latin1') ===
      input.toString('latin1').replaceAll('\r\n', '\n');
  return keepsCrlf ? entry : { ...entry, id };
}

async function sideOf(
  repository: Repository,
  tree: string,
  changed: readonly Difference[],
  side: 'before' | 'after',
): Promise<IndexEntry[]> {
  const entries: IndexEntry[] = [];
  for (const { path, [side]: entry } of changed)
    entries.push(await asCommitted(repository, tree, { ...entry, path }));
  return entries;
}

/** Git stores a file as it is when its filter is not set up, as in a clone that is still locked. */
async function requireEncrypted(
  { shadow }: Repository,
  trees: readonly string[],
  changed: readonly Difference[],
  stored: readonly IndexEntry[],
): Promise<void> {
  const unfiltered = changed
    .filter(({ after }, index) => after.mode.startsWith('100') && after.id === stored[index]?.id)
    .map(({ path }) => readable(path));
  const [plain] = await encryptedAmong(shadow.options, trees, unfiltered);
  if (plain === undefined) return;
  throw new Refusal(
    'wrong_state',
    `No branch was made: ${quote(plain)} is to be encrypted, but git would store it as plain text. Unlock the repository first.`,
  );
}

/** The commits are the user's own, so they carry their name, if git knows it. */
async function identityOf(cwd: string): Promise<Record<string, string>> {
  const ident = await gitText(['var', 'GIT_AUTHOR_IDENT'], { cwd, tolerate: [128] });
  const [, name, email] = /^(.*) <(.*)>/.exec(ident) ?? [];
  return name && email ? identity(name, email) : {};
}

/** Either the branch is made whole, or nothing changes. */
export async function makeBranch(
  opened: Repository,
  name: string,
  work: readonly Committable[],
): Promise<Branched> {
  const repository = { ...opened, raw: withHistory(opened.raw, opened.shadow) };
  const { raw, root } = repository;
  const ref = await requireNewName(root, name);
  const head = await commitOf('HEAD', { cwd: root });
  const signed = { ...raw, env: { ...raw.env, ...(await identityOf(root)) } };
  let tip = head;
  let tree = await gitText(head ? ['rev-parse', `${head}^{tree}`] : ['mktree'], raw);
  const submodules = await submodulesOf(repository, tree);
  const commits: (string | undefined)[] = [];
  const [leftOut, ignored] = [new Set<string>(), new Set<string>()];
  for (const [index, { message, changes }] of work.entries()) {
    const start = tree;
    for (const trees of changes) {
      const changed = await differences(raw, ...trees);
      const uncommittable = await ignoredAndUntracked(repository, tree, changed);
      const { inner = [], own = [] } = Object.groupBy(
        changed.filter(({ path }) => !uncommittable.has(path)),
        ({ path }) => (inScope(submodules, path) || isInNested(root, path) ? 'inner' : 'own'),
      );
      for (const path of uncommittable) ignored.add(readable(path));
      for (const { path } of inner) leftOut.add(readable(path));
      const base = await withEntries(raw, tree, await sideOf(repository, tree, own, 'before'));
      const stored = await sideOf(repository, tree, own, 'after');
      await requireEncrypted(repository, trees, own, stored);
      const theirs = await withEntries(raw, base, stored);
      const merged = await merge(raw, { base, ours: tree, theirs });
      if (merged.conflicts.length > 0) throw new Entangled(index, merged.conflicts);
      tree = merged.tree;
    }
    if (tree !== start) tip = await commitTree(signed, tree, message, tip);
    commits.push(tree === start ? undefined : tip);
  }
  if (tip && tip !== head) {
    const input = Buffer.from(`${tip}\n${head ? `^${head}\n` : ''}`);
    const pack = await git(['pack-objects', '--quiet', '--revs', '--stdout'], {
      ...repository.shadow.options,
      input,
      mostOutputMb: MOST_MB,
    });
    await git(['unpack-objects', '-q'], { cwd: root, input: pack });
    await git(['update-ref', '-m', 'dsh-sisyphus: branch', ref, tip, ''], { cwd: root });
  }
  return { commits, leftOut: [...leftOut], ignored: [...ignored] };
}
