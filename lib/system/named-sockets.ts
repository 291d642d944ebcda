/** The sockets of ssh and of git's cache that the user's settings have moved from their usual places. */

import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { entriesIn, textOfFile } from './entries.ts';
import { withHome } from './paths.ts';

const OF_SSH = /^\s*(?:IdentityAgent|ControlPath)[ \t=]+(?:"([^"\n]+)|(\S+))/gim;
const INCLUDES = /^\s*Include[ \t=]+(.+)/gim;
const OF_GIT = /cache\b.*--socket[= ]+\\?["']?([^\s"'\\]+)/g;

/** Each token of ssh's but the home becomes a `*`. */
const expanded = (word: string): string =>
  withHome(word)
    .replace(/\$\{?(\w+)\}?/g, (whole, name: string) => process.env[name] ?? whole)
    .replace(/%(.)/g, (_, token: string) => (token === 'd' ? homedir() : '*'));

function matching(glob: string): string[] {
  if (!glob.includes('*')) return [glob];
  const isWanted = picomatch(basename(glob), { dot: true });
  return matching(dirname(glob)).flatMap((folder) =>
    entriesIn(folder).flatMap(({ name }) => (isWanted(name) ? join(folder, name) : [])),
  );
}

function settingsOfSsh(): Set<string> {
  const folder = join(homedir(), '.ssh');
  const paths = new Set([join(folder, 'config')]);
  for (const path of paths)
    for (const [, names = ''] of textOfFile(path).matchAll(INCLUDES))
      for (const name of names.match(/(?<=")[^"\s][^"]*(?=")|[^"\s]+/g) ?? [])
        for (const included of matching(resolve(folder, expanded(name)))) paths.add(included);
  return paths;
}

const wordsIn = (paths: Iterable<string>, setting: RegExp): string[] =>
  [...paths]
    .flatMap((path) => [...textOfFile(path).matchAll(setting)])
    .map((match) => match[1] ?? match[2] ?? '');

/** Not all of the paths need be sockets, or exist. */
export const namedSockets = (settingsOfGit: readonly string[]): string[] =>
  [...wordsIn(settingsOfSsh(), OF_SSH), ...wordsIn(settingsOfGit, OF_GIT)]
    .map(expanded)
    .filter(isAbsolute)
    .flatMap(matching);
