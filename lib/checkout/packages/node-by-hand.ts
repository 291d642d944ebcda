/**
 * Packages that the user has put in by hand, with `npm link` or `npm install --no-save`. An install removes or
 * replaces them, and a test that does without them would then pass whatever a change does.
 */

import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { entryAt, namesAt } from '../../system/entries.ts';
import { isWithin, physical } from '../../system/paths.ts';
import { type Difference, dataIn, namesOf, type Project, tableOf, word } from './ecosystem.ts';

const NEEDED = ['dependencies', 'optionalDependencies', 'peerDependencies'];
const [OWN, ASIDE] = ['node_modules/', 'node_modules/.cache/by-hand/'];
/** Copies what is missing. A link also takes the place of what the install has put there. */
const COPY = `node -e "${[
  'const [from, to, ...places] = process.argv.slice(1), at = (path) => fs.lstatSync(path, { throwIfNoEntry: false });',
  `for (const place of places) { const name = place.split('/${OWN}').pop(), found = at(from + name);`,
  "if (found && found.isSymbolicLink() && name[0] != '.') fs.rmSync(to + place, { recursive: true, force: true });",
  'if (found && !at(to + name) && !at(to + place)) fs.cpSync(from + name, to + place, { recursive: true, verbatimSymlinks: true }) }',
].join(' ')}"`;

const manifestIn = (folder: string): Record<string, unknown> =>
  dataIn(join(folder, 'package.json'));

const namesUnder = (manifest: Record<string, unknown>, keys: readonly string[]): string[] =>
  keys.flatMap((key) => Object.keys(tableOf(manifest[key])));

const packagesIn = (folder: string): string[] =>
  namesAt(join(folder, OWN))
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) =>
      name.startsWith('@')
        ? namesAt(join(folder, OWN, name)).map((each) => `${name}/${each}`)
        : name,
    );

/** What a package needs, with the packages that it holds. Links may lead in a circle. */
const neededBy = (folder: string): string[] => [
  ...namesUnder(manifestIn(folder), NEEDED),
  ...(entryAt(folder, '')?.isDirectory() ? packagesIn(folder) : []).flatMap((name) =>
    neededBy(join(folder, OWN, name)),
  ),
];

function programsOf(folder: string, name: string): string[] {
  const { bin } = manifestIn(folder);
  const names = typeof bin === 'string' ? [name.replace(/^.*\//, '')] : Object.keys(tableOf(bin));
  return names.map((each) => `.bin/${each}`);
}

/** With all that they need in turn. */
function andNeeded(path: string, names: readonly string[]): Set<string> {
  const all = new Set(names);
  for (const name of all) for (const each of neededBy(join(path, OWN, name))) all.add(each);
  return all;
}

const declaredIn = ({ path, files }: Project): string[] =>
  files
    .filter((file) => file.endsWith('package.json'))
    .flatMap((file) => {
      const folder = join(path, dirname(file));
      const manifest = manifestIn(folder);
      const own = namesUnder(manifest, [...NEEDED, 'devDependencies']);
      return folder === path ? own : [String(manifest.name), ...own, ...neededBy(folder)];
    });

/** A manager's own links lead into the project, or into a `node_modules` of its store. */
function isLinked({ path }: Project, place: string): boolean {
  if (!entryAt(place, '')?.isSymbolicLink()) return false;
  const target = physical(place);
  return !isWithin(physical(path), target) && !target.split(sep).includes('node_modules');
}

/** For the `node_modules` of one folder of the project, given with its final slash. */
function keepingIn(
  project: Project,
  folder: string,
  { added, removed }: Difference,
  install: string,
  prunes: boolean,
): string {
  const path = join(project.path, folder);
  const [asked, dropped] = [namesOf({ needs: added }), namesOf({ needs: removed })];
  const mayGo = andNeeded(path, dropped);
  const declared = prunes && andNeeded(path, [...declaredIn(project), ...dropped]);
  const kept = packagesIn(path).filter(
    (name) =>
      ![...asked, ...dropped].includes(name) &&
      existsSync(join(path, OWN, name, 'package.json')) &&
      (isLinked(project, join(path, OWN, name)) || (declared && !declared.has(name))),
  );
  const own = kept.flatMap((name) => [name, ...programsOf(join(path, OWN, name), name)]);
  // What the change drops stays for such a package alone, so that the project's own code misses it.
  const nested = kept
    .filter((name) => entryAt(join(path, OWN, name), '')?.isDirectory())
    .flatMap((name) =>
      [...mayGo.intersection(andNeeded(path, [name]))].map((need) => `${name}/${OWN}${need}`),
    );
  const copy = (...words: string[]): string => [COPY, ...words.map(word)].join(' ');
  const [home, aside] = [`./${folder}${OWN}`, `${ASIDE}${folder}${OWN}`];
  const needs = nested.flatMap((place) => place.split(`/${OWN}`).slice(1));
  return own.length > 0
    ? `${copy(home, aside, ...own, ...needs)} && ${install} && ${copy(aside, home, ...own, ...nested)}`
    : install;
}

/** `prunes`: the manager also removes what no manifest calls for. Only links are put into a member's folder by hand. */
export const keepingThoseByHand = (
  project: Project,
  difference: Difference,
  install: string,
  prunes: boolean,
): string =>
  project.files
    .flatMap((file) => /^.*(?=package\.json$)/.exec(file) ?? [])
    .reduce(
      (command, folder) => keepingIn(project, folder, difference, command, prunes && !folder),
      install,
    );
