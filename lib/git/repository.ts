/** The user's git repositories: snapshots of each, and the lock under which its tree is changed. */

import { basename, join, relative } from 'node:path';
import type { Raw } from '../system/entries.ts';
import { isAllowed, slashedPath } from '../system/paths.ts';
import { SharedTurn } from '../system/turns.ts';
import { type Head, headOf, operationIn, signatureOfHead } from './head.ts';
import { markOf } from './marks.ts';
import { type GitOptions, git, gitText, isOlder } from './run.ts';
import { type Ignored, listIgnored } from './snapshots/ignored.ts';
import { PrivateRepositories } from './snapshots/private-repositories.ts';
import { pruneSnapshots } from './snapshots/prune.ts';
import { repositoryRoot, type Shadow } from './snapshots/shadow.ts';
import { UserTree, userFolder } from './snapshots/user-tree.ts';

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
  /** Given if `look` shows a branch's latest commit in place of the user's files. See branches.ts. */
  readonly branch?: string;
  readonly shadow: Shadow;
  /** Runs git on trees that hold files byte for byte. */
  readonly raw: GitOptions;
  /** The latest snapshot that this process took. */
  readonly lastTree: string | undefined;
  /** The user's own files, also where `look` shows a branch. */
  usersTree(): Promise<string>;
  /** For a task to start from. Never sees half of a landing. */
  look(): Promise<Look>;
  /** A mark of every file just as it is. */
  mark(): Promise<string>;
  /** The next snapshot reads these files as they are, even if a program keeps writing them. */
  refresh(paths: readonly Raw[]): void;
  listIgnored(): Promise<Ignored>;
  /** Runs `work` while no other landing, in any host, changes the tree. */
  exclusively<Result>(work: (look: () => Promise<Look>) => Promise<Result>): Promise<Result>;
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

/** Each job opens the repository anew, and so reads again. */
export function oncePerJob<Given, Result>(
  read: (repository: Repository, given: Given) => Promise<Result>,
): typeof read {
  const results = new WeakMap<Repository, Promise<Result>>();
  return (repository, given) => {
    const result = results.get(repository) ?? read(repository, given);
    results.set(repository, result);
    return result;
  };
}

/** Runs `work` while no host changes the tree, and no landing is half written. */
export type TreeLock = <Result>(shadow: Shadow, work: () => Promise<Result>) => Promise<Result>;

/** A repository above the workspace may ignore it, as a home folder's repository of dotfiles does. */
async function isIgnored(root: string, workspace: string): Promise<boolean> {
  if (root === workspace) return false;
  // This command refuses literal pathspecs. The leading `./` keeps a name from being magic.
  const options = { cwd: root, env: { GIT_LITERAL_PATHSPECS: '0' }, tolerate: [1] };
  return (await git(['check-ignore', `./${relative(root, workspace)}`], options)).length > 0;
}

export async function lackOfGit(cwd: string): Promise<string | undefined> {
  const version = await gitText(['version'], { cwd });
  return isOlder(version, OLDEST_GIT)
    ? `merging needs git ${OLDEST_GIT.join('.')} or later, and this is ${version}`
    : undefined;
}

export class Repositories {
  readonly #dataDirectory: string;
  readonly #snapshots: string;
  readonly #lock: TreeLock;
  readonly #memories = new Map<string, Memory>();
  readonly #privateRepositories: PrivateRepositories;
  #lackOfGit?: { readonly problem?: string };

  constructor(dataDirectory: string, lock: TreeLock) {
    this.#dataDirectory = dataDirectory;
    this.#snapshots = join(dataDirectory, 'snapshots');
    this.#lock = lock;
    this.#privateRepositories = new PrivateRepositories(this.#snapshots);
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
    const holdsData = isAllowed(root, ['.'], this.#dataDirectory);
    const within = (holdsData && slashedPath(root, workspace)) || '.';
    const memory: Memory = this.#memories.get(key) ?? {
      userTree: new UserTree(),
      marks: new SharedTurn(),
      listings: new SharedTurn(),
    };
    this.#memories.set(key, memory);
    const look = async (isForNewTask: boolean): Promise<Look> => {
      for (;;) {
        const before = signatureOfHead(shadow);
        const [tree, head] = await Promise.all([
          memory.userTree.snapshot(shadow, raw, within, isForNewTask),
          headOf(shadow),
        ]);
        memory.lastTree = tree;
        // The files of one branch must not pass for those of another.
        if (
          signatureOfHead(shadow) === before &&
          (head.operation || !operationIn(shadow.gitDirectory))
        )
          return { tree, head };
      }
    };
    const shared = <Result>(
      turn: SharedTurn<Result>,
      work: () => Promise<Result>,
    ): Promise<Result> =>
      within === '.' ? turn.join((own) => this.#lock(shadow, own), work) : this.#lock(shadow, work);
    return {
      root,
      key,
      shadow,
      raw,
      holdsData,
      get lastTree() {
        return memory.lastTree;
      },
      exclusively: (work) => this.#lock(shadow, () => work(() => look(false))),
      look: () => shared(memory.marks, () => look(true)),
      usersTree: async () => (await shared(memory.marks, () => look(true))).tree,
      mark: () =>
        this.#lock(shadow, async () => {
          memory.userTree.restless.refresh();
          const { tree, head } = await look(true);
          return markOf(tree, head.commit);
        }),
      refresh: (paths) => memory.userTree.restless.refresh(paths),
      listIgnored: () =>
        shared(memory.listings, () => listIgnored(userFolder(shadow, raw, within), within)),
      whyNoMerging: async () => {
        this.#lackOfGit ??= { problem: await lackOfGit(root) };
        return this.#lackOfGit.problem;
      },
    };
  }
}
