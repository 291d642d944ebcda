import { glob } from 'node:fs/promises';
import { isAbsolute, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { pace } from '../system/pace.ts';
import { slashedPath } from '../system/paths.ts';
import { toWorkspace } from './changes.ts';
import { treeOf } from './marks.ts';
import type { Repository } from './repository.ts';
import { git, splitZ } from './run.ts';

/**
 * The workspace's files that a glob matches, sorted, and at most one more than `most`. In git, those
 * that it ignores are left out.
 */
export async function filesMatching(
  repository: Repository | undefined,
  workspace: string,
  pattern: string,
  most: number,
): Promise<string[]> {
  const own = isAbsolute(pattern)
    ? slashedPath(workspace, pattern)
    : pattern.replaceAll(sep, '/').replace(/^\.\//, '');
  const matches = picomatch(own);
  const found: string[] = [];
  for await (const file of repository
    ? filesInGit(repository, workspace)
    : filesOnDisk(workspace, own)) {
    await pace();
    if (!file.startsWith('../') && matches(file) && found.push(file) > most) break;
  }
  // By code unit, so that every machine numbers them alike.
  return found.sort();
}

async function* filesInGit(repository: Repository, workspace: string): AsyncGenerator<string> {
  const list = [
    'ls-tree',
    '-r',
    '-z',
    '--name-only',
    '--full-tree',
    treeOf(await repository.mark()),
  ];
  for (const file of splitZ(await git(list, repository.raw)))
    yield* toWorkspace(repository, workspace, [file]);
}

async function* filesOnDisk(workspace: string, pattern: string): AsyncGenerator<string> {
  const exclude = ({ name }: { name: string }): boolean => name === 'node_modules';
  for await (const entry of glob(pattern, { cwd: workspace, withFileTypes: true, exclude })) {
    if (!entry.isDirectory()) yield slashedPath(workspace, join(entry.parentPath, entry.name));
  }
}
