/** Lists the files among which a project has its manifests, without git and without a walk of the whole project. */

import { dirname, join } from 'node:path';
import { entriesIn } from './entries.ts';
import { isWithin } from './paths.ts';

const DEPTH = 2;

export function filesIn(folder: string, depth: number): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return path;
    const isSearched = depth > 0 && !/^(\.(?!cargo$)|node_modules$)/.test(entry.name);
    return isSearched ? filesIn(path, depth - 1) : [];
  });
}

/** Those near `root`, those near its `directory`, and those on the way between. */
export function filesNear(root: string, directory: string): string[] {
  const files = new Set([...new Set([root, directory])].flatMap((each) => filesIn(each, DEPTH)));
  for (let folder = directory; folder !== root && isWithin(root, folder); folder = dirname(folder))
    for (const file of filesIn(folder, 0)) files.add(file);
  return [...files];
}
