/**
 * Packages that the user has and no manifest calls for, as after `npm link` or `npm install --no-save`. An install
 * removes them, and a test that does without them would then pass whatever a change does.
 */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryAt, namesAt } from '../../system/entries.ts';
import { type Difference, dataIn, type Project, tableOf, word } from './ecosystem.ts';

const NEEDED = ['dependencies', 'optionalDependencies', 'peerDependencies'];
const [OWN, ASIDE] = ['node_modules/', 'node_modules/.cache/undeclared/'];
const COPY = `node -e "const [from, to, ...names] = process.argv.slice(1), has = (path) => fs.lstatSync(path, { throwIfNoEntry: false }); for (const name of names) if (has(from + name) && !has(to + name)) fs.cpSync(from + name, to + name, { recursive: true, verbatimSymlinks: true })"`;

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

/** From `node_modules`. `dropped` were called for when the user last installed. */
function undeclared({ path, files }: Project, dropped: readonly string[]): string[] {
  const members = files.filter((file) => file.endsWith('package.json'));
  const declared = new Set([
    ...dropped,
    ...members.flatMap((file) => {
      const folder = join(path, dirname(file));
      const manifest = manifestIn(folder);
      const own = namesUnder(manifest, [...NEEDED, 'devDependencies']);
      return folder === path ? own : [String(manifest.name), ...own, ...neededBy(folder)];
    }),
  ]);
  for (const name of declared)
    for (const each of neededBy(join(path, OWN, name))) declared.add(each);
  return packagesIn(path)
    .filter((name) => !declared.has(name) && existsSync(join(path, OWN, name, 'package.json')))
    .flatMap((name) => [name, ...programsOf(join(path, OWN, name), name)]);
}

export function keepingUndeclared(
  project: Project,
  { removed }: Difference,
  install: string,
): string {
  const dropped = removed.flatMap(({ name }) => name ?? []);
  const names = undeclared(project, dropped).map(word).join(' ');
  return names
    ? `${COPY} ${OWN} ${ASIDE} ${names} && ${install} && ${COPY} ${ASIDE} ${OWN} ${names}`
    : install;
}
