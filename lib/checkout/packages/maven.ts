/** Maven fetches as it builds, into the user's own repository of jars. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { localRepositories } from '../../system/maven-logins.ts';
import type { Ecosystem, Project } from './ecosystem.ts';
import { CACHE } from './store.ts';

/** For a user who has none yet. */
const OWN = 'maven/repository';

/** A project may also keep jars in its own folder. */
export const placesOfJars = ({ path }: Project, commands: readonly string[]): string[] => [
  path,
  ...localRepositories(path, commands),
];

export const maven: Ecosystem = {
  name: 'maven',
  manifests: ['pom.xml'],
  locks: [],
  others: [],
  read: () => ({ needs: [] }),
  installed: () => undefined,
  install: () => undefined,
  update: () => undefined,
  archives: placesOfJars,

  environment: (cache): Record<string, string> =>
    existsSync(join(cache, OWN))
      ? { MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${join(cache, OWN)}` }
      : {},

  async seed(store, found) {
    if (found('pom.xml').length === 0) return;
    // No file of the project's may have a folder of the user's opened.
    const folders = localRepositories(homedir()).filter(existsSync);
    for (const source of folders) await store.lend({ source });
    if (folders.length === 0) await store.makeFolder(`${CACHE}/${OWN}`);
    else await store.lender('', 'maven').remove('repository');
  },
};
