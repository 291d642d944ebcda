/** Makes absolute paths that lead into one copy of a project lead into another. */

import {
  chmodSync,
  constants,
  readFileSync,
  readlinkSync,
  type Stats,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { parentOf, type Raw, readable, SMALL_BYTES, toRaw, under } from './entries.ts';
import { physicalPath } from './paths.ts';
import { literally } from './secrets.ts';

/** Replaces `from` where it is a whole path or the start of one: not in `/srv/app2` or `/x/srv/app`. */
export function relocate(text: string, from: string, to: string): string {
  if (from === to || !text.includes(from)) return text;
  // A compiler's option may stand right before a path, as in `-I/srv/app/include`.
  const start = String.raw`(?:(?<![\w.~-])|(?<=(?:^|[\s"'])-[A-Z]))`;
  return text.replace(new RegExp(`${start}${literally(from)}(?![\\w-]|\\.\\w)`, 'g'), () => to);
}

export interface Copying {
  readonly from: string;
  readonly to: string;
  /** The root that the copy will be used under, if absolute paths in it are to lead there. */
  readonly relocatesTo?: string;
}

/** On Windows, the way to another drive is an absolute path. */
const leaves = (path: string): boolean => path.split(sep)[0] === '..' || isAbsolute(path);

/** Where in the project an absolute path leads, if it does, by way of links above the project too. */
function placeIn(root: string, path: string): string | undefined {
  const spellings = [path, join(physicalPath(root, dirname(path)), basename(path))];
  return [...spellings, physicalPath(root, path)]
    .map((spelling) => relative(root, spelling))
    .find((inner) => !leaves(inner));
}

/** Whether a link at `path` gives the same file in any copy of the project. */
export const staysInside = (path: Raw, target: Raw): boolean =>
  !isAbsolute(target) && !leaves(join(parentOf(path), target));

/** A relative link that leaves the project would dangle in a copy that lies elsewhere. */
export function movedTarget(from: string, path: Raw, target: Raw, relocatesTo: string): Raw {
  if (staysInside(path, target)) return target;
  const reached = isAbsolute(target) ? target : resolve(toRaw(from), parentOf(path), target);
  const inner = placeIn(from, readable(reached));
  return inner === undefined ? reached : toRaw(join(relocatesTo, inner));
}

/**
 * A link must say whether it leads to a folder, which may not have been copied yet. npm and pnpm make
 * junctions, which always hold an absolute path and are the only links that need no privilege.
 */
function linkOnWindows(original: Buffer, link: string, path: string): void {
  const isFile = statSync(original, { throwIfNoEntry: false })?.isFile();
  const toFolder = isAbsolute(link) ? 'junction' : 'dir';
  symlinkSync(link, path, isFile ? 'file' : toFolder);
}

/** Makes a link at `path` that stands for the link `original`. */
export function makeLink(original: Buffer, target: Raw, path: Buffer): void {
  if (process.platform === 'win32') linkOnWindows(original, readable(target), String(path));
  else symlinkSync(Buffer.from(target, 'latin1'), path);
}

/**
 * Copies a file or link, with its mode and time, to where nothing is. Never a hard link: writing to
 * the copy must not change the original. Returns whether paths in it were relocated, as those in an
 * editable Python install, a script's first line or a build's configuration must be.
 */
export async function copyEntry(
  { from, to, relocatesTo }: Copying,
  path: Raw,
  entry: Stats,
  toPath: Raw = path,
): Promise<boolean> {
  const [source, target] = [under(from, path), under(to, toPath)];
  if (entry.isSymbolicLink()) {
    const original = readlinkSync(source, 'latin1');
    const link = relocatesTo ? movedTarget(from, path, original, relocatesTo) : original;
    makeLink(source, link, target);
    return link !== original;
  }
  let isRelocated = false;
  if (entry.size > SMALL_BYTES) {
    await copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  } else {
    let bytes = readFileSync(source);
    if (relocatesTo && bytes.includes(from) && !bytes.includes(0)) {
      bytes = Buffer.from(
        relocate(bytes.toString('latin1'), toRaw(from), toRaw(relocatesTo)),
        'latin1',
      );
      isRelocated = true;
    }
    writeFileSync(target, bytes, { flag: 'wx', mode: 0o600 });
    chmodSync(target, entry.mode & 0o777);
  }
  utimesSync(target, entry.atimeMs / 1000, entry.mtimeMs / 1000);
  return isRelocated;
}
