/** Maven builds from the user's own repository of jars, which a check can read. */

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readable } from '../../system/entries.ts';
import { contentsOf } from '../../system/write-whole.ts';
import type { Ecosystem, Project } from './ecosystem.ts';

/** In an option, or in the user's settings. */
const REPOSITORY = /(?<=maven\.repo\.local=["']?)[^\s"']+|(?<=<localRepository>)[^<]+/g;
const HOME = /^(~|\$\{?(user\.home|(env\.)?HOME)\}?)/;

/** A project may also keep jars in its own folder. */
export function placesOfJars({ path }: Project, commands: readonly string[]): string[] {
  const files = [join(homedir(), '.m2/settings.xml'), join(path, '.mvn/maven.config')];
  const { MAVEN_OPTS, MAVEN_ARGS } = process.env;
  const settings = [...files.map(contentsOf).map(readable), MAVEN_OPTS, MAVEN_ARGS, ...commands];
  return ['.', '~/.m2/repository', ...(settings.join('\n').match(REPOSITORY) ?? [])].map((each) =>
    resolve(path, each.trim().replace(HOME, homedir)),
  );
}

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
