/** Finds other projects' secrets, so that a child's code can be kept from them. What cannot be searched is hidden whole. */

import { type Dirent, existsSync, lstatSync, statfsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { entriesIn, unlessUnreadable } from './entries.ts';
import { closedIn, openedBy, placesOfAllLogins } from './logins.ts';
import { pace } from './pace.ts';
import { isWithin, physical } from './paths.ts';
import { HOLDS_NO_PROJECT, partsOf } from './project-parts.ts';
import { isOfTool, namedAsIgnored, type Surroundings, secretsAt } from './secret-files.ts';
import { copiesOfSettings } from './tool-settings.ts';

/** For a whole search. One folder may take half of what is left. Each file takes a mount, and bubblewrap's time grows with their square. */
const BUDGET = { folders: 200_000, files: 500 };
/** What one folder may take in any case. */
const LEAST = { folders: 200, files: 1 };
/** Bubblewrap takes 9,000 arguments. */
const MOST_HIDDEN = 2_000;
/** A result is kept for this many times as long as its search took. */
const KEPT_FOR = 20;

const OF_SERVERS = ['/srv', '/var/www'];
/** From the home, whose hidden folders are those of tools. Their settings lie near the top. */
const DEEP_IN_TOOL =
  /^\/\.(?!config\/|local\/share\/)[^/]+\/[^/]+\/|^\/\.(config|local\/share)(\/[^/]+){2}\//;
/** Linux's numbers for NFS, SMB, CIFS, FUSE, 9P, Ceph and AFS. A search there could take hours. */
const IS_REMOTE = new Set([
  0x6969, 0xfe534d42, 0xff534d42, 0x65735546, 0x01021997, 0xc36400, 0x5346414f,
]);

const deviceOf = (path: string): number | undefined =>
  unlessUnreadable(() => lstatSync(path, { throwIfNoEntry: false }))?.dev;

function foldersHolding(path: string): string[] {
  const folder = dirname(path);
  return dirname(folder) === folder || HOLDS_NO_PROJECT.test(folder)
    ? []
    : [folder, ...foldersHolding(folder)];
}

/** No command may work without these, such as the folders on the PATH. */
const placesInUse = (dataDirectory: string): string[] =>
  [...Object.values(process.env), process.execPath, import.meta.dirname, tmpdir(), dataDirectory]
    .flatMap((value = '') => value.split(delimiter))
    .filter((path) => isAbsolute(path) && path !== process.env.OLDPWD && existsSync(path))
    .map(physical);

interface Search extends Surroundings {
  readonly ignored: Set<string>;
  readonly left: typeof BUDGET;
  isEntered(path: string): boolean;
  isRemote(path: string): boolean;
  isOwn(path: string): boolean;
  mayHide(folder: string): boolean;
  maySplit(folder: string): boolean;
}

/** Searches an entry of one of the folders around the project, as far as its share of the budget goes. One that must stay as it is has no limit. */
async function secretsIn(
  top: string,
  entry: Dirent,
  search: Search,
): Promise<{ found: string[]; isTooMuch: boolean }> {
  const { ignored, left } = search;
  const isLimited = search.mayHide(top) || search.maySplit(top);
  const most = (kind: keyof typeof BUDGET): number =>
    isLimited ? Math.max(LEAST[kind], left[kind] / 2) : Infinity;
  const [folders, found] = [[] as string[], new Set<string>()];
  const lookAt = (path: string, each: Dirent): void => {
    for (const secret of secretsAt(path, each, search).map(physical))
      if (!search.isOwn(secret)) found.add(secret);
    // A manager of dotfiles links whole folders.
    const isFolder = each.isDirectory() || (each.isSymbolicLink() && isOfTool(path, search.home));
    if (!isFolder || !search.isEntered(path)) return;
    if (search.isRemote(path) && search.mayHide(path)) found.add(path);
    else folders.push(path);
  };
  lookAt(top, entry);
  let searched = 0;
  // An array is walked to its end, however it grows.
  for (const folder of folders) {
    if (searched >= most('folders') || found.size > (isLimited ? BUDGET.files : MOST_HIDDEN)) break;
    searched += 1;
    const entries = entriesIn(folder);
    if (entries.some(({ name }) => name === '.gitignore'))
      for (const name of namedAsIgnored(folder)) ignored.add(name);
    for (const each of entries) {
      await pace();
      lookAt(join(folder, each.name), each);
    }
  }
  const isTooMuch = isLimited && (searched < folders.length || found.size > most('files'));
  ignored.clear();
  left.folders -= searched;
  return { found: [...found], isTooMuch };
}

/** Goes through the folders that hold the project, and the home, nearest first. */
async function search(project: string, dataDirectory: string): Promise<string[]> {
  const home = physical(homedir());
  const roots = new Set([dirname(project), home, ...foldersHolding(project), ...OF_SERVERS]);
  const devices = [...roots].map(deviceOf);
  const parts = (await partsOf(project, dataDirectory)).filter(
    (part) => !isWithin(part, project) && !isWithin(part, home),
  );
  const own = [project, ...parts, ...placesOfAllLogins()];
  const copies = copiesIn(dataDirectory);
  const needed = [...own, ...roots, ...copies, ...placesInUse(dataDirectory)];
  const passed = new Set([...own, ...roots, ...copies]);
  const isRemote = (path: string): boolean =>
    !devices.includes(deviceOf(path)) &&
    IS_REMOTE.has((unlessUnreadable(() => statfsSync(path))?.type ?? 0) >>> 0);
  // A program needs what lies beside its `bin`, so the folder that holds both stays as it is.
  const neededAfar = needed.filter(isRemote).map((path) => path.replace(/\/bin$/, ''));
  const all: Search = {
    home,
    ignored: new Set(),
    isCopyOfSettings: copiesOfSettings(),
    left: { ...BUDGET },
    isEntered: (path) =>
      !path.endsWith('.git') &&
      !(isWithin(home, path) && DEEP_IN_TOOL.test(path.slice(home.length))) &&
      !HOLDS_NO_PROJECT.test(path) &&
      !passed.has(path),
    isRemote: (path) => isRemote(path) && !neededAfar.some((each) => isWithin(each, path)),
    // Package managers read their settings in the folders above too.
    isOwn: (path) =>
      own.some((each) => isWithin(each, path)) ||
      (basename(path) === '.npmrc' && isWithin(dirname(path), project)),
    mayHide: (folder) => !isOfTool(folder, home) && !needed.some((each) => isWithin(folder, each)),
    maySplit: (folder) => !isOfTool(folder, home) && !needed.includes(join(folder, 'bin')),
  };
  const hidden = new Set<string>();
  for (const root of roots)
    for (const entry of entriesIn(root)) {
      await pace();
      const top = join(root, entry.name);
      const { found, isTooMuch } = await secretsIn(top, entry, all);
      if (isTooMuch && all.mayHide(top)) hidden.add(top);
      else if (isTooMuch) roots.add(top);
      else for (const path of found) hidden.add(path);
      all.left.files = BUDGET.files - hidden.size;
      if (hidden.size > MOST_HIDDEN)
        throw new Error(
          `over ${MOST_HIDDEN} files and folders around the project hold secrets, the last in ${root}, and no sandbox can hide so many. Move some into one folder`,
        );
    }
  return [...hidden];
}

/** Of what `secretsOfOthersBut` has given. */
export const isHiddenWhole = (path: string): boolean =>
  basename(path) !== 'hooks' && !!unlessUnreadable(() => lstatSync(path).isDirectory());

/** The folders in which we keep the files of every project. They are hidden whole, but for a command's own part. */
export const copiesIn = (dataDirectory: string): string[] =>
  ['checkouts', 'snapshots', 'replaced']
    .map((name) => physical(join(dataDirectory, name)))
    .filter((path) => existsSync(path));

const searches = new Map<string, { found: Promise<string[]>; until: number }>();

/** Physical paths. `given` is as for logins. */
export async function secretsOfOthersBut(
  given: readonly string[],
  project: string,
  dataDirectory: string,
): Promise<string[]> {
  const began = performance.now();
  let latest = searches.get(project);
  if (!latest || latest.until < began) {
    const fresh = { found: search(project, dataDirectory), until: Infinity };
    const keep = (): void => {
      fresh.until = began + KEPT_FOR * (performance.now() - began);
    };
    fresh.found.then(keep, keep);
    searches.set(project, fresh);
    latest = fresh;
  }
  const open = openedBy(given).map(physical);
  return (await latest.found).flatMap((path) => closedIn(path, open));
}
