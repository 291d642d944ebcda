/**
 * An install runs a change's scripts, on the network. So it gets only the logins with which the user fetches
 * this project's packages, as their own files show. Nothing that a change adds can open another.
 */

import { basename, join, posix } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { matchesIn } from '../../git/search.ts';
import { textOfFile } from '../../system/entries.ts';
import { type Logins, loginsFor, settingsOfManagers } from '../../system/logins.ts';
import { slashedPath } from '../../system/paths.ts';
import { projectsIn } from './projects.ts';
import { VENVS } from './python.ts';

/** For git, as extended patterns. JavaScript reads them alike. */
const SOURCES = {
  git: 'git[+@]|ssh://|[.]git#|"(github|gitlab|bitbucket):|[{, ]git *= *["\']|GO(PRIVATE|NOPROXY)=.',
  registry:
    'index[-_]url|find-links|^-[if] |[.[](index|source)]]|UV_[A-Z_]*INDEX|GOPROXY=.|registries|registry *= *"',
} as const;

/** A manifest also says where the project's own code is. */
const IS_NO_SOURCE = /"(repository|url)":|^\s*(#|repository\b)/i;
/** In TOML, a source's address has a line of its own. */
const ADDRESS = '^ *url *=';
const IS_OF_MANAGER = /^(PIP|UV|CARGO)_|^GO/;

/** These logins serve only such sources. Go picks the protocol by itself. */
const SERVES: Readonly<Record<string, RegExp>> = {
  '.ssh': /ssh:|git@|"(github|gitlab|bitbucket):|^go(private|noproxy)=./m,
  gh: /github/,
  'glab-cli': /gitlab/,
};

const isCalledFor = (path: string, named: string): boolean =>
  SERVES[basename(path)]?.test(named) ?? true;

/** By its domain, so that `github:` and `*.corp.test` count, and so does the host that serves an index's files. */
function isNamed(host: string, named: string): boolean {
  const domain = /[a-z]/i.test(host) ? host.split('.').at(-2) : undefined;
  return named.includes((domain ?? host).toLowerCase());
}

/** Of a file with one entry for each host, those that are named. Undefined for any other login. */
function partFor(path: string, named: string): string | undefined {
  const text = textOfFile(path);
  const [entries, host] = /netrc$/.test(path)
    ? [text.split(/(?=\b(?:machine|default)\s)/), /^machine\s+(\S+)/]
    : [text.split(/(?<=\n)/), /^\w+:\/\/.*@([^\s/:%]+)/];
  if (!entries.some((entry) => host.test(entry))) return undefined;
  const isKept = (entry: string): boolean => {
    const name = host.exec(entry)?.[1];
    return name ? isNamed(name, named) : entry.startsWith('default');
  };
  return entries.filter(isKept).join('');
}

export async function loginsToFetch(repository: Repository, workspace: string): Promise<Logins> {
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
  const logins = (['git', 'registry'] as const).flatMap((source) => {
    const names = new RegExp(SOURCES[source], 'i');
    return lines.some((line) => names.test(line)) ? loginsFor(source) : [];
  });
  const named = lines.join('\n').toLowerCase();
  return new Map(
    logins.filter((path) => isCalledFor(path, named)).map((path) => [path, partFor(path, named)]),
  );
}
