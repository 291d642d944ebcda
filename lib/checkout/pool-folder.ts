/** Where checkouts lie. Some programs refuse any path with a hidden folder in it, such as `.dsh`. */

import { hash } from 'node:crypto';
import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { messageOf } from '../core/refusal.ts';
import { privateDirectory } from '../store/files.ts';
import { entryAt, hasCode } from '../system/entries.ts';
import { physicalPath } from '../system/paths.ts';

const VISIBLE_FOLDER = 'dsh-sisyphus-checkouts';

/** Leaves a link at `own`, so that a child whose session names that place still finds its files. */
function moveIntoSight(own: string, above: string): string {
  const shared = privateDirectory(join(above, VISIBLE_FOLDER));
  // The folder above may be a repository, as a home folder with dotfiles is.
  writeFileSync(join(shared, '.gitignore'), '*\n');
  const visible = join(shared, hash('sha256', own).slice(0, 8));
  privateDirectory(dirname(own));
  if (entryAt(own, '')?.isDirectory()) renameSync(own, visible);
  try {
    symlinkSync(privateDirectory(visible), own, 'junction');
  } catch (error) {
    // Another host was quicker.
    if (!hasCode(error, 'EEXIST')) throw error;
  }
  return visible;
}

/** Makes `folder`, and returns where it really is: beside the first hidden folder in its path, if any. */
export function makeCheckoutsFolder(folder: string, warn: (message: string) => void): string {
  const own = physicalPath(process.cwd(), folder);
  const hiddenFrom = own.indexOf(`${sep}.`);
  if (hiddenFrom < 0 || entryAt(folder, '')?.isSymbolicLink()) return privateDirectory(own);
  try {
    return moveIntoSight(own, own.slice(0, hiddenFrom + 1));
  } catch (error) {
    warn(
      `Checkouts stay in ${own} (${messageOf(error)}). If your checks refuse a path with a hidden ` +
        'folder, close every host and replace it with a link to another place.',
    );
    return privateDirectory(own);
  }
}
