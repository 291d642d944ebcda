/** Maven builds from the user's own repository of jars, which a check can read. */

import { localRepositories } from '../../system/maven-logins.ts';
import type { Ecosystem, Project } from './ecosystem.ts';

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
  environment: () => ({}),
  archives: placesOfJars,
};
