/** A manifest may name a package beside the project, as `../shared` does. A link puts that beside the checkout too. */

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { entryAt, toRaw } from '../../system/entries.ts';
import { makeLink } from '../../system/relocate.ts';

const UPWARD_PATH = /(?<![\w.])\.\.\/[^\s"',;)\]}]+/g;
const NEIGHBOUR = /^\.\.\/([^./][^/]*)/;

const neighboursIn = (root: string, manifest: string): string[] =>
  (readFileSync(join(root, manifest), 'utf8').match(UPWARD_PATH) ?? []).flatMap(
    (path) => NEIGHBOUR.exec(posix.join(posix.dirname(manifest), path))?.[1] ?? [],
  );

/** `manifestsIn` lists a folder's manifests, since a neighbour may name further ones. */
export async function linkNeighbours(
  checkoutRoot: string,
  project: string,
  manifests: readonly string[],
  manifestsIn: (folder: string) => Promise<string[]>,
): Promise<void> {
  const names = new Set(manifests.flatMap((each) => neighboursIn(checkoutRoot, each)));
  for (const name of names) {
    const [original, link] = [join(dirname(project), name), join(dirname(checkoutRoot), name)];
    if (entryAt(link, '') || !existsSync(`${original}/.`)) continue;
    makeLink(Buffer.from(original), toRaw(original), Buffer.from(link));
    for (const manifest of await manifestsIn(original))
      for (const further of neighboursIn(original, manifest)) names.add(further);
  }
}
