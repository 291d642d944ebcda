/**
 * An install runs a change's scripts, on the network. So it gets only the logins with which the user fetches
 * this project's packages, as their own files show. Nothing that a change adds can open another.
 */

import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { matchesIn } from '../../git/search.ts';
import { textOfFile } from '../../system/entries.ts';
import { loginsFor, settingsOfManagers } from '../../system/logins.ts';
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
const IS_NO_SOURCE = /repository|"url":|^\s*#/i;
const IS_OF_MANAGER = /^(PIP|UV|CARGO)_|^GO/;

export async function loginsToFetch(repository: Repository, workspace: string): Promise<string[]> {
  const tree = repository.lastTree ?? (await repository.usersTree());
  const projects = await projectsIn(repository, tree, slashedPath(repository.root, workspace));
  const blobs = projects.flatMap(({ folder, files }) =>
    files.map((file) => `${tree}:${posix.join(folder, file)}`),
  );
  const matches = await matchesIn(repository.raw, ['-iE'], Object.values(SOURCES), blobs);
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
  return (['git', 'registry'] as const).flatMap((source) => {
    const names = new RegExp(SOURCES[source], 'i');
    return lines.some((line) => names.test(line)) ? loginsFor(source) : [];
  });
}
