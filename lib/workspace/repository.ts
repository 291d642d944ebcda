/** The user's git repositories: snapshots of each, and the lock under which its tree is changed. */

import { basename, join, relative } from 'node:path';
import type { Raw } from './entries.ts';
import type { GitOptions } from './git.ts';
import { git, gitText } from './git.ts';
import type { Head } from './head.ts';
import { headOf, operationIn, stampOfHead } from './head.ts';
import type { Ignored } from './ignored.ts';
import { listIgnored } from './ignored.ts';
import type { Landing } from './landing.ts';
import { land } from './landing.ts';
import { markOf } from './marks.ts';
import { isAllowed, slashedPath } from './paths.ts';
import { PrivateRepositories } from './private-repositories.ts';
import { pruneSnapshots } from './prune.ts';
import type { Shadow } from './shadow.ts';
import { repositoryRoot } from './shadow.ts';
import type { LockOptions } from './tree-locks.ts';
import { TreeLocks } from './tree-locks.ts';
import { SharedTurn } from './turns.ts';
import { UserTree, userFolder } from './user-tree.ts';

/** The first with `git merge-tree --write-tree`. */
const OLDEST_GIT = [2, 38] as const;

/** What lasts from one use of a repository to the next. */
interface Memory {
  readonly userTree: UserTree;
  readonly marks: SharedTurn<Look>;
  readonly listings: SharedTurn<Ignored>;
  lastTree?: string;
}

export interface Repository {
  readonly root: string;
  /** Names it among this machine's repositories. */
  readonly key: string;
  readonly shadow: Shadow;
  /** Runs git on trees that hold files byte for byte. */
  readonly raw: GitOptions;
  /** The latest snapshot that this process took. */
  readonly lastTree: string | undefined;
  /** For a task to start from. Never sees half of a landing. */
  look(): Promise<Look>;
  /** A mark of every file just as it is. */
  mark(): Promise<string>;
  /** The next snapshot reads these files as they are, even if a program keeps writing them. */
  refresh(paths: readonly Raw[]): void;
  listIgnored(): Promise<Ignored>;
  /** Runs `work` while no other landing, in any host, changes the tree. */
  exclusively<Result>(work: (tree: LockedTree) => Promise<Result>): Promise<Result>;
  /** Why trees cannot be merged here, if they cannot. */
  whyNoMerging(): Promise<string | undefined>;
  /** Its files include the plugin's own data, so only the workspace's are looked at. */
  readonly holdsData: boolean;
}

/** The user's files, and where their git stood all the while that those were read. */
export interface Look {
  readonly tree: string;
  readonly head: Head;
}

export interface LockedTree {
  look(): Promise<Look>;
  land(landing: Landing): Promise<boolean>;
}

/** A repository above the workspace may ignore it, as a home folder's repository of dotfiles does. */
async function isIgnored(root: string, workspace: string): Promise<boolean> {
  if (root === workspace) return false;
  // This command refuses literal pathspecs. The leading `./` keeps a name from being magic.
  const options = { cwd: root, env: { GIT_LITERAL_PATHSPECS: '0' }, tolerate: [1] };
  return (await git(['check-ignore', `./${relative(root, workspace)}`], options)).length > 0;
}

async function lackOfGit(cwd: string): Promise<string | undefined> {
  const version = await gitText(['version'], { cwd });
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  const isOld = (major - OLDEST_GIT[0] || minor - OLDEST_GIT[1]) < 0;
  return isOld
    ? `merging needs git ${OLDEST_GIT.join('.')} or later, and this is ${version}`
    : undefined;
}

export class Repositories {
  readonly #options: LockOptions;
  readonly #snapshots: string;
  readonly #locks: TreeLocks;
  readonly #memories = new Map<string, Memory>();
  readonly #privateRepositories: PrivateRepositories;
  #lackOfGit?: { readonly problem?: string };

  constructor(options: LockOptions) {
    this.#options = options;
    this.#snapshots = join(options.dataDirectory, 'snapshots');
    this.#locks = new TreeLocks(options);
    this.#privateRepositories = new PrivateRepositories(this.#snapshots);
  }

  settleAll(): Promise<void> {
    return this.#locks.settleAll();
  }

  prune(idleSince: number): Promise<void> {
    return pruneSnapshots(this.#snapshots, idleSince);
  }

  /** Undefined outside a git work tree. */
  async rootOf(workspace: string): Promise<string | undefined> {
    const root = repositoryRoot(workspace);
    return root === undefined || (await isIgnored(root, workspace)) ? undefined : root;
  }

  async open(workspace: string): Promise<Repository | undefined> {
    const root = await this.rootOf(workspace);
    if (root === undefined) return undefined;
    const { shadow, raw } = await this.#privateRepositories.open(root);
    const key = basename(shadow.directory);
    // A repository that holds the plugin's own data is likely a whole home folder.
    const holdsData = isAllowed(root, ['.'], this.#options.dataDirectory);
    const within = (holdsData && slashedPath(root, workspace)) || '.';
    const memory: Memory = this.#memories.get(key) ?? {
      userTree: new UserTree(),
      marks: new SharedTurn(),
      listings: new SharedTurn(),
    };
    this.#memories.set(key, memory);
    const look = async (isForNewTask: boolean): Promise<Look> => {
      for (;;) {
        const before = stampOfHead(shadow);
        const [tree, head] = await Promise.all([
          memory.userTree.snapshot(shadow, raw, within, isForNewTask),
          headOf(shadow),
        ]);
        memory.lastTree = tree;
        // The files of one branch must not pass for those of another.
        if (stampOfHead(shadow) === before && (head.operation || !operationIn(shadow.gitDirectory)))
          return { tree, head };
      }
    };
    const tree: LockedTree = {
      look: () => look(false),
      land: (landing) => land(repository, this.#locks.settlingOf(shadow), landing),
    };
    const shared = <Result>(
      turn: SharedTurn<Result>,
      work: () => Promise<Result>,
    ): Promise<Result> =>
      within === '.'
        ? turn.join((own) => this.#locks.locked(shadow, own), work)
        : this.#locks.locked(shadow, work);
    const repository: Repository = {
      root,
      key,
      shadow,
      raw,
      holdsData,
      get lastTree() {
        return memory.lastTree;
      },
      exclusively: (work) => this.#locks.locked(shadow, () => work(tree)),
      look: () => shared(memory.marks, () => look(true)),
      mark: () =>
        this.#locks.locked(shadow, async () => {
          memory.userTree.restless.refresh();
          const { tree, head } = await look(true);
          return markOf(tree, head.commit);
        }),
      refresh: (paths) => memory.userTree.restless.refresh(paths),
      listIgnored: () =>
        shared(memory.listings, () => listIgnored(userFolder(shadow, raw, within))),
      whyNoMerging: async () => {
        this.#lackOfGit ??= { problem: await lackOfGit(root) };
        return this.#lackOfGit.problem;
      },
    };
    return repository;
  }
}
