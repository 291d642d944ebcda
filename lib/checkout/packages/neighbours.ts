/** A manifest may name a package beside the project, as `../shared` does. A link puts that beside the checkout too. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { entryAt, hasCode, namesIn, readable, removeAll, toRaw } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { makeLink } from '../../system/relocate.ts';
import { contentsOf } from '../../system/write-whole.ts';

const UPWARD_PATH = /(?<![\w.])\.\.\/[^\s"',;)\]}]+/g;
const NEIGHBOUR = /^\.\.\/([^./][^/]*)/;

const neighboursIn = (root: string, manifest: string): string[] =>
  (readFileSync(join(root, manifest), 'utf8').match(UPWARD_PATH) ?? []).flatMap(
    (path) => NEIGHBOUR.exec(posix.join(posix.dirname(manifest), path))?.[1] ?? [],
  );

/** Go looks for its workspace in the folders above. That names its modules as `./shared`. */
function goWorkspaceIn(folder: string): string[] {
  const modules = readable(contentsOf(join(folder, 'go.work'))).match(
    /(?<=(^|\s)\.\/)[^./\s][^/\s]*/g,
  );
  return modules ? ['go.work', 'go.work.sum', ...modules] : [];
}

/** False if there is no such neighbour, or its name is taken. */
function link(checkoutRoot: string, project: string, name: string): boolean {
  const [original, path] = [join(dirname(project), name), join(dirname(checkoutRoot), name)];
  if (entryAt(path, '') || !existsSync(original)) return false;
  makeLink(Buffer.from(original), toRaw(original), Buffer.from(path));
  return true;
}

/** The names beside the project, and its own. */
function neighboursOf(project: string): string[] {
  try {
    return readdirSync(dirname(project));
  } catch (error) {
    // As /home is on some shared machines.
    if (hasCode(error, 'EACCES', 'EPERM')) return [];
    throw error;
  }
}

export async function linkAllNeighbours(checkoutRoot: string, project: string): Promise<void> {
  for (const name of neighboursOf(project)) {
    await pace();
    link(checkoutRoot, project, name);
  }
}

export async function unlinkNeighbours(checkoutRoot: string): Promise<void> {
  const [folder, own] = [dirname(checkoutRoot), toRaw(basename(checkoutRoot))];
  for (const name of namesIn(folder, '')) if (name !== own) await removeAll(folder, name);
}

/** `manifestsIn` lists a folder's manifests, since a neighbour may name further ones. */
export async function linkNeighbours(
  checkoutRoot: string,
  project: string,
  manifests: readonly string[],
  manifestsIn: (folder: string) => Promise<string[]>,
): Promise<void> {
  const names = new Set(manifests.flatMap((each) => neighboursIn(checkoutRoot, each)));
  if (manifests.includes('go.mod'))
    for (const name of goWorkspaceIn(dirname(project))) names.add(name);
  for (const name of names) {
    if (!link(checkoutRoot, project, name)) continue;
    const original = join(dirname(project), name);
    for (const manifest of statSync(original).isDirectory() ? await manifestsIn(original) : [])
      for (const further of neighboursIn(original, manifest)) names.add(further);
  }
}
