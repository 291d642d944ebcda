/** Where a project's packages come from, as the user's own manifests, lock files and settings say. */

import { join, posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Repository } from '../../git/repository.ts';
import { matchesIn } from '../../git/search.ts';
import { textOfFile } from '../../system/entries.ts';
import { settingsOfManagers } from '../../system/logins.ts';
import { slashedPath } from '../../system/paths.ts';
import { type Project, tableOf } from './ecosystem.ts';
import { isLockFile } from './files.ts';
import { projectsIn } from './projects.ts';
import { VENVS } from './python.ts';

export interface Hosts {
  readonly all: readonly string[];
  readonly overSsh: readonly string[];
}

export interface Origins {
  readonly hosts: Hosts;
  readonly hasGit: boolean;
  readonly hasIndex: boolean;
  /** By their names in Cargo's settings. */
  readonly registries: readonly string[];
}

/** For git, as extended patterns. JavaScript reads them alike. */
const GIT =
  'git[+](ssh|https?):|(^|[^a-z0-9-])git@[a-z0-9._-]+:[^ ]|ssh://|[.]git#|"(github|gitlab|bitbucket):|(^|[{, ])git *= *["\']|GO(PRIVATE|NOPROXY)=.';
const INDEX = 'index[-_]url|find-links|^-[if] |^ *url *=|UV_[A-Z_]*INDEX|GOPROXY=.|registry *= *"';

/** A manifest also says where the project's own code is, and where it is deployed. So only these keys count. */
const DECLARES =
  /dependencies$|^(dependency-groups|requires|sources?|index|find-links|overrides|resolutions|patch|catalogs?)$|index-url$/i;
const IS_FREE_TEXT = /^(urls|scripts)$/;
const IS_DATA = /(^|\/)package\.json$|\.toml$/;
const IS_LIST = /\.(txt|yaml)$/;
const REQUIREMENT = '[a-z0-9] *@ *git[+]|#egg=';
const IS_NO_ORIGIN = /"(url|funding)":|deprecated"?:/;
const IS_OF_MANAGER = /^(PIP|UV|CARGO)_|^GO/;
/** Anyone can fetch from these, so a login for them is one that publishes. */
const IS_PUBLIC = /^(test\.)?pypi\.org$|^registry\.(npmjs\.org|yarnpkg\.com)$/;

const IN_ADDRESS = /:\/\/(?:[^\s/]*@)?([\w.-]+)/g;
const OVER_SSH = /ssh:\/\/(?:[^\s/]*@)?([\w.-]+)|(?<![\w-])git@([\w.-]+):\S/g;
const SHORTHAND = /"(github|gitlab|bitbucket):/g;
const PRIVATE_MODULES = /^go(?:private|noproxy)=(.+)/gm;

/** Patterns, since Go's may hold a `*`. Go picks the protocol by itself, and so does npm for a shorthand. */
function hostsIn(named: string): Hosts {
  const found = (pattern: RegExp): string[] =>
    [...named.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? '');
  const overSsh = [
    ...found(OVER_SSH),
    ...found(SHORTHAND).map((name) => `${name}.${name === 'bitbucket' ? 'org' : 'com'}`),
    ...found(PRIVATE_MODULES).flatMap((list) => list.match(/(?<=^|[,"'\s])[\w.*-]+/g) ?? []),
  ];
  const all = [...overSsh, ...found(IN_ADDRESS)].filter((host) => !IS_PUBLIC.test(host));
  return { all: [...new Set(all)], overSsh: [...new Set(overSsh)] };
}

/** A file of JSON or TOML. A broken one opens no login, and its manager says what is wrong with it. */
export function dataIn(path: string): Record<string, unknown> {
  const text = textOfFile(path).trimStart();
  try {
    return tableOf(path.endsWith('.json') ? JSON.parse(text) : parseToml(text));
  } catch {
    return {};
  }
}

/** Each text within `value`, as `key = "text"`. */
const linesOf = (value: unknown, key = ''): string[] =>
  typeof value === 'string'
    ? [`${key} = "${value}"`]
    : Object.entries(tableOf(value)).flatMap(([name, inner]) =>
        linesOf(inner, Array.isArray(value) ? key : name),
      );

const declaredIn = (table: unknown): string[] =>
  Object.entries(tableOf(table)).flatMap(([key, inner]) => {
    if (IS_FREE_TEXT.test(key)) return [];
    return DECLARES.test(key) ? linesOf(inner, key) : declaredIn(inner);
  });

const pathsOf = (projects: readonly Project[], isWanted: (file: string) => boolean): string[] =>
  projects.flatMap(({ folder, files }) =>
    files.filter(isWanted).map((file) => posix.join(folder, file)),
  );

/** A registry counts if it is named, or if its index is: a lock file has those of all dependencies. */
function registriesOf(projects: readonly Project[], declared: readonly string[]): string[] {
  const crates = projects.filter(({ files }) => files.includes('Cargo.toml'));
  if (crates.length === 0) return [];
  const configs = [
    ...settingsOfManagers(),
    ...crates.flatMap(({ path }) =>
      ['config.toml', 'config'].map((name) => join(path, '.cargo', name)),
    ),
  ].map(dataIn);
  const uses = [
    ...declared,
    ...configs.flatMap(({ source }) => linesOf(source)),
    ...crates.map(({ path }) => textOfFile(join(path, 'Cargo.lock'))),
  ].join('\n');
  const named = [...uses.matchAll(/^(?:registry|replace-with) = "([\w-]+)"/gm)];
  const indexed = configs
    .flatMap(({ registries }) => Object.entries(tableOf(registries)))
    .filter(([, registry]) => uses.includes(`${tableOf(registry).index}"`));
  return [...named.map(([, name = '']) => name), ...indexed.map(([name]) => name)];
}

export async function originsIn(repository: Repository, workspace: string): Promise<Origins> {
  const { raw, root } = repository;
  const tree = repository.lastTree ?? (await repository.usersTree());
  const projects = await projectsIn(repository, tree, slashedPath(root, workspace));
  const search = async (
    isWanted: (file: string) => boolean,
    ...patterns: string[]
  ): Promise<string[]> => {
    const blobs = pathsOf(projects, isWanted).map((path) => `${tree}:${path}`);
    return [...(await matchesIn(raw, ['-iE'], patterns, blobs)).values()].flat();
  };
  const declared = pathsOf(projects, (file) => IS_DATA.test(file)).flatMap((path) =>
    declaredIn(dataIn(join(root, path))),
  );
  const namesOrigin = new RegExp(`${GIT}|${INDEX}`, 'i');
  const hasGo = projects.some(({ files }) => files.includes('go.mod'));
  const ofEnvironments = projects.flatMap(({ path }) =>
    VENVS.map((name) => join(path, name, 'pip.conf')),
  );
  const named = [
    ...declared.filter((line) => namesOrigin.test(line)),
    ...(await search((file) => isLockFile(file) || IS_LIST.test(file), GIT, INDEX)),
    ...(await search((file) => file.endsWith('setup.py'), REQUIREMENT)),
    ...[...settingsOfManagers(), ...ofEnvironments].flatMap((path) => textOfFile(path).split('\n')),
    ...Object.entries(process.env).flatMap(([name, value]) =>
      IS_OF_MANAGER.test(name) ? `${name}=${value}` : [],
    ),
  ]
    .filter((line) => !IS_NO_ORIGIN.test(line) && (hasGo || !line.startsWith('GO')))
    .map((line) => line.replace(/(^|\s)#.*/, ''))
    .join('\n');
  const registries = registriesOf(projects, declared);
  return {
    hosts: hostsIn(named.toLowerCase()),
    hasGit: new RegExp(GIT, 'im').test(named),
    hasIndex: new RegExp(INDEX, 'im').test(named) || registries.length > 0,
    registries,
  };
}
