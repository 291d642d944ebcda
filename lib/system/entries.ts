/**
 * Files, links and folders below a root. A file's name need not be UTF-8, so paths here are `Raw`:
 * each character stands for one byte, and `/` separates the segments.
 */

import { createHash } from 'node:crypto';
import {
  chmodSync,
  createReadStream,
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  type Stats,
  statSync,
  unlinkSync,
} from 'node:fs';
import { unlink } from 'node:fs/promises';
import { pace } from './pace.ts';

export type Raw = string;

/** Larger files are handled off the main thread. */
export const SMALL_BYTES = 1024 * 1024;

export const readable = (path: Raw): string => Buffer.from(path, 'latin1').toString();
export const toRaw = (path: string): Raw => Buffer.from(path).toString('latin1');

export const under = (root: string, path: Raw): Buffer =>
  Buffer.from(path ? `${toRaw(root)}/${path}` : toRaw(root), 'latin1');

export const parentOf = (path: Raw): Raw => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));

/** What has gone, or what this process cannot read, none of its commands can read either. */
export function unlessUnreadable<Found>(look: () => Found): Found | undefined {
  try {
    return look();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP')) return undefined;
    throw error;
  }
}

/** Empty unless the path leads to a file. Reading a pipe that a child has put there would never end. */
export const textOfFile = (path: string): string =>
  unlessUnreadable(
    () => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, 'utf8'),
  ) || '';

export const entriesIn = (folder: string): Dirent[] =>
  unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** Does not follow a link at the end of the path. */
export function entryAt(root: string, path: Raw): Stats | undefined {
  try {
    return lstatSync(under(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}

export const namesIn = (root: string, folder: Raw): Raw[] =>
  readdirSync(under(root, folder), 'latin1');

/** A file's size, times and inode, which change whenever the file does. */
export const signatureOf = ({ size, mtimeMs, ctimeMs, ino }: Stats): string =>
  `${size}:${mtimeMs}:${ctimeMs}:${ino}`;

export const changedAtIn = (signature: string): number => Number(signature.split(':')[2] ?? 0);

export function signatureAt(root: string, path: Raw): string | undefined {
  const entry = entryAt(root, path);
  return entry && signatureOf(entry);
}

/** Whether every segment is a folder. Writing below a link could end up anywhere. */
export const isRealFolder = (root: string, folder: Raw): boolean =>
  folder === '' ||
  (isRealFolder(root, parentOf(folder)) && entryAt(root, folder)?.isDirectory() === true);

/** The file or link at the path, unless a link lies on the way to it. */
export function fileAt(root: string, path: Raw): Stats | undefined {
  const entry = isRealFolder(root, parentOf(path)) ? entryAt(root, path) : undefined;
  return entry?.isFile() || entry?.isSymbolicLink() ? entry : undefined;
}

/** False if a file or a link is in the way. `known` spares looking at a folder twice. */
export function makeFolder(root: string, folder: Raw, known = new Set<Raw>()): boolean {
  if (folder === '' || known.has(folder)) return true;
  if (!makeFolder(root, parentOf(folder), known)) return false;
  const entry = entryAt(root, folder);
  if (!entry) mkdirSync(under(root, folder));
  else if (!entry.isDirectory()) return false;
  known.add(folder);
  return true;
}

/** Removes the folder and those above it, as far as they are empty. */
export function removeEmptyFolders(root: string, folder: Raw): void {
  try {
    for (let each = folder; each !== ''; each = parentOf(each)) rmdirSync(under(root, each));
  } catch {
    // The first folder that is not empty, or cannot be removed, stays.
  }
}

/** Follows no link, and also empties read-only folders, such as those of Go's module cache. */
export async function removeAll(root: string, path: Raw = ''): Promise<void> {
  await pace();
  const entry = entryAt(root, path);
  const target = under(root, path);
  if (entry?.isDirectory()) {
    if ((entry.mode & 0o700) !== 0o700) chmodSync(target, 0o700);
    for (const name of namesIn(root, path)) await removeAll(root, path ? `${path}/${name}` : name);
    rmdirSync(target);
  } else if (entry && entry.size > SMALL_BYTES) await unlink(target);
  else if (entry) unlinkSync(target);
}

/** The id that git would give the file's bytes, or the link's target. */
export async function blobId(
  root: string,
  path: Raw,
  entry: Stats,
  idLength = 40,
): Promise<string> {
  const hash = createHash(idLength === 40 ? 'sha1' : 'sha256');
  const target = under(root, path);
  if (entry.isSymbolicLink() || entry.size <= SMALL_BYTES) {
    const bytes = entry.isSymbolicLink() ? readlinkSync(target, 'buffer') : readFileSync(target);
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  }
  hash.update(`blob ${entry.size}\0`);
  for await (const chunk of createReadStream(target)) hash.update(chunk);
  return hash.digest('hex');
}

/** The names in a folder, or none if it is missing. */
export const namesAt = (folder: string): string[] =>
  existsSync(`${folder}/.`) ? readdirSync(folder) : [];
