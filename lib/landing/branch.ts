/** Turns changes into commits of the user's repository. Their files, index and HEAD stay as they are. */

import { join } from 'node:path';
import { say } from '../contract/messages.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { inScope } from '../core/scope.ts';
import { moveBranch, refOfBranch } from '../git/branches.ts';
import { encryptedAmong } from '../git/encrypted.ts';
import { identity, OWN_IDENTITY } from '../git/merge.ts';
import { ignoredAmong } from '../git/named.ts';
import type { Repository } from '../git/repository.ts';
import { inFolder } from '../git/rules.ts';
import { commitOf, type GitOptions, git, gitText } from '../git/run.ts';
import { mergeAndSettle, takeOut } from '../git/settle.ts';
import { foldersAbove, SUBMODULE } from '../git/snapshots/shadow.ts';
import {
  type Difference,
  differences,
  type IndexEntry,
  pathsFrom,
  pathsInTree,
  withEntries,
  withHistory,
} from '../git/trees.ts';
import { entryAt, type Raw, readable } from '../system/entries.ts';
import { cutSecrets } from '../system/known-secrets.ts';
import { requireNoSecret } from './leaks.ts';

const MOST_MB = 2_000;

/** `rules` is the folder whose `.gitignore` and `.gitattributes` files apply. */
type Ruled = Repository & { readonly rules: string };

export interface Committable {
  readonly message: string;
  /** Each change, as the trees before and after it. */
  readonly changes: readonly (readonly [string, string])[];
  /** A second parent. */
  readonly merges?: string;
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

/** For a branch that exists, or could be made. */
export async function requireBranchName(cwd: string, name: string): Promise<void> {
  const ref = refOfBranch(name);
  const valid = await gitText(['check-ref-format', '--normalize', ref], { cwd, tolerate: [1] });
  if (valid !== ref || name.startsWith('-') || name === 'HEAD')
    throw new Refusal(
      'bad_argument',
      `${quote(name)} is no branch name that git accepts. Choose another.`,
    );
  const branches = await gitText(['for-each-ref', '--format=%(refname)', 'refs/heads'], { cwd });
  const rival = branches
    .split('\n')
    .find((other) => other.startsWith(`${ref}/`) || (other && ref.startsWith(`${other}/`)));
  if (rival)
    throw new Refusal(
      'duplicate_id',
      `Git cannot have ${quote(name)} beside the branch ${quote(rival.slice('refs/heads/'.length))}. Choose another name.`,
    );
}

export async function requireNewName(cwd: string, name: string): Promise<void> {
  await requireBranchName(cwd, name);
  const ref = refOfBranch(name);
  const current = await gitText(['symbolic-ref', '--quiet', 'HEAD'], { cwd, tolerate: [1] });
  if (current === ref || (await commitOf(ref, { cwd })))
    throw new Refusal('duplicate_id', say('no.branchName', { name: quote(name) }));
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
  repository: Ruled,
  tree: string,
  changed: readonly Difference[],
): Promise<Set<Raw>> {
  const { raw } = repository;
  const paths = changed.map(({ path }) => path);
  const ignored = await ignoredAmong(inFolder(repository, repository.rules), paths);
  if (ignored.length === 0) return new Set();
  const tracked = new Set(await pathsInTree(raw, tree));
  return new Set(ignored.filter((path) => !tracked.has(path)));
}

const contentOf = (raw: GitOptions, name: string): Promise<Buffer> =>
  git(['cat-file', 'blob', name], { ...raw, mostOutputMb: MOST_MB });

/**
 * The file as `git add` would store it on top of `tree`: with the user's line endings, LFS and
 * encryption applied. So this, unlike a snapshot, runs under their repository's own config.
 */
async function asCommitted(
  { raw, root, shadow, rules }: Ruled,
  tree: string,
  entry: IndexEntry,
): Promise<IndexEntry> {
  if (!entry.mode.startsWith('100')) return entry;
  const path = readable(entry.path);
  const input = await contentOf(raw, entry.id);
  const id = await gitText(['hash-object', '-w', '--stdin', `--path=${path}`], {
    input,
    cwd: rules,
    env: {
      GIT_OBJECT_DIRECTORY: join(shadow.directory, 'objects'),
      ...(rules !== root && {
        GIT_DIR: shadow.gitDirectory,
        GIT_WORK_TREE: rules,
        GIT_INDEX_FILE: join(rules, 'no-index'),
      }),
    },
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
  repository: Ruled,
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
    `Nothing was committed: ${quote(plain)} is to be encrypted, but git would store it as plain text. Unlock the repository first.`,
  );
}

/** The commit is the user's own: it has their name, if git knows it, and a signature if their config asks for one. */
async function commitAsUser(
  { root: cwd, shadow }: Repository,
  [before, tree]: readonly [string, string],
  message: string,
  parents: readonly (string | undefined)[],
): Promise<string> {
  const input = Buffer.from(`${tree}\n^${before}\n`);
  const pack = await git(['pack-objects', '--quiet', '--revs', '--stdout'], {
    ...shadow.options,
    input,
    mostOutputMb: MOST_MB,
  });
  await git(['unpack-objects', '-q'], { cwd, input: pack });
  const [ident, signs] = await Promise.all([
    gitText(['var', 'GIT_AUTHOR_IDENT'], { cwd, tolerate: [128] }),
    gitText(['config', '--type=bool', 'commit.gpgsign'], { cwd, tolerate: [1] }),
  ]);
  const [, name, email] = /^(.*) <(.*)>/.exec(ident) ?? [];
  return gitText(
    [
      'commit-tree',
      signs === 'true' ? '-S' : '--no-gpg-sign',
      ...parents.flatMap((parent) => (parent ? ['-p', parent] : [])),
      tree,
    ],
    {
      cwd,
      env: name && email ? identity(name, email) : OWN_IDENTITY,
      config: { 'i18n.commitEncoding': 'UTF-8' },
      input: Buffer.from(`${cutSecrets(message).trimEnd()}\n`),
    },
  );
}

/** Makes the commits on top of `parent`, and moves no branch. */
export async function commitOnto(
  opened: Repository,
  parent: string | undefined,
  work: readonly Committable[],
  rules = opened.root,
): Promise<Branched> {
  const repository = { ...opened, rules, raw: withHistory(opened.raw, opened.shadow) };
  const { raw, root } = repository;
  let tip = parent;
  let tree = await gitText(parent ? ['rev-parse', `${parent}^{tree}`] : ['mktree'], raw);
  const submodules = await submodulesOf(repository, tree);
  const commits: (string | undefined)[] = [];
  const [leftOut, ignored] = [new Set<string>(), new Set<string>()];
  for (const [index, { message, changes, merges }] of work.entries()) {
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
      const merged = await mergeAndSettle(raw, { base, ours: tree, theirs }, takeOut);
      if (merged.conflicts.length > 0) throw new Entangled(index, merged.conflicts);
      tree = merged.tree;
    }
    if (tree !== start) tip = await commitAsUser(repository, [start, tree], message, [tip, merges]);
    commits.push(tree === start ? undefined : tip);
  }
  return { commits, leftOut: [...leftOut], ignored: [...ignored] };
}

/** A new branch from HEAD. Either it is made whole, or nothing changes. */
export async function makeBranch(
  repository: Repository,
  name: string,
  work: readonly Committable[],
): Promise<Branched> {
  const cwd = repository.root;
  await requireNewName(cwd, name);
  for (const trees of work.flatMap(({ changes }) => changes))
    await requireNoSecret(repository, trees);
  const made = await commitOnto(repository, await commitOf('HEAD', { cwd }), work);
  const tip = made.commits.findLast(Boolean);
  if (tip && !(await moveBranch(repository, name, undefined, tip))) await requireNewName(cwd, name);
  return made;
}
