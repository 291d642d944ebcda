/** What of a checkout is its task's change: a git tree, with none of the user's ignored files in it. */

import { z } from 'zod';
import { filesUnder, namedAmong } from '../../git/named.ts';
import type { Repository } from '../../git/repository.ts';
import {
  addToIndex,
  copyIndex,
  type Folder,
  type Selection,
  treeOfIndex,
  updateIndex,
  withoutHistory,
  withScratchIndex,
} from '../../git/trees.ts';
import type { Raw } from '../../system/entries.ts';
import { OutwardLinks } from '../fill/links.ts';
import { Mirror } from '../fill/mirror.ts';
import { fileIn, rootIn, textIn } from '../home.ts';
import { movedAmong } from './moved-files.ts';

export interface Reading {
  readonly home: string;
  readonly repository: Repository;
  readonly mirror: Mirror;
  readonly links: OutwardLinks;
}

/** `moved` are files that hold one of the user's ignored files under another name. */
export async function snapshotOf(
  { home, repository, mirror, links }: Reading,
  folder: Folder,
): Promise<{ tree: string; moved: Raw[] }> {
  const checkout = withoutHistory(folder);
  let moved: Raw[] = [];
  const omit: Selection['omit'] = async (found) => {
    // A copy stays the user's, whatever has become of the patterns that ignored it.
    const { copies = [], added = [] } = Object.groupBy(found.added, (path) =>
      mirror.holds(path) ? 'copies' : 'added',
    );
    const { standIns = [], edited = [] } = Object.groupBy(found.edited, (path) =>
      links.isStandIn(path) ? 'standIns' : 'edited',
    );
    const sides = { root: repository.root, checkout, originals: mirror.originals };
    moved = await movedAmong(sides, { added, edited });
    return new Set([...copies, ...standIns, ...moved]);
  };
  await updateIndex(checkout, { omit });
  const writes = z.array(z.string()).parse(JSON.parse(textIn(home, 'writes') || '[]'));
  const named = await filesUnder(checkout, await namedAmong(checkout, writes));
  // A pattern that the task has added must not turn a folder of the user's into one that is named.
  await addToIndex(
    named.filter((path) => !mirror.isOriginal(path)),
    checkout,
  );
  return { tree: await treeOfIndex(checkout), moved };
}

/** A snapshot that leaves the checkout's index alone, since a task may be at work there. */
export async function peekAt(repository: Repository, home: string): Promise<string> {
  const root = rootIn(home, repository);
  const mirror = await Mirror.open(fileIn(home, 'copies'));
  const links = await OutwardLinks.open(fileIn(home, 'links'), root);
  return withScratchIndex({ ...repository.raw, cwd: root }, async (folder) => {
    await copyIndex(fileIn(home, 'index'), folder.index);
    return (await snapshotOf({ home, repository, mirror, links }, folder)).tree;
  });
}
