/** Finds the files that hold other projects' secrets, so that a child's code can be kept from them. */

import { type Dirent, existsSync, lstatSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { textOfFile, unlessUnreadable } from './entries.ts';
import { hasSecrets, isFileOfSecrets, withoutItsSecrets } from './known-secrets.ts';
import { openedBy, placesOfAllLogins } from './logins.ts';
import { pace } from './pace.ts';
import { isWithin, physicalPath } from './paths.ts';

const MOST_FOLDERS = 20_000;
/** Each takes a mount in every command, and bubblewrap's time grows with their square. */
export const MOST_HIDDEN = 500;
/** A result is kept for this many times as long as its search took. */
const KEPT_FOR = 20;
const DEEPEST_LINK = 2;

const HOLDS_NO_PROJECT =
  /\/(node_modules|(site|dist)-packages|__pycache__|\.?venv|vendor\/[^/]+|\.cache|\.terraform|pkg\/mod|Library|AppData)$|^\/(bin|boot|dev|etc|lib\w*|nix|proc|run|sbin|snap|sys|usr|var)$/;
/** From the home, whose hidden folders are those of tools. Their settings lie near the top. */
const DEEP_IN_TOOL = /^\/\.[^/]+\/[^/]+\//;
/** Besides those that any project may have. */
const MAY_HOLD_SECRETS =
  /\/(id_(rsa|dsa|ecdsa|ed25519)[\w-]*|[\w-]+[_-]key|[^/]*(service.?account|adminsdk|client_secret)[^/]*\.json|database\.ya?ml|wp-config\.php|local_settings\.py|\.(netrc|my\.cnf))$/i;
const STARTS_SHELL =
  /\/(\.?(z?profile|(ba|z)sh(rc|env|_(?!history)\w+))([._-]\w+)?|\.(exports|extra|aliases|localrc)|\.(\w+rc|profile)\.d\/[^/]+|fish\/(conf\.d\/)?[^/]+\.fish|[^/]+\.zsh)$/;
/** As in `mysql -pWORD` or `sshpass -p WORD`. No script needs an alias. */
const ALIAS =
  /^[ \t]*alias \S+=(['"]).*(sql|mariadb|pass|mongo|redis|curl).* -(p|a|u|-pass).*\1[ \t]*$/gm;
/** No name or shape marks the secrets in these. */
const IS_SECRET = /\/\.(pgpass|(ba|z)sh_history)$/;
const IS_FIXTURE = /\/(tests?|testdata|fixtures?|examples?)\/.*(\.pem|key|id_\w+)$/;

const entriesIn = (folder: string): Dirent[] =>
  unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];

const deviceOf = (path: string): number | undefined =>
  unlessUnreadable(() => lstatSync(path, { throwIfNoEntry: false }))?.dev;

/** What the project links to is its own, and so is the repository of which it is a worktree. */
async function partsOf(folder: string, depth = 0): Promise<string[]> {
  await pace();
  const parts: string[] = [];
  for (const entry of entriesIn(folder)) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) parts.push(physicalPath(folder, entry.name));
    else if (entry.name === '.git') {
      const linked = /^gitdir: (.*)[\\/]worktrees[\\/]/.exec(textOfFile(path))?.[1];
      if (linked) parts.push(physicalPath(folder, linked));
    } else if (entry.isDirectory() && depth < DEEPEST_LINK && !HOLDS_NO_PROJECT.test(path))
      parts.push(...(await partsOf(path, depth + 1)));
  }
  return parts;
}

/** A hook that deploys may hold a password in any form. */
function privateIn(git: string): string[] {
  const [config, hooks] = [join(git, 'config'), join(git, 'hooks')];
  const hasHook = entriesIn(hooks).some((each) => each.isFile() && !each.name.endsWith('.sample'));
  const isOwnFolder = hasHook && physicalPath(git, 'hooks') === hooks;
  return [
    ...(hasSecrets(config) ? [config] : []),
    ...(isOwnFolder ? [hooks] : []),
    ...ofSubmodules(join(git, 'modules')),
  ];
}

/** A submodule's name may have slashes. */
const ofSubmodules = (folder: string): string[] =>
  entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [];
    return existsSync(join(path, 'config')) ? privateIn(path) : ofSubmodules(path);
  });

const hasLoginInAlias = (path: string): boolean =>
  STARTS_SHELL.test(path) && textOfFile(path).search(ALIAS) >= 0;

function secretsAt(path: string, entry: Dirent): string[] {
  if (entry.isDirectory()) return entry.name.endsWith('.git') ? privateIn(path) : [];
  const mayHold =
    (isFileOfSecrets(path) || MAY_HOLD_SECRETS.test(path) || STARTS_SHELL.test(path)) &&
    !IS_FIXTURE.test(path);
  return IS_SECRET.test(path) || (mayHold && (hasSecrets(path) || hasLoginInAlias(path)))
    ? [path]
    : [];
}

function foldersHolding(path: string): string[] {
  const folder = dirname(path);
  return dirname(folder) === folder || HOLDS_NO_PROJECT.test(folder)
    ? []
    : [folder, ...foldersHolding(folder)];
}

/** Goes through the folders that hold the project, and the home. Other disks may be far away, and slow. */
async function search(project: string, skipped: readonly string[]): Promise<string[]> {
  const home = physicalPath('/', homedir());
  const folders = new Set([dirname(project), home, ...foldersHolding(project)]);
  const devices = [...folders].map(deviceOf);
  const parts = (await partsOf(project)).filter(
    (part) => !isWithin(part, project) && !isWithin(part, home),
  );
  const own = [project, ...parts, ...placesOfAllLogins()];
  const isEntered = (path: string): boolean =>
    !path.endsWith('.git') &&
    !(isWithin(home, path) && DEEP_IN_TOOL.test(path.slice(home.length))) &&
    !HOLDS_NO_PROJECT.test(path) &&
    path !== project &&
    !skipped.includes(path) &&
    devices.includes(deviceOf(path));
  // Package managers read their settings in the folders above too.
  const isOwn = (path: string): boolean =>
    own.some((each) => isWithin(each, path)) ||
    (basename(path) === '.npmrc' && isWithin(dirname(path), project));
  const found = new Set<string>();
  // A set is walked to its end, however it grows.
  for (const folder of folders)
    for (const entry of entriesIn(folder)) {
      await pace();
      const path = join(folder, entry.name);
      for (const secret of secretsAt(path, entry).map((each) => physicalPath('/', each)))
        if (found.size < MOST_HIDDEN && !isOwn(secret)) found.add(secret);
      if (entry.isDirectory() && folders.size < MOST_FOLDERS && isEntered(path)) folders.add(path);
    }
  return [...found];
}

/** A shell's start-up file also sets the PATH, so it is shown without its secrets. Undefined for any other. */
export const shownOf = (path: string): string | undefined =>
  STARTS_SHELL.test(path) ? withoutItsSecrets(textOfFile(path)).replace(ALIAS, ':') : undefined;

/** The folders in which we keep the files of every project. They are hidden whole, but for a command's own part. */
export const copiesIn = (dataDirectory: string): string[] =>
  ['checkouts', 'snapshots', 'replaced']
    .map((name) => physicalPath('/', join(dataDirectory, name)))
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
    const fresh = { found: search(project, copiesIn(dataDirectory)), until: Infinity };
    const keep = (): void => {
      fresh.until = began + KEPT_FOR * (performance.now() - began);
    };
    fresh.found.then(keep, keep);
    searches.set(project, fresh);
    latest = fresh;
  }
  const open = openedBy(given).map((path) => physicalPath('/', path));
  return (await latest.found).filter((path) => !open.some((each) => isWithin(each, path)));
}
