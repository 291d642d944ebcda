/** Keeps each command of ours apart from the user's code and, if it is sealed, from other runs' ports. */

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { daemonSockets, hasDaemon } from '../../../checkout/lend/containers.ts';
import type { Checkouts } from '../../../checkout/pool.ts';
import { CannotSeal, type CommandRequest, type CommandResult } from '../../../engine/ports.ts';
import { hasForgeVariables } from '../../../system/forge-variables.ts';
import { copiesIn } from '../../../system/other-projects.ts';
import { isWithin, physical, physicalPath } from '../../../system/paths.ts';
import { shownOf } from '../../../system/secret-files.ts';
import { withFreshGrants } from '../fresh-grants.ts';
import { MARK } from '../strays.ts';
import {
  type Confinement,
  type Cover,
  confined,
  type Network,
  runnerOf,
  withOwnProcesses,
  withWritable,
} from './confinement.ts';
import { Listeners, type Owner } from './listeners.ts';
import { Loopback, type Services } from './loopback.ts';
import { type Means, probe } from './probe.ts';
import { ProjectServers } from './project-servers.ts';
import { withStandIns } from './stand-ins.ts';

export interface Run
  extends Pick<
    CommandRequest,
    | 'directory'
    | 'isSealed'
    | 'isCutOff'
    | 'trusted'
    | 'decoys'
    | 'isAtUsersPath'
    | 'isOnUsersFiles'
    | 'keepsStores'
    | 'signal'
  > {
  /** The value of `MARK` in its environment. */
  readonly mark: string;
  readonly mayWrite: boolean;
  /** The physical paths of those that it must not read. */
  readonly secrets: readonly string[];
  /** Those of them that are other projects'. */
  readonly others: readonly string[];
  /** What it finds in the files of which it gets only a part. With no stand-ins, see redirects.ts. */
  readonly parts: ReadonlyMap<string, string>;
  /** It does not have the host's full access. */
  readonly isConfined: boolean;
  /** Where it starts servers. No server of the machine is offered there. */
  readonly ownPorts: readonly number[];
}

type Start = (signal: AbortSignal) => Promise<CommandResult>;

const VOID: CommandResult = {
  exitCode: null,
  ending: 'a call that it may not make',
  stdout: '',
  stderr: '',
};

const noteOn = (ports: readonly number[]): string =>
  `\nThe check had a loopback of its own, without this machine's server on port ${ports.join(', ')}: ` +
  "servers that run the project's own code, or on a privileged port, are kept from checks. " +
  'Have the check start its own. If it must use that one, the user can set `parallelChecks: false`.\n';

/** A linked worktree's settings and hooks lie outside it, where the cover does not hide them. */
const privateToGit = ({ tree, objects }: Cover): string[] =>
  ['config', 'hooks']
    .map((name) => physicalPath(dirname(objects), name))
    .filter(
      (path) => isWithin(dirname(objects), path) && !isWithin(tree, path) && existsSync(path),
    );

export class Sealer {
  readonly #checkouts: Checkouts;
  readonly #dataDirectory: string;
  readonly #relayPath: string;
  readonly #listeners = new Listeners();
  readonly #projectServers: ProjectServers;
  /** By the mark of the run. */
  readonly #running = new Map<string, Confinement>();
  #means?: Promise<Means>;
  #relay?: string;
  #hasRelay = false;
  #hasConfined = false;

  constructor(checkouts: Checkouts, packageRoot: string, dataDirectory: string) {
    this.#dataDirectory = dataDirectory;
    this.#checkouts = checkouts;
    this.#projectServers = new ProjectServers((path) => checkouts.holding(path) !== undefined);
    this.#relayPath = join(packageRoot, 'dist', 'relay.js');
  }

  /** Known once a command has run: a host's shell may start them in a way that we cannot confine. */
  get canCutOff(): boolean {
    return this.#hasRelay && this.#hasConfined;
  }

  #coverAt(directory: string, isWritable: boolean, isOnUsersFiles = false): Cover | undefined {
    const checkout = this.#checkouts.holding(directory);
    if (!checkout) return undefined;
    const { root: tree, shadow } = checkout.repository;
    // To cover a tree that holds the checkout would hide the checkout too.
    if (isWithin(tree, checkout.root)) return undefined;
    const objects = join(shadow.commonDirectory, 'objects');
    const { loans } = checkout;
    const view =
      isOnUsersFiles && loans.has(tree) ? loans.folderOf({ source: tree }, 'view') : undefined;
    const snapshots = physical(join(shadow.directory, 'objects'));
    return { checkout: checkout.root, tree, objects, snapshots, isWritable, view };
  }

  /** What the host is to start in place of `argv`. Any command but ours and our children's keeps its access to files. */
  argvFor(argv: readonly string[], env: NodeJS.ProcessEnv = {}): readonly string[] {
    const loans = this.#checkouts.holding(env.SISYPHUS_CHECKOUT ?? '')?.loans;
    if (!loans) return this.#confine(argv, env);
    return loans.around((writable) => this.#confine(withWritable(argv, writable), env));
  }

  #confine(given: readonly string[], env: NodeJS.ProcessEnv): readonly string[] {
    const own = this.#running.get(env[MARK] ?? '');
    // A forge's token is in the environment of the shell that started the host, and of a git that is pushing.
    const argv = own || hasForgeVariables() ? withOwnProcesses(given) : given;
    this.#hasConfined ||= own !== undefined;
    if (own) return confined(argv, own, { ...process.env, ...env });
    // A child is covered only by a mount, where it finds its own files in place of a refusal.
    return env.SISYPHUS_CHECKOUT && runnerOf(argv) === 'bwrap'
      ? confined(argv, { cover: this.#coverAt(env.SISYPHUS_CHECKOUT, false) })
      : argv;
  }

  /** Never rejects. It starts processes, so a caller that is about to run a check may call it ahead. */
  prepare(): Promise<Means> {
    this.#means ??= probe();
    return this.#means;
  }

  /** `start` has the host run the command. */
  async run(run: Run, start: Start): Promise<CommandResult> {
    const { place } = await this.prepare();
    const texts = new Map([
      ...run.others.map((path) => [path, shownOf(path)] as const),
      ...run.parts,
    ]);
    const result = await withStandIns(place, texts, (standIns) => this.#run(run, standIns, start));
    // What it has read of `parts`, it has not missed.
    const missed = result.missed?.filter((path) => run.others.includes(path));
    return { ...result, missed: missed?.length ? missed : undefined };
  }

  async #run(
    {
      mark,
      directory,
      mayWrite,
      isSealed,
      isCutOff,
      trusted,
      secrets,
      isConfined,
      keepsStores,
      decoys = [],
      isAtUsersPath,
      isOnUsersFiles,
      ownPorts,
      signal,
    }: Run,
    standIns: ReadonlyMap<string, string>,
    start: Start,
  ): Promise<CommandResult> {
    const { bubblewrap, node } = await this.prepare();
    this.#hasRelay = node !== undefined;
    const cover = this.#coverAt(directory, mayWrite, isOnUsersFiles);
    // A project may lie in such a folder, or a variable name a file of the project.
    const hidden = [...new Set([...secrets, ...standIns.keys()])].filter(
      (path) => !isWithin(path, directory) && !isWithin(cover?.tree ?? directory, path),
    );
    // Given the tree's path, a container would get the user's own files.
    if (isOnUsersFiles) hidden.push(...daemonSockets());
    else if (cover) hidden.push(...privateToGit(cover));
    const copies = copiesIn(this.#dataDirectory).filter(
      (folder) => isConfined && (cover || !isWithin(folder, directory)),
    );
    const moves = isOnUsersFiles || (isAtUsersPath && !hasDaemon());
    const startWith = (network: Network | undefined, stop: AbortSignal): Promise<CommandResult> => {
      this.#running.set(mark, {
        bubblewrap,
        cover,
        network,
        hidden,
        standIns,
        copies,
        keepsStores,
        movesFrom: moves ? directory : undefined,
      });
      return withFreshGrants(() => start(stop)).finally(() => this.#running.delete(mark));
    };
    if (!isSealed) return startWith(undefined, signal);
    if (!node || (trusted && !this.canCutOff)) throw new CannotSeal();
    this.#relay ??= await readFile(this.#relayPath, 'utf8');
    const withheld = new Set<number>();
    const project = cover && this.#checkouts.holding(directory)?.repository.shadow;
    // The list is read ten times a second, and each socket has an owner of its own.
    const judged = new Set<Owner>();
    const services: Services = async (since) => {
      const all = isCutOff && !trusted ? [] : await this.#listeners.list(since);
      for (const { port, owner } of all) {
        if (ownPorts.includes(port)) withheld.add(port);
        if (!owner || judged.has(owner)) continue;
        judged.add(owner);
        if (await this.#projectServers.has(owner, project)) withheld.add(port);
      }
      return all
        .filter(({ port }) => !withheld.has(port) || decoys.includes(port))
        .map(({ host, port }) => ({ host, port }));
    };
    const loopback = await Loopback.open(this.#relay, services, {
      decoys,
      isOffline: !!trusted,
    });
    const { folder } = loopback;
    const ran = startWith({ folder, node }, AbortSignal.any([signal, loopback.signal]));
    await Promise.allSettled([ran]);
    await loopback.close();
    const { calledDecoy, needsNetwork, report } = loopback;
    const { wasRefused, used, privileged } = report;
    if (needsNetwork || calledDecoy) return { ...VOID, needsNetwork, calledDecoy };
    loopback.signal.throwIfAborted();
    const calledService = loopback.wasUsed || report.needsNetwork;
    const result = { ...(await ran), calledService, wasRefused };
    if (!wasRefused) return result;
    const keptFrom = [...withheld.difference(new Set(used))];
    const lacking = result.exitCode === 0 ? [] : [...keptFrom, ...privileged];
    return {
      ...result,
      keptFrom,
      lackedLowPort: privileged.length > 0,
      stderr: result.stderr + (lacking.length > 0 ? noteOn(lacking) : ''),
    };
  }
}
