/**
 * An install runs a change's scripts, on the network. So it gets only the logins with which the user fetches
 * this project's packages, as their own files show. Nothing that a change adds can open another.
 */

import { basename, join, posix } from 'node:path';
import picomatch from 'picomatch';
import type { Repository } from '../../git/repository.ts';
import { matchesIn } from '../../git/search.ts';
import { textOfFile } from '../../system/entries.ts';
import { type Logins, loginsFor, settingsOfManagers } from '../../system/logins.ts';
import { slashedPath } from '../../system/paths.ts';
import { allSettingsOf } from '../../system/tool-settings.ts';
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

/** The folders of the forges' own programs, which git may ask for a password. */
const FORGES: Readonly<Record<string, string>> = { gh: 'github', 'glab-cli': 'gitlab' };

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

/** Of a file with one entry for each host, those that are named. Undefined for any other login. */
function partFor(path: string, hosts: readonly string[]): string | undefined {
  const text = textOfFile(path);
  const [entries, host] = /netrc$/.test(path)
    ? [text.split(/(?=\b(?:machine|default)\s)/), /^machine\s+(\S+)/]
    : [text.split(/(?<=\n)/), /^\w+:\/\/.*@([^\s/:%]+)/];
  if (!/netrc$|credentials$/.test(path) || !entries.some((entry) => host.test(entry)))
    return undefined;
  const isKept = (entry: string): boolean => {
    const name = host.exec(entry)?.[1];
    return name ? isAmong(hosts, name) : entry.startsWith('default');
  };
  return entries.filter(isKept).join('');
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
  for (const path of (['git', 'registry'] as const).filter(isNamed).flatMap(loginsFor)) {
    const forge = FORGES[basename(path)];
    if (basename(path) === '.ssh' || path === process.env.SSH_AUTH_SOCK)
      for (const file of await sshFilesFor(repository, path, hosts)) logins.set(file, undefined);
    else if (!forge || hosts.all.some((host) => host.includes(forge)))
      logins.set(path, partFor(path, hosts.all));
  }
  for (const path of isNamed('git') ? allSettingsOf('git') : [])
    if (['helper', ...hosts.all].some((word) => textOfFile(path).includes(word.replace('*', ''))))
      logins.set(path, undefined);
  return logins;
}

const readings = new WeakMap<Repository, Promise<Logins>>();

/** Read once for each job, which opens the repository anew. */
export function loginsToFetch(repository: Repository, workspace: string): Promise<Logins> {
  const logins = readings.get(repository) ?? read(repository, workspace);
  readings.set(repository, logins);
  return logins;
}
