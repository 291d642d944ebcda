/** Gradle fetches as it builds, and will not start unless it can write to its home. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Ecosystem } from './ecosystem.ts';
import { placesOfJars } from './maven.ts';
import { CACHE } from './store.ts';

const usersHome = (): string => process.env.GRADLE_USER_HOME || join(homedir(), '.gradle');

/** Within a home of Gradle's. */
export const GRADLE_JARS = 'caches/modules-2/files-2.1';

const MANIFESTS = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

/** Gradle has no option for this. */
const LENIENCY = `if (System.getenv('SISYPHUS_LENIENT')) allprojects { tasks.withType(Test).configureEach { ignoreFailures = true } }\n`;

export const gradle: Ecosystem = {
  name: 'gradle',
  manifests: MANIFESTS,
  locks: [],
  others: [],
  read: () => ({ needs: [] }),
  installed: () => undefined,
  install: () => undefined,
  update: () => undefined,
  archives: (project, commands) => [
    join(usersHome(), GRADLE_JARS),
    ...placesOfJars(project, commands),
  ],

  environment: (cache) => ({
    GRADLE_USER_HOME: join(cache, 'gradle'),
    ...(existsSync(join(usersHome(), 'caches/modules-2')) && {
      GRADLE_RO_DEP_CACHE: join(usersHome(), 'caches'),
    }),
  }),

  async seed(store, found) {
    if (MANIFESTS.flatMap(found).length === 0) return;
    const { link, linkEach, copy } = store.lender(usersHome(), 'gradle');
    for (const file of ['gradle.properties', 'init.gradle', 'init.gradle.kts']) await link(file);
    await linkEach('init.d');
    // The wrapper locks a file beside each version that it has unpacked.
    await copy('wrapper/dists', /(?<!\.lck)$/);
    await store.makeFolder(`${CACHE}/gradle/init.d`);
    await store.rewrite(`${CACHE}/gradle/init.d/sisyphus.gradle`, LENIENCY);
  },
};
