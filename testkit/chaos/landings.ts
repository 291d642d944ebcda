/** Looks at a home's journals and checkouts: to aim a kill, and to see what is left after it. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

function pathsIn(home: string, name: string): string[] {
  const folder = join(home, 'dsh-sisyphus', name);
  return existsSync(folder) ? readdirSync(folder).map((each) => join(folder, each)) : [];
}

export const journalsIn = (home: string): string[] => pathsIn(home, 'landings');

/** How many files the furthest landing under way has written. */
export const filesLanded = (home: string): number =>
  Math.max(
    0,
    ...journalsIn(home)
      .filter((journal) => existsSync(join(journal, 'intent.json')))
      .map((journal) => statSync(join(journal, 'begun'), { throwIfNoEntry: false })?.size ?? 0),
  );

/** Spare checkouts are kept on purpose. */
export const leftIn = (home: string): string[] => [
  ...journalsIn(home),
  ...pathsIn(home, 'checkouts').filter((path) => !/\/spare_[^/]*$/.test(path)),
];
