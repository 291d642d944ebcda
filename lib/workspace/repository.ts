/** The user's git repositories: snapshots of each, and the lock under which its tree is changed. */

import { mkdir } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Raw } from './entries.ts';
import type { GitOptions } from './git.ts';
import { commitOf, git, gitText } from './git.ts';
import type { Ignored } from './ignored.ts';
import { listIgnored } from './ignored.ts';
import type { Intent, Landing, Settling } from './landing.ts';
import { land, settle } from './landing.ts';
import { markOf } from './marks.ts';
import { isAllowed, slashedPath } from './paths.ts';
import { PrivateRepositories } from './private-repositories.ts';
import { namesOrNone, pruneSnapshots, removeIdleIn } from './prune.ts';
import type { Shadow } from './shadow.ts';
import { repositoryRoot } from './shadow.ts';
import { SharedTurn, Turns } from './turns.ts';
import { UserTree, userFolder } from './user-tree.ts';

const LOCK_RETRY_MS = 25;
/** The first with `git merge-tree --write-tree`. */
const OLDEST_GIT = [2, 38] as const;

export interface RepositoriesOptions {
  readonly dataDirectory: string;
  /** Locks a file against other processes until it is closed or this one ends. Undefined if taken. */
  readonly tryLock: (path: string) => { close(): void } | undefined;
  /** Whether the ledger holds a landing's receipt. */
  readonly isRecorded: (intent: Intent) => boolean;
  readonly warn?: Settling['warn'];
}

/** What lasts from one use of a repository to the next. */
interface Memory {
  readonly userTree: UserTree;
  readonly landedStamps: Map<Raw, string>;
  readonly marks: SharedTurn<string>;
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
  /** The stamps of the ignored files that landings wrote, to tell them from the user's own edits. */
  readonly landedStamps: Map<Raw, string>;
  /** Never sees half of a landing. */
  mark(): Promise<string>;
  listIgnored(): Promise<Ignored>;
  /** Runs `work` while no other landing, in any host, changes the tree. */
  exclusively<Result>(work: (tree: LockedTree) => Promise<Result>): Promise<Result>;
  /** Why trees cannot be merged here, if they cannot. */
  whyNoMerging(): Promise<string | undefined>;
  /** Its files include the plugin's own data, so only the workspace's are looked at. */
  readonly holdsData: boolean;
}

export interface LockedTree {
  snapshot(): Promise<string>;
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
  readonly #options: RepositoriesOptions;
  readonly #memories = new Map<string, Memory>();
  readonly #turns = new Map<string, Turns>();
  readonly #privateRepositories: PrivateRepositories;
  #lackOfGit?: { readonly problem?: string };

  constructor(options: RepositoriesOptions) {
    this.#options = options;
    this.#privateRepositories = new PrivateRepositories(this.#folder('snapshots'));
  }

  #folder(name: 'snapshots' | 'landings' | 'locks' | 'replaced'): string {
    return join(this.#options.dataDirectory, name);
  }

  #settling(key: string): Settling {
    const journal = join(this.#folder('landings'), key);
    const { isRecorded, warn } = this.#options;
    return { journal, isRecorded, warn, keepIn: this.#folder('replaced') };
  }

  /** Whoever takes the lock first deals with a landing that a crash cut off. */
  #locked<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turns = this.#turns.get(key) ?? new Turns();
    this.#turns.set(key, turns);
    return turns.take(async () => {
      await mkdir(this.#folder('locks'), { recursive: true, mode: 0o700 });
      const tryLock = (): ReturnType<RepositoriesOptions['tryLock']> =>
        this.#options.tryLock(join(this.#folder('locks'), key));
      let lock = tryLock();
      for (; !lock; lock = tryLock()) await delay(LOCK_RETRY_MS);
      try {
        await settle(this.#settling(key));
        return await work();
      } finally {
        lock.close();
      }
    });
  }

  /** Finishes or takes back every landing that was cut off, whether or not its session is open. */
  async settleAll(): Promise<void> {
    for (const key of await namesOrNone(this.#folder('landings')))
      await this.#locked(key, async () => {});
  }

  async prune(idleSince: number): Promise<void> {
    await pruneSnapshots(this.#folder('snapshots'), idleSince);
    await removeIdleIn(this.#folder('replaced'), idleSince);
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
      landedStamps: new Map(),
      marks: new SharedTurn(),
      listings: new SharedTurn(),
    };
    this.#memories.set(key, memory);
    const tree: LockedTree = {
      snapshot: async () => {
        memory.lastTree = await memory.userTree.snapshot(shadow, raw, within);
        return memory.lastTree;
      },
      land: (landing) => land(repository, this.#settling(key), landing),
    };
    const shared = <Result>(
      turn: SharedTurn<Result>,
      work: () => Promise<Result>,
    ): Promise<Result> =>
      within === '.' ? turn.join((own) => this.#locked(key, own), work) : this.#locked(key, work);
    const repository: Repository = {
      root,
      key,
      shadow,
      raw,
      holdsData,
      landedStamps: memory.landedStamps,
      get lastTree() {
        return memory.lastTree;
      },
      exclusively: (work) => this.#locked(key, () => work(tree)),
      mark: () =>
        shared(memory.marks, async () =>
          markOf(...(await Promise.all([tree.snapshot(), commitOf('HEAD', { cwd: root })]))),
        ),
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
