/**
 * An install runs a change's scripts, on the network. So it gets only the logins with which the user fetches
 * this project's packages, as their own files show. Nothing that a change adds can open another.
 */

import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { parseDocument, stringify } from 'yaml';
import { oncePerJob, type Repository } from '../../git/repository.ts';
import { matchesIn } from '../../git/search.ts';
import { textOfFile } from '../../system/entries.ts';
import { type Logins, loginsFor, settingsOfManagers } from '../../system/logins.ts';
import { slashedPath } from '../../system/paths.ts';
import { allSettingsOf, storesOfGit, withoutGitsLogins } from '../../system/tool-settings.ts';
import { type Project, tableOf } from './ecosystem.ts';
import { projectsIn } from './projects.ts';
import { VENVS } from './python.ts';
import { type Hosts, sshFilesFor } from './ssh-keys.ts';

/** For git, as extended patterns. JavaScript reads them alike. */
const SOURCES = {
  git: 'git[+](ssh|https?):|(^|[^a-z0-9-])git@[a-z0-9._-]+:[^ ]|ssh://|[.]git#|"(github|gitlab|bitbucket):|[{, ]git *= *["\']|GO(PRIVATE|NOPROXY)=.',
  registry:
    'index[-_]url|find-links|^-[if] |[.[](index|source)]]|UV_[A-Z_]*INDEX|GOPROXY=.|registries|registry *= *"',
} as const;

/** A manifest also says where the project's own code is. */
const IS_NO_SOURCE = /"(repository|url)":|^\s*(#|repository\b)/i;
/** In TOML, a source's address has a line of its own. */
const ADDRESS = '^ *url *=';
const IS_OF_MANAGER = /^(PIP|UV|CARGO)_|^GO/;

/** The forges' own programs, which git may ask for a password, and the file in which each keeps those. */
const FORGES = [
  ['gh', 'hosts.yml'],
  ['glab', 'config.yml'],
] as const;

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
  return { all: [...new Set([...overSsh, ...found(IN_ADDRESS)])], overSsh: [...new Set(overSsh)] };
}

/** A forge serves its files from hosts below its own. */
const isAmong = (hosts: readonly string[], host: string): boolean =>
  hosts.some((each) => picomatch.isMatch(host.toLowerCase(), [each, `*.${each}`]));

type Cut = (text: string, hosts: readonly string[]) => string;

/** For a file with one entry for each host. */
const keeping =
  (start: RegExp, host: RegExp): Cut =>
  (text, hosts) =>
    text
      .split(start)
      .filter((entry) => !entry.trim() || isAmong(hosts, host.exec(entry)?.[1] ?? ''))
      .join('');

const SECTION = /^(?=[ \t]*\[)/m;
const NAMING_HOSTS = /^\s*\[(url|credential|http) .*|^\s*insteadof.*/gim;

const ofNetrc = keeping(/(?=\b(?:machine|default)\s)/, /^machine\s+(\S+)/);
const ofStore = keeping(/(?<=\n)/, /^\s*\w+:\/\/.*@([^\s/:%]+)/);

const ofSettings: Cut = (text, hosts) =>
  text
    .split(SECTION)
    .map((section) => {
      const words = section
        .match(NAMING_HOSTS)
        ?.join()
        .match(/[\w.-]+/g);
      return words?.some((word) => isAmong(hosts, word)) ? section : withoutGitsLogins(section);
    })
    .join('');

/** Glab keeps its entries under `hosts`, beside a token for any host. */
const ofForge: Cut = (text, hosts) => {
  const all = tableOf(parseDocument(text).toJS());
  const entries = Object.entries(tableOf(all.hosts ?? all));
  const kept = entries.filter(([host]) => isAmong(hosts, host.replace(/:\d+$/, '')));
  if (kept.length === entries.length && !all.token) return text;
  return stringify(all.hosts ? { hosts: Object.fromEntries(kept) } : Object.fromEntries(kept));
};

const registryOf = (section: string): string | undefined =>
  /^\s*\[registries\.["']?([\w-]+)/.exec(section)?.[1];

/** A registry counts by its name or by its index. The token for crates.io only publishes. */
function ofCargo(crates: readonly Project[]): Cut {
  const sections = [
    ...settingsOfManagers(),
    ...crates.flatMap(({ path, files }) =>
      [...files, '.cargo/config.toml', '.cargo/config'].map((file) => join(path, file)),
    ),
  ].flatMap((path) => textOfFile(path).split(SECTION));
  const uses = sections.filter((section) => !registryOf(section)).join();
  const named = [...uses.matchAll(/(?:registry|replace-with) *= *["']([\w-]+)["']/g)];
  const indexed = sections.filter((section) => {
    const index = /\bindex *= *["']([^"']+)/.exec(section)?.[1];
    return index && uses.includes(index);
  });
  const used = [...named.map(([, name]) => name), ...indexed.map(registryOf)].filter(Boolean);
  return (text) =>
    text
      .split(SECTION)
      .filter((section) => used.includes(registryOf(section)))
      .join('');
}

async function read(repository: Repository, workspace: string): Promise<Logins> {
  const tree = repository.lastTree ?? (await repository.usersTree());
  const projects = await projectsIn(repository, tree, slashedPath(repository.root, workspace));
  const blobs = projects.flatMap(({ folder, files }) =>
    files.map((file) => `${tree}:${posix.join(folder, file)}`),
  );
  const matches = await matchesIn(
    repository.raw,
    ['-iE'],
    [...Object.values(SOURCES), ADDRESS],
    blobs,
  );
  const hasGo = projects.some(({ files }) => files.includes('go.mod'));
  const crates = projects.filter(({ files }) => files.includes('Cargo.toml'));
  const ofEnvironments = projects.flatMap(({ path }) =>
    VENVS.map((name) => join(path, name, 'pip.conf')),
  );
  const lines = [
    ...[...matches.values()].flat(),
    ...[...settingsOfManagers(), ...ofEnvironments].flatMap((path) => textOfFile(path).split('\n')),
    ...Object.entries(process.env).flatMap(([name, value]) =>
      IS_OF_MANAGER.test(name) ? `${name}=${value}` : [],
    ),
  ].filter((line) => !IS_NO_SOURCE.test(line) && (hasGo || !line.startsWith('GO')));
  const isNamed = (source: keyof typeof SOURCES): boolean =>
    new RegExp(SOURCES[source], 'im').test(lines.join('\n'));
  const hosts = hostsIn(lines.join('\n').toLowerCase());
  const logins = new Map<string, string | undefined>();
  const give = (paths: readonly string[], cut: Cut): void => {
    for (const path of paths) {
      const text = textOfFile(path);
      const part = cut(text, hosts.all);
      logins.set(path, part === text ? undefined : part);
    }
  };
  if (isNamed('git') || isNamed('registry')) give(loginsFor('netrc'), ofNetrc);
  if (isNamed('registry') && crates.length > 0) give(loginsFor('cargo'), ofCargo(crates));
  if (!isNamed('git')) return logins;
  const settings = allSettingsOf('git');
  give(settings, ofSettings);
  give(storesOfGit(), ofStore);
  for (const path of await sshFilesFor(repository, hosts)) logins.set(path, undefined);
  for (const [program, file] of FORGES) {
    const isAsked = settings.some((path) =>
      textOfFile(path).includes(`${program} auth git-credential`),
    );
    for (const folder of isAsked ? loginsFor(program) : []) {
      logins.set(join(folder, 'config.yml'), undefined);
      give([join(folder, file)], ofForge);
    }
  }
  return logins;
}

export const loginsToFetch = oncePerJob(read);
