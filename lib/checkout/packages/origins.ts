/** Where a project's packages come from, as the user's own manifests, lock files and settings say. */

import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { gitText } from '../../git/run.ts';
import { matchesIn } from '../../git/search.ts';
import { textOfFile } from '../../system/entries.ts';
import { settingsOfManager } from '../../system/logins.ts';
import { slashedPath } from '../../system/paths.ts';
import { CONFIGS, cargo } from './cargo.ts';
import { dataIn, type Ecosystem, type Project, tableOf } from './ecosystem.ts';
import { isLockFile } from './files.ts';
import { go } from './go.ts';
import { projectsIn } from './projects.ts';
import { python, VENVS } from './python.ts';

interface Hosts {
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
const INDEX =
  'index[-_]url|find-links|^-[if] |^ *url *=|(^| @ ?)https?://|UV_[A-Z_]*INDEX|GOPROXY=.|registry *= *"';

/** A manifest also says where the project's own code is, and where it is deployed. So only these keys count. */
const DECLARES =
  /dependencies$|^(dependency-groups|requires|sources?|index|find-links|overrides|resolutions|patch|catalogs?)$|index-url$/i;
const IS_FREE_TEXT = /^(urls|scripts)$/;
const IS_DATA = /(^|\/)package\.json$|\.toml$/;
const REQUIREMENT = '[a-z0-9] *@ *git[+]|#egg=';
const IS_NO_ORIGIN = /"(url|funding)":|deprecated"?:/;
/** Anyone can fetch from these, so a login for them is one that publishes. */
const IS_PUBLIC = /^(test\.)?pypi\.org$|^registry\.(npmjs\.org|yarnpkg\.com)$/;

const IN_ADDRESS = /:\/\/(?:[^\s/]*@)?([\w.-]+)/g;
const OVER_SSH = /ssh:\/\/(?:[^\s/]*@)?([\w.-]+)|(?<![\w-])git@([\w.-]+):\S/g;
const SHORTHAND = /"(github|gitlab|bitbucket):/g;
const REWRITE = /^url\.(\S+)\.insteadof (.*)/gm;
const SCP_LIKE = /^(?:\w+@)?([\w.-]+):(?!\/\/)/;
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

const variables = (name: RegExp): string[] =>
  Object.entries(process.env).flatMap(([key, value]) => (name.test(key) ? `${key}=${value}` : []));

const linesIn = (paths: readonly string[]): string[] =>
  paths.flatMap((path) => textOfFile(path).split('\n'));

function settingsOfPython(projects: readonly Project[]): string[] {
  const own = projects.flatMap(({ path }) => [
    join(path, 'uv.toml'),
    ...VENVS.map((name) => join(path, name, 'pip.conf')),
  ]);
  return [...linesIn([...settingsOfManager('python'), ...own]), ...variables(/^(PIP|UV)_/)];
}

/** A registry counts if it is named, or if its index is: a lock file has those of all dependencies. */
function registriesOf(
  crates: readonly Project[],
  declared: readonly string[],
): { names: string[]; lines: string[] } {
  if (crates.length === 0) return { names: [], lines: [] };
  const configs = [
    ...settingsOfManager('cargo'),
    ...crates.flatMap(({ path }) => CONFIGS.map((name) => join(path, '.cargo', name))),
  ].map(dataIn);
  const replacements = configs.flatMap(({ source }) => linesOf(source));
  const locks = crates.map(({ path }) => textOfFile(join(path, 'Cargo.lock')));
  const uses = [...declared, ...replacements, ...locks].join('\n');
  const named: string[] = uses.match(/(?<=^(registry|replace-with) = ")[\w-]+(?=")/gm) ?? [];
  const used = configs
    .flatMap(({ registries }) => Object.entries(tableOf(registries)))
    .map(([name, registry]) => ({ name, index: `${tableOf(registry).index}"` }))
    .filter(({ name, index }) => named.includes(name) || uses.includes(index));
  return {
    names: [...named, ...used.map(({ name }) => name)],
    lines: [
      ...replacements,
      ...used.map(({ index }) => `registry = "${index}`),
      ...variables(/^CARGO_REGISTRIES_.*_INDEX$/),
    ],
  };
}

/** With the hosts that git's settings put in their place. */
async function andRewritten({ root: cwd }: Repository, named: string): Promise<Hosts> {
  const { all } = hostsIn(named);
  const rules = await gitText(['config', '--get-regexp', '^url[.]'], { cwd, tolerate: [1] });
  const addresses = [...rules.toLowerCase().matchAll(REWRITE)]
    .filter(([, , replaced = '']) => all.some((host) => replaced.includes(host)))
    .map(([, address = '']) => address.replace(SCP_LIKE, 'ssh://$1/'));
  return hostsIn([named, ...addresses].join('\n'));
}

export async function originsIn(repository: Repository, workspace: string): Promise<Origins> {
  const { raw, root } = repository;
  const tree = repository.lastTree ?? (await repository.usersTree());
  const projects = await projectsIn(repository, tree, slashedPath(root, workspace));
  const of = (wanted: Ecosystem): Project[] =>
    projects.filter(({ ecosystem }) => ecosystem === wanted);
  const search = async (
    isWanted: (file: string) => boolean,
    ...patterns: string[]
  ): Promise<string[]> => {
    const blobs = pathsOf(projects, isWanted).map((path) => `${tree}:${path}`);
    return [...(await matchesIn(raw, ['-iE'], patterns, blobs)).values()].flat();
  };
  const declared = [
    ...pathsOf(projects, (file) => IS_DATA.test(file)).flatMap((path) =>
      declaredIn(dataIn(join(root, path))),
    ),
    ...of(python).flatMap(({ needs }) =>
      needs.flatMap(({ file, text }) => (file.endsWith('.txt') ? text : [])),
    ),
  ];
  const registries = registriesOf(of(cargo), declared);
  const namesOrigin = new RegExp(`${GIT}|${INDEX}`, 'i');
  const named = [
    ...declared.filter((line) => namesOrigin.test(line)),
    ...(await search((file) => isLockFile(file) || file.endsWith('.yaml'), GIT, INDEX)),
    ...(await search((file) => file.endsWith('setup.py'), REQUIREMENT)),
    ...registries.lines,
    ...(of(python).length > 0 ? settingsOfPython(of(python)) : []),
    ...(of(go).length > 0 ? [...linesIn(settingsOfManager('go')), ...variables(/^GO/)] : []),
  ]
    .filter((line) => !IS_NO_ORIGIN.test(line))
    .map((line) => line.replace(/^\s*;.*|(^|\s)#.*/, '').toLowerCase())
    .join('\n');
  const hasGit = new RegExp(GIT, 'im').test(named);
  return {
    hosts: hasGit ? await andRewritten(repository, named) : hostsIn(named),
    hasGit,
    hasIndex: new RegExp(INDEX, 'im').test(named) || registries.names.length > 0,
    registries: registries.names,
  };
}
