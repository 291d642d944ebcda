/** Makes files and folders survive a power cut, off the main thread. */

import { open } from 'node:fs/promises';
import { entryAt, hasCode, isRealFolder, parentOf, type Raw, under } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';

/** Flushes that overlap share one wait for the disk. This leaves one of Node's four threads free. */
const AT_ONCE = 3;
const IS_WINDOWS = process.platform === 'win32';
/** Some file systems flush no folders. Windows flushes only what it can open for writing. */
const CANNOT_FLUSH = ['EINVAL', 'ENOTSUP', 'EACCES', ...(IS_WINDOWS ? ['EPERM', 'EISDIR'] : [])];

/** The path and the folders that hold it, nearest first, down to the root's empty path. */
export const andAbove = (path: Raw): Raw[] => (path ? [path, ...andAbove(parentOf(path))] : ['']);

async function flushOne(root: string, path: Raw): Promise<void> {
  const entry = isRealFolder(root, parentOf(path)) ? entryAt(root, path) : undefined;
  // A link cannot be opened. It is flushed with its folder.
  if (!entry || (path && !entry.isFile() && !entry.isDirectory())) return;
  try {
    const file = await open(under(root, path), IS_WINDOWS ? 'r+' : 'r');
    await file.sync().finally(() => file.close());
  } catch (error) {
    if (!hasCode(error, 'ENOENT', ...CANNOT_FLUSH)) throw error;
  }
}

/** Flushes those of the paths that exist, and the folders that hold them, with the root. */
export async function flush(root: string, paths: readonly Raw[] = ['']): Promise<void> {
  const left = new Set(paths.flatMap(andAbove)).values();
  const worker = async (): Promise<void> => {
    for (const path of left) {
      await pace();
      await flushOne(root, path);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}
