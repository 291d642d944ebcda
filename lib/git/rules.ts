/** A branch has its own `.gitignore` and `.gitattributes`, whatever the user's files say. */

import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoredAmong } from './named.ts';
import type { Repository } from './repository.ts';
import type { GitOptions } from './run.ts';
import { git } from './run.ts';
import { dependencyFolderOf, type Ignored, isPackageFolder } from './snapshots/ignored.ts';
import { foldersAbove } from './snapshots/shadow.ts';
import { differences, folderAt, pathsFrom, withScratchIndex, writeFromIndex } from './trees.ts';

const RULES = /(^|\/)\.git(ignore|attributes)$/;

/** Gives `work` a folder that holds the tree's rules. That is the user's own, if its rules are the same. */
export async function withRulesOf<Result>(
  repository: Repository,
  tree: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const { raw, root, shadow } = repository;
  const own = await repository.usersTree();
  if (!(await differences(raw, own, tree)).some(({ path }) => RULES.test(path))) return work(root);
  const folder = await mkdtemp(join(shadow.directory, 'index-'));
  try {
    await withScratchIndex(raw, async ({ index }) => {
      const options = folderAt(raw, folder, index);
      await git(['read-tree', tree], options);
      await writeFromIndex(
        (await pathsFrom(['ls-files', '-z'], options)).filter((path) => RULES.test(path)),
        options,
      );
    });
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export const inFolder = ({ raw }: Repository, folder: string): GitOptions => ({
  ...raw,
  cwd: folder,
  env: { ...raw.env, GIT_WORK_TREE: folder },
});

/** Of the user's ignored files, those that the tree ignores too. Any other would make a pass that its commit cannot repeat. */
export function ignoredAt(repository: Repository, tree: string, user: Ignored): Promise<Ignored> {
  return withRulesOf(repository, tree, async (folder) => {
    if (folder === repository.root) return user;
    const isPackage = (path: string): boolean =>
      !!dependencyFolderOf(path) || path.split('/').some(isPackageFolder);
    const asked = [...user.signatures.keys()].filter((path) => !isPackage(path));
    const kept = new Set(await ignoredAmong(inFolder(repository, folder), asked));
    const signatures = new Map(
      user.signatures.entries().filter(([path]) => kept.has(path) || isPackage(path)),
    );
    // A folder counts as ignored only if all of it is.
    const holders = new Set(
      asked.flatMap((path) => (kept.has(path) ? [] : [path, ...foldersAbove(path)])),
    );
    return { ...user, signatures, tops: user.tops.filter((top) => !holders.has(top)) };
  });
}
