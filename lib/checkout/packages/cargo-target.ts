/** Cargo's `target` folder: which of it is the project's own, and lending the rest. */

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { namesAt } from '../../system/entries.ts';
import type { Store } from './store.ts';

const PROFILES = ['debug', 'release'];

/** The package that a file or folder in a profile's folder belongs to. */
export const crateOf = (path: string): string | undefined =>
  /([^/]*)-[\da-f]{16}(\.[^/]*)?$/.exec(path)?.[1];

/** The packages of the project itself, which have no source in its lock file. */
export const ownCratesIn = (lock: string): string[] =>
  lock
    .split('[[package]]')
    .filter((each) => !/^source =/m.test(each))
    .flatMap((each) => /^name = "(.*)"/m.exec(each)?.[1] ?? []);

/** The folders such as `target/debug` that the user has built for this lock file, from the root. */
export const builtProfiles = ({ project }: Store, lock: string): string[] =>
  PROFILES.map((name) => posix.join(posix.dirname(lock), 'target', name)).filter(
    (profile) => project && existsSync(join(project, profile, '.fingerprint')),
  );

/**
 * Lends the compiled dependencies. Cargo takes the project's own code for built if the result is newer
 * than the source, whatever it was built from. So no fingerprint of that is passed on, nor any program.
 */
export async function lendProfile(store: Store, lock: string, profile: string): Promise<void> {
  const target = posix.dirname(profile);
  const ignoreFile = `${target}/.gitignore`;
  // The checkout has built its own, or git holds the user's.
  if ((await store.read(`${target}/CACHEDIR.TAG`)) && !(await store.read(ignoreFile))) return;
  const text = await store.read(lock);
  const own = new Set(ownCratesIn(text));
  const isForeign = (name: string): boolean =>
    !own.has(crateOf(name) ?? '') && text.includes(`name = "${crateOf(name)}"`);
  const names = (folder: string): string[] => namesAt(join(store.project, profile, folder));
  const lend = (folder: string, hidden?: string[]): Promise<boolean> =>
    store.lend(
      { source: join(store.project, profile, folder), path: `${profile}/${folder}` },
      hidden,
    );
  if (!(await lend('deps'))) return;
  await lend(
    'build',
    names('build').filter((name) => !isForeign(name)),
  );
  await store.rewrite(ignoreFile, '*\n');
  // Cargo marks only a folder that it has made itself.
  await store.rewrite(`${target}/CACHEDIR.TAG`, 'Signature: 8a477f597d28d172789f06886806bc55\n');
  for (const name of names('.fingerprint').filter(isForeign))
    await store.copyOnce(`${profile}/.fingerprint/${name}`);
}
