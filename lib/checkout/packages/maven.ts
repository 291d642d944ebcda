/** Maven fetches as it builds, into the user's own repository of jars. */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { localRepositories } from '../../system/maven-logins.ts';
import { isWithin } from '../../system/paths.ts';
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
    const [pom] = found('pom.xml').toSorted((one, other) => one.length - other.length);
    if (!pom || !store.project) return;
    const folders = localRepositories(join(store.project, dirname(pom))).filter(existsSync);
    for (const source of folders)
      if (!isWithin(store.project, source)) await store.lend({ source });
    if (folders.length === 0) await store.makeFolder(`${CACHE}/${OWN}`);
    else await store.lender('', 'maven').remove('repository');
  },
};
