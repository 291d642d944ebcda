/**
 * Our folder in the user's git directory, which hosts of all homes share. It holds the repository's
 * lock, and a marker for each landing that is not settled yet. A sandboxed writer in place can write
 * there, so no link in it is followed.
 */

import {
  accessSync,
  constants,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import {
  entryAt,
  hasCode,
  isRealFolder,
  namesIn,
  type Raw,
  removeAll,
  signatureAt,
  under,
} from '../../system/entries.ts';
import { flush } from './flush.ts';
import type { Journal } from './journal.ts';

export const OUR_FOLDER = 'dsh-sisyphus';
const LOCK = `${OUR_FOLDER}/lock`;
const LATEST = `${OUR_FOLDER}/latest`;
const MOST_PATH_BYTES = 4096;

/** How much of a change the tree holds. It ends the marker's name, as a rename needs no room. */
const EXTENTS = ['none', 'part', 'whole'] as const;
type Extent = (typeof EXTENTS)[number];

type Marked = Pick<Journal, 'gitDirectory' | 'receipt'>;

const markerOf = (receipt: string, extent: Extent): Raw => `${OUR_FOLDER}/${receipt}.${extent}`;

const isReadOnly = (error: unknown): boolean => hasCode(error, 'EROFS', 'EACCES', 'EPERM');

/** False if the folder is missing, a link, another user's, or on a read-only disk. */
function isOurs(gitDirectory: string): boolean {
  try {
    accessSync(join(gitDirectory, OUR_FOLDER), constants.R_OK | constants.W_OK);
    return isRealFolder(gitDirectory, OUR_FOLDER);
  } catch (error) {
    if (isReadOnly(error) || hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) return false;
    throw error;
  }
}

/** Undefined if the git directory is gone or takes no writes. Nothing can land there then. */
export async function lockIn(gitDirectory: string): Promise<string | undefined> {
  try {
    const folder = entryAt(gitDirectory, OUR_FOLDER);
    if (folder && !folder.isDirectory()) await removeAll(gitDirectory, OUR_FOLDER);
    if (!folder?.isDirectory()) mkdirSync(join(gitDirectory, OUR_FOLDER), { mode: 0o700 });
    if (!isOurs(gitDirectory)) return undefined;
    const lock = entryAt(gitDirectory, LOCK);
    // SQLite, which takes the lock, would follow a link and act on what a file holds.
    if (lock?.isFile() && lock.size === 0) return join(gitDirectory, LOCK);
    if (lock) await removeAll(gitDirectory, LOCK);
    writeFileSync(join(gitDirectory, LOCK), '', { flag: 'wx', mode: 0o600 });
    return join(gitDirectory, LOCK);
  } catch (error) {
    // Another host has just made it.
    if (hasCode(error, 'EEXIST')) return lockIn(gitDirectory);
    if (isReadOnly(error) || hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

export function requireWritable(gitDirectory: string): void {
  if (isOurs(gitDirectory)) return;
  throw new Error(
    `${join(gitDirectory, OUR_FOLDER)} takes no writes, and a landing needs its lock there. Make it writable`,
  );
}

/** The marker holds the path of the journal. */
export async function addMarker({ gitDirectory, receipt, folder }: Journal): Promise<void> {
  const marker = markerOf(receipt, 'none');
  writeFileSync(under(gitDirectory, marker), realpathSync(folder), { flag: 'wx', mode: 0o600 });
  await flush(gitDirectory, [marker]);
}

export const extentOf = ({ gitDirectory, receipt }: Marked): Extent | undefined =>
  isOurs(gitDirectory)
    ? EXTENTS.find((extent) => entryAt(gitDirectory, markerOf(receipt, extent)))
    : undefined;

function renameMarker(landing: Marked, to: Raw): void {
  const { gitDirectory, receipt } = landing;
  const extent = extentOf(landing);
  if (extent) renameSync(under(gitDirectory, markerOf(receipt, extent)), under(gitDirectory, to));
}

export async function markExtent(landing: Marked, extent: Extent): Promise<void> {
  renameMarker(landing, markerOf(landing.receipt, extent));
  await flush(join(landing.gitDirectory, OUR_FOLDER));
}

/** The marker of a landing that counts stays as the latest. */
export async function retireMarker(landing: Marked, counts: boolean): Promise<void> {
  const extent = extentOf(landing);
  if (!extent) return;
  await removeAll(landing.gitDirectory, counts ? LATEST : markerOf(landing.receipt, extent));
  if (counts) renameMarker(landing, LATEST);
}

function receiptsOf(gitDirectory: string, extent: Extent): string[] {
  const names = isOurs(gitDirectory) ? namesIn(gitDirectory, OUR_FOLDER) : [];
  return names.flatMap((name) => name.match(`^([0-9a-f-]{36})\\.${extent}$`)?.[1] ?? []);
}

export interface HalfWritten {
  readonly receipt: string;
  readonly marker: string;
  /** Where the marker says that the journal is, which proves nothing. */
  readonly folder: string;
}

export function halfWrittenIn(gitDirectory: string): HalfWritten[] {
  return receiptsOf(gitDirectory, 'part').map((receipt) => {
    const marker = join(gitDirectory, markerOf(receipt, 'part'));
    const entry = entryAt(marker, '');
    const isReadable = entry?.isFile() && entry.size <= MOST_PATH_BYTES;
    return { receipt, marker, folder: isReadable ? readFileSync(marker, 'utf8') : '' };
  });
}

/** A killed host's whole landing is in the tree too, until that host settles it. */
export const latestIn = (gitDirectory: string): string =>
  [
    isOurs(gitDirectory) ? signatureAt(gitDirectory, LATEST) : '',
    ...receiptsOf(gitDirectory, 'whole'),
  ].join();
