/** Rewrites the argv with which the host starts a command in its sandbox: `RUNNER OPTIONS… -- COMMAND…`. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Opening } from '../../../checkout/lend/loans.ts';
import { SHOWN_IN_GIT } from '../../../checkout/lend/own-folder.ts';
import { entriesIn } from '../../../system/entries.ts';
import { isWithin } from '../../../system/paths.ts';
import { relocate } from '../../../system/relocate.ts';
import { mountToHide, ruleOnSockets, subpath } from '../walls.ts';
import { RELAY_FILE } from './protocol.ts';

/** Keeps a command in a checkout from running the user's code. */
export interface Cover {
  readonly checkout: string;
  /** The user's tree. */
  readonly tree: string;
  /** The user's git objects, which the checkout borrows. */
  readonly objects: string;
  /** And those of the project's snapshots. */
  readonly snapshots: string;
  /** Whether the checkout may be written under the tree's path. */
  readonly isWritable: boolean;
  /** An overlay of the tree, to be shown in place of the checkout. */
  readonly view?: string;
}

export interface Network {
  /** Holds the relay and its sockets. */
  readonly folder: string;
  readonly node: string;
}

export interface Confinement {
  readonly cover?: Cover;
  readonly network?: Network;
  /** Physical paths that it cannot read. */
  readonly hidden?: readonly string[];
  /** The files that it finds in the place of some of them. */
  readonly standIns?: ReadonlyMap<string, string>;
  /** Folders with the files of other projects and tasks. It can read only its own part of them. */
  readonly copies?: readonly string[];
  /** In a view, it has the checkout's package stores. */
  readonly keepsStores?: boolean;
  /** The command's folder in the checkout, if it is to run at the same place under the tree's path. */
  readonly movesFrom?: string;
  /** The program to start the command with, if the host does not use bubblewrap for it. */
  readonly bubblewrap?: string;
}

export const runnerOf = ([program = '']: readonly string[]): string => basename(program);

/** A mount's source is looked up outside the sandbox, so the objects are found though the tree is covered. */
function mountsFor({ checkout, tree, objects, isWritable, view }: Cover): string[] {
  if (view) {
    const probes = SHOWN_IN_GIT.map((name) => join('.git', name));
    return ['--bind', view, tree].concat(
      ...probes.map((path) => ['--bind', join(checkout, path), join(tree, path)]),
    );
  }
  // A child may have moved the folder to mount them on, and none can be made in a read-only mount.
  const isKept = isWithin(tree, objects) && existsSync(join(checkout, relative(tree, objects)));
  const kept = isKept ? ['--ro-bind', objects, objects] : [];
  return [isWritable ? '--bind' : '--ro-bind', checkout, tree, ...kept];
}

/** The links to the project's neighbours lie beside the checkout. */
const ownPartsOf = (copies: readonly string[], cover?: Cover): string[] =>
  cover && copies.length > 0 ? [dirname(cover.checkout), cover.snapshots] : [];

/** Hides `copies`, and then opens the command's own parts as far as `options` had. */
function mountsOver(
  copies: readonly string[],
  options: readonly string[],
  cover?: Cover,
): string[] {
  if (!cover || copies.length === 0) return copies.flatMap((path) => mountToHide(path));
  const bind = options.includes('--dev-bind') ? '--bind' : '--ro-bind';
  const granted = options.flatMap((option, at) => {
    const mount = options.slice(at, at + 3);
    return /^--(ro-)?bind$/.test(option) && isWithin(cover.checkout, mount[2] ?? '') ? mount : [];
  });
  return [
    ...copies.flatMap((path) => mountToHide(path)),
    ...ownPartsOf(copies, cover).flatMap((path) => [bind, path, path]),
    ...granted,
  ];
}

/** Probes name a test's file from where they lie themselves, so they move along. */
function variablesAtTree(
  { checkout, tree, view }: Cover,
  env: NodeJS.ProcessEnv,
  keepsStores?: boolean,
): NodeJS.ProcessEnv {
  const moved = ['PATH', 'NODE_OPTIONS', 'PYTHONPATH', 'SISYPHUS_CHECKOUT'].map((name) => [
    name,
    relocate(env[name] ?? '', checkout, tree),
  ]);
  if (view) {
    // The user's own stores and caches go with their files, unless a change may need more.
    const ours = Object.keys(env).filter((name) => env[name]?.includes(checkout));
    const there = (name: string): string | undefined =>
      keepsStores && env[name]?.includes(join(checkout, '.git')) ? env[name] : process.env[name];
    return Object.fromEntries([...ours.map((name) => [name, there(name)]), ...moved]);
  }
  // There, the user's objects hide the checkout's own.
  return {
    ...Object.fromEntries(moved),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: join(checkout, '.git', 'objects'),
  };
}

/** The command's `nodeOptions` must not act on the relay. */
const throughRelay = ({ folder, node }: Network, nodeOptions = ''): string[] => [
  ...['--unshare-net', '--ro-bind', folder, folder, '--unsetenv', 'NODE_OPTIONS'],
  ...['--', node, join(folder, RELAY_FILE), folder, nodeOptions],
];

/** A link needs no grant, and may lead to the user's tree. */
const grantableIn = (folder: string): string[] =>
  entriesIn(folder)
    .filter((entry) => !entry.isSymbolicLink())
    .map(({ name }) => join(folder, name))
    .filter((path) => existsSync(path));

const wayTo = (path: string): string[] =>
  dirname(path) === path ? [] : [...wayTo(dirname(path)), dirname(path)];

/** Every file and folder beside the ways from the root to `paths`. */
function allBut(paths: readonly string[]): string[] {
  const ways = new Set(paths.flatMap(wayTo));
  return [...ways]
    .flatMap(grantableIn)
    .filter((each) => !ways.has(each) && !paths.some((path) => isWithin(path, each)));
}

/** Landlock has no rule that denies, so the grant of `/` gives way to many smaller ones. */
function underLandlock(
  options: readonly string[],
  { cover, hidden = [], copies = [] }: Confinement,
): string[] {
  const at = options.findIndex((option, index) => option === '--ro' && options[index + 1] === '/');
  if (at < 0) return [...options];
  const granted = cover
    ? [...allBut([cover.tree, ...hidden, ...copies]), cover.objects, ...ownPartsOf(copies, cover)]
    : allBut([...hidden, ...copies]);
  return options.toSpliced(at, 2, ...granted.flatMap((path) => ['--ro', path]));
}

/** Of the rules that match, Seatbelt applies the last. Metadata stays readable, for paths to resolve. */
function underSeatbelt(
  options: readonly string[],
  { cover, hidden = [], copies = [] }: Confinement,
): string[] {
  const rules = [
    ...[...hidden, ...copies, ...(cover ? [cover.tree] : [])].map(
      (path) => `(deny file-read-data process-exec ${subpath(path)})`,
    ),
    ...hidden.map((path) => ruleOnSockets(path, false)),
    ...(cover ? [`(allow file-read-data ${subpath(cover.objects)})`] : []),
    ...ownPartsOf(copies, cover).map(
      (path) => `(allow file-read-data process-exec ${subpath(path)})`,
    ),
  ].join(' ');
  return options.map((option, at) => (options[at - 1] === '-p' ? `${option} ${rules}` : option));
}

/** Lets the command write to these folders. Rules that hide a path within them come later, and still hold. */
export function withWritable(
  argv: readonly string[],
  folders: readonly Opening[],
): readonly string[] {
  const root = argv.findIndex((option, at) => option === '--ro-bind' && argv[at + 1] === '/');
  if (runnerOf(argv) === 'bwrap' && root > 0) {
    // Those rules would not hold under the folder's other name.
    const covers = folders.flatMap(({ from, to }) => (from === to ? [] : ['--tmpfs', from]));
    return argv
      .toSpliced(argv.indexOf('--'), 0, ...covers)
      .toSpliced(root + 3, 0, ...folders.flatMap(({ from, to }) => ['--bind', from, to]));
  }
  if (runnerOf(argv) === 'landlock-run')
    return argv.toSpliced(1, 0, ...folders.flatMap(({ from }) => ['--rw', from]));
  return argv;
}

/** Host 0.1.0 shows a command all processes, and root can read their environments. */
export const withOwnProcesses = (argv: readonly string[]): readonly string[] =>
  process.getuid?.() === 0 && runnerOf(argv) === 'bwrap' && !argv.includes('--unshare-pid')
    ? argv.toSpliced(1, 0, '--unshare-pid')
    : argv;

export function confined(
  argv: readonly string[],
  confinement: Confinement,
  env: NodeJS.ProcessEnv = {},
): readonly string[] {
  const {
    cover,
    network,
    hidden = [],
    copies = [],
    keepsStores,
    movesFrom,
    bubblewrap,
  } = confinement;
  const deniesReading = !!cover || hidden.length + copies.length > 0;
  const runner = runnerOf(argv);
  if (runner !== 'bwrap' && bubblewrap && (deniesReading || network))
    return confined(
      [bubblewrap, '--dev-bind', '/', '/', '--die-with-parent', '--', ...argv],
      confinement,
      env,
    );
  const end = argv.indexOf('--');
  const [options, command] = [argv.slice(0, end), argv.slice(end + 1)];
  if (runner === 'bwrap') {
    const mounts = cover ? mountsFor(cover) : [];
    const moved = cover && movesFrom ? variablesAtTree(cover, env, keepsStores) : {};
    return [
      ...options,
      ...mountsOver(copies, options, cover),
      ...hidden.flatMap((path) => mountToHide(path, confinement.standIns?.get(path))),
      ...mounts,
      ...(cover && movesFrom
        ? ['--chdir', join(cover.tree, relative(cover.checkout, movesFrom))]
        : []),
      ...Object.entries(moved).flatMap(([name, value]) =>
        value === undefined ? ['--unsetenv', name] : ['--setenv', name, value],
      ),
      ...(network ? throughRelay(network, { ...env, ...moved }.NODE_OPTIONS) : ['--']),
      ...(cover?.view
        ? command.map((word) => relocate(word, cover.checkout, cover.tree))
        : command),
    ];
  }
  if (deniesReading && runner === 'landlock-run')
    return [...underLandlock(options, confinement), '--', ...command];
  if (deniesReading && runner === 'sandbox-exec')
    return [...underSeatbelt(options, confinement), '--', ...command];
  return argv;
}
