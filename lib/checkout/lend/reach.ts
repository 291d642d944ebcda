/** The lent files that a tool needs on disk, since it works outside the overlays. */

import { basename, dirname, join } from 'node:path';
import { inScope } from '../../core/scope.ts';
import { listWithin } from '../../git/snapshots/ignored.ts';
import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { entryAt, type Raw, toRaw } from '../../system/entries.ts';
import { physicalPath, slashedPath } from '../../system/paths.ts';

/** Their signatures: all at or below `path` in the user's tree, and each link on the way there. */
export function lentFilesAt(
  project: string,
  lent: readonly string[],
  path: string,
): Promise<Map<Raw, string>> {
  const real = (each: string): string => slashedPath(project, physicalPath(project, each));
  const links = foldersAbove(`${path}/`)
    .filter(Boolean)
    .map((step) => join(real(dirname(step)), basename(step)))
    .filter((step) => entryAt(project, toRaw(step))?.isSymbolicLink());
  return listWithin(
    project,
    [...links, real(path)].filter((each) => inScope(lent, each)).map(toRaw),
  );
}
