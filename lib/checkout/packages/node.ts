/** npm, pnpm, Yarn and Bun. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { namesAt, readable, signatureAt } from '../../system/entries.ts';
import { contentsOf } from '../../system/write-whole.ts';
import {
  type Ecosystem,
  type Need,
  type Project,
  type Reading,
  settingsOf,
  stringsOf,
  tableOf,
  word,
} from './ecosystem.ts';
import { keepingThoseByHand } from './node-by-hand.ts';
import { copiedPackages, holdsCopies } from './node-copies.ts';
import { CACHE } from './store.ts';
import { seedZips } from './yarn-zips.ts';

interface Manager {
  readonly name: string;
  readonly locks: readonly string[];
  /** Its options in a checkout, where `CI` may be set. */
  readonly options: string;
}

const NPM: Manager = {
  name: 'npm',
  locks: ['package-lock.json', 'npm-shrinkwrap.json'],
  options: '--no-save --no-audit --no-fund',
};

const MANAGERS: readonly Manager[] = [
  {
    name: 'pnpm',
    locks: ['pnpm-lock.yaml'],
    options:
      '--no-frozen-lockfile --config.confirm-modules-purge=false --config.optimistic-repeat-install=false',
  },
  { name: 'yarn', locks: ['yarn.lock'], options: '--no-immutable' },
  { name: 'bun', locks: ['bun.lock', 'bun.lockb'], options: '--no-save' },
  NPM,
];

const PNPM_STATE = 'node_modules/.modules.yaml';
const YARN_RECORD = 'node_modules/.yarn-integrity';
const PNPM_STORE = 'pnpm/store';
const PLUG_AND_PLAY = '.pnp.cjs';
const NOT_FROM_REGISTRY = /"resolved": ?"(?![^"]*\/-\/)[a-z+]+:/;
const ZIP_LOCATION = /(?<="packageLocation": ?")[^"]+?\.zip(?=\/)/g;
/** Each manager but Bun rewrites one of these when it installs. */
const STATES = [
  'node_modules/.package-lock.json',
  YARN_RECORD,
  'node_modules/.yarn-state.yml',
  'node_modules/.pnpm/lock.yaml',
  PNPM_STATE,
  PLUG_AND_PLAY,
];

const REQUIRED = ['dependencies', 'devDependencies'];
const SETTINGS = [
  ...['optionalDependencies', 'peerDependencies', 'dependenciesMeta', 'workspaces'],
  ...['overrides', 'resolutions', 'pnpm', 'allowScripts'],
];

function readManifest(text: string): Reading {
  const manifest = tableOf(JSON.parse(text));
  const { workspaces, packageManager } = manifest;
  const required = REQUIRED.flatMap((key) =>
    Object.entries(tableOf(manifest[key])).map(
      ([name, range]): Need => ({ name, text: `${key} ${name} ${range}` }),
    ),
  );
  return {
    needs: [...required, ...settingsOf(manifest, SETTINGS)],
    name: String(manifest.name),
    members: workspaces ? stringsOf(tableOf(workspaces).packages ?? workspaces) : undefined,
    manager: typeof packageManager === 'string' ? packageManager.split('@')[0] : undefined,
  };
}

const managerOf = ({ manager, files, path }: Project): Manager =>
  MANAGERS.find(({ name }) => name === manager) ??
  MANAGERS.find(({ locks }) => locks.some((lock) => files.includes(lock))) ??
  MANAGERS.find(({ name }) => files.includes(`${name}-workspace.yaml`)) ??
  // Git may ignore the lock file.
  MANAGERS.find(({ locks }) => locks.some((lock) => existsSync(join(path, lock)))) ??
  NPM;

const REMOVE = `node -e "for (const path of process.argv.slice(1)) fs.rmSync(path, { recursive: true, force: true })"`;

function install(project: Project): string {
  const { name, options } = managerOf(project);
  const command = `${name} install ${options}`;
  // npm and Yarn 1 keep a copy that they find. Yarn 1 looks at those, and at its links to members, only if its record is gone.
  const copies = copiedPackages(project);
  const hasLinks =
    existsSync(join(project.path, YARN_RECORD)) &&
    project.files.some((file) => file.endsWith('/package.json'));
  return copies.length > 0 || hasLinks
    ? `${[REMOVE, YARN_RECORD, ...copies.map(word)].join(' ')} && ${command}`
    : command;
}

function usersFolders(): { pnpm: string; berry: string; classic: string } {
  const { PNPM_HOME, YARN_GLOBAL_FOLDER, XDG_CACHE_HOME, XDG_DATA_HOME, LOCALAPPDATA } =
    process.env;
  const data = XDG_DATA_HOME || LOCALAPPDATA;
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library' : '.local/share');
  const classicHome = process.getuid?.() === 0 ? '/usr/local/share' : homedir();
  return {
    pnpm: PNPM_HOME || join(data || usual, 'pnpm'),
    classic: join(XDG_CACHE_HOME || join(classicHome, '.cache'), 'yarn'),
    berry:
      YARN_GLOBAL_FOLDER || join(data ? join(data, 'yarn') : join(homedir(), '.yarn'), 'berry'),
  };
}

export const node: Ecosystem = {
  name: 'node',
  manifests: ['package.json'],
  locks: MANAGERS.flatMap(({ locks }) => locks),
  others: ['pnpm-workspace.yaml', 'patches/*.patch'],

  read(file, text) {
    if (file === 'package.json') return readManifest(text);
    if (file !== 'pnpm-workspace.yaml') return undefined;
    const settings = tableOf(parseYaml(text, { logLevel: 'error' }));
    const needs = settingsOf(settings, Object.keys(settings));
    return { needs, members: stringsOf(settings.packages) };
  },

  installed(project) {
    const { path } = project;
    const signatures = STATES.map((file) => signatureAt(path, file));
    const packages = namesAt(join(path, 'node_modules')).filter((name) => !name.startsWith('.'));
    if (packages.length === 0 && !signatures.some(Boolean)) return undefined;
    const isPlugAndPlay = existsSync(join(path, PLUG_AND_PLAY));
    return {
      signature: signatures.join(),
      has: ({ file, name }) =>
        !name ||
        isPlugAndPlay ||
        ['', posix.dirname(file)].some((each) =>
          existsSync(join(path, each, 'node_modules', name)),
        ),
      // Yarn finds its global cache by relative paths.
      isTiedToPath:
        (isPlugAndPlay && !existsSync(join(path, '.yarn/cache'))) || holdsCopies(project),
    };
  },

  sources: ({ path }) => [
    { root: join(path, '.yarn/unplugged'), folders: ['.'], extensions: ['js', 'mjs', 'cjs'] },
  ],

  archives: ({ path }) =>
    [PLUG_AND_PLAY, '.pnp.data.json']
      .flatMap((file) => readable(contentsOf(join(path, file))).match(ZIP_LOCATION) ?? [])
      .map((location) => resolve(path, location)),

  install,

  // pnpm leaves alone what it has not installed, and links some packages that no manifest names.
  keeping: (project, difference, command) =>
    keepingThoseByHand(project, difference, command, managerOf(project).name !== 'pnpm'),

  refresh: (project) => holdsCopies(project) && install(project),

  update: (project) => `${managerOf(project).name} install`,

  environment: (cache) => ({
    PNPM_HOME: join(cache, 'pnpm'),
    pnpm_config_store_dir: join(cache, PNPM_STORE),
    // For pnpm 9 and 10. npm warns of this name at every run, so only pnpm's projects get it.
    ...(existsSync(join(cache, PNPM_STORE)) && { npm_config_store_dir: join(cache, PNPM_STORE) }),
    // pnpm 11 would take a copy of node_modules for outdated, and install before each script.
    pnpm_config_verify_deps_before_run: 'false',
    YARN_GLOBAL_FOLDER: join(cache, 'yarn-global'),
    BUN_INSTALL_CACHE_DIR: join(cache, 'bun'),
  }),

  async seed(store, found) {
    const { pnpm, berry, classic } = usersFolders();
    // Only its record tells npm from which commit a package is, and it distrusts one that is older than the copied folders.
    for (const lock of NPM.locks.flatMap((name) => found(name))) {
      const file = posix.join(posix.dirname(lock), 'node_modules/.package-lock.json');
      const record = await store.read(file);
      if (NOT_FROM_REGISTRY.test(record)) await store.rewrite(file, record);
    }
    for (const lock of found('yarn.lock')) await seedZips(store, berry, lock);
    // Yarn 1 too installs from its cache.
    if (found('yarn.lock').length > 0) await store.lender(classic, 'yarn').linkEach('v6', 'npm-');
    for (const lock of found('pnpm-lock.yaml')) {
      await store.makeFolder(`${CACHE}/${PNPM_STORE}`);
      // The versions of pnpm that `packageManager` fields have called for.
      for (const tool of namesAt(join(pnpm, '.tools')))
        await store.lender(pnpm, 'pnpm').linkEach(`.tools/${tool}`);
      // pnpm refuses to add to a node_modules that names another store.
      const file = posix.join(posix.dirname(lock), PNPM_STATE);
      const state = await store.read(file);
      const moved = state.replace(
        /^(\s*"?storeDir"?: ).*[\\/](v\d+)["']?/m,
        (_, key: string, version: string) =>
          key + JSON.stringify(join(store.root, CACHE, PNPM_STORE, version)),
      );
      if (moved !== state) await store.rewrite(file, moved);
    }
  },
};
