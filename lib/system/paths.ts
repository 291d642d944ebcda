import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { quote, Refusal } from '../core/refusal.ts';
import { folded, inScope } from '../core/scope.ts';

const MOST_LINKS = 40;

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path).isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    // What cannot be examined cannot be followed either, so it is taken as written.
    return undefined;
  }
}

/** The name as the folder lists it, which may be in another case. */
function spellingIn(folder: string, name: string): string {
  const exists = (each: string): boolean =>
    !!lstatSync(join(folder, each), { throwIfNoEntry: false });
  const otherCase = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  try {
    // Where case counts, this spares reading the folder.
    if (otherCase === name || !exists(otherCase) || !exists(name)) return name;
    const names = readdirSync(folder);
    if (names.includes(name)) return name;
    return names.find((each) => folded(each) === folded(name)) ?? name;
  } catch {
    return name;
  }
}

/**
 * Where the system would end up, following links before `..` as it does, and spelled as on disk.
 * Unlike `realpath`, this also answers for a file that does not exist yet, and for a link to one.
 */
export function physicalPath(base: string, path: string): string {
  // Counted over the whole walk, since a loop of links can branch.
  let links = 0;
  const walk = (from: string, rest: string): string => {
    const { root } = parse(rest);
    let current = root ? resolve(root).replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : from;
    for (const segment of rest.slice(root.length).split(sep === '/' ? '/' : /[\\/]/)) {
      const next = join(current, spellingIn(current, segment));
      const target = linkTarget(next);
      current = target !== undefined && links++ < MOST_LINKS ? walk(current, target) : next;
    }
    return current;
  };
  return walk(base, path);
}

/** For an absolute path. */
export const physical = (path: string): string => physicalPath('/', path);

/** As `relative`, with `/` on every system. */
export const slashedPath = (from: string, to: string): string =>
  relative(from, to).split(sep).join('/');

/** Puts the user's home folder in the place of a leading `~`. */
export const withHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());

export const usersCache = (): string => process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

/** The path from `root`, with `/`, or undefined if it lies outside. */
function within(root: string, path: string): string | undefined {
  const inner = slashedPath(root, path) || '.';
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner;
}

/** A tool may apply `..` before or after following links. */
export const readingsOf = (cwd: string, path: string): [string, string] => [
  physicalPath(cwd, path),
  physicalPath(cwd, resolve(cwd, path)),
];

/** Whether each of the absolute paths lies in one of the scopes, which are relative to `root`. */
export const allWithin = (
  root: string,
  scopes: readonly string[],
  paths: readonly string[],
): boolean =>
  paths.every((path) => {
    const inner = within(root, path);
    return inner !== undefined && inScope(scopes, inner);
  });

export const isAllowed = (
  root: string,
  scopes: readonly string[],
  path: string,
  cwd = root,
): boolean => allWithin(root, scopes, readingsOf(cwd, path));

/** Turns `writes` as a model gives them into scopes: `./src/`, `src/**` and `/abs/src` are `src`. */
export function toScopes(
  workspace: string,
  paths: readonly string[],
  fill = (path: string): string => path,
): string[] {
  const scopes = paths.flatMap((given) => {
    const path = given
      .trim()
      .replaceAll('\\', '/')
      .replace(/(^|\/)\*\*(\/\*)?$|(^|\/)\*$/, '$1$3.');
    const refuse = (problem: string): never => {
      throw new Refusal('bad_argument', `writes holds ${quote(fill(given))}, which ${problem}.`);
    };
    if (path === '' || /\p{Cc}/u.test(path)) refuse('is no path. Name a file or a folder');
    if (/[*?]|\{.*,.*\}/.test(path)) refuse('is a pattern. Name files or folders');
    const onDisk =
      within(workspace, physicalPath(workspace, fill(path))) ??
      refuse('is outside the workspace. Name paths within it');
    // The task may be to rename `readme.md` to `README.md`, so the spelling that was given counts too.
    const asGiven = within(workspace, resolve(workspace, fill(path))) ?? onDisk;
    return folded(asGiven) === folded(onDisk) ? [onDisk, asGiven] : onDisk;
  });
  return [...new Set(scopes)];
}

/** For absolute paths, by their text alone. A folder is within itself. */
export const isWithin = (folder: string, path: string): boolean =>
  (path + sep).startsWith(folder + sep);
