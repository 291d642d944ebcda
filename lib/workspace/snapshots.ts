/** What changed in a git workspace, told by comparing trees in a private repository. */

import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import type { Span } from '../core/model/result.ts';
import type { Warnings } from '../core/warnings.ts';
import type { FileChange } from './diff.ts';
import { changesBetween } from './diff.ts';
import { commitOf, git, splitZ } from './git.ts';
import { openShadow, repositoryRoot, type Shadow, writeTree } from './shadow.ts';

/** A mark names the work tree's state, and the commit that was checked out then, if any. */
export function readMark(mark: string): { tree: string; commit?: string } {
  const [tree = '', commit] = mark.split('@');
  return { tree, commit };
}

const rebase = (from: string, to: string, file: string): string =>
  relative(to, join(from, file)).split(sep).join('/');

/** From paths in the workspace, which may be a folder inside the repository, to git's. */
const fromRoot = (shadow: Shadow, workspace: string, files: readonly string[]): string[] =>
  files.map((file) => rebase(workspace, shadow.root, file));

/** What a task's attempts changed, oldest first. A span without an end runs up to the tree `now`. */
export async function changesOf(
  shadow: Shadow,
  workspace: string,
  spans: readonly Span[],
  now: string,
): Promise<FileChange[]> {
  const each = spans.map(({ from, to = now, files }) => {
    const trees = [readMark(from).tree, readMark(to).tree] as const;
    return changesBetween(shadow.options, trees, fromRoot(shadow, workspace, files));
  });
  return (await Promise.all(each)).flat();
}

/** A repository above the workspace may ignore it, as a home folder's repository of dotfiles does. */
async function isIgnored(root: string, workspace: string): Promise<boolean> {
  if (root === workspace) return false;
  // This command refuses literal pathspecs. The leading `./` keeps a name from being magic.
  const options = { cwd: root, env: { GIT_LITERAL_PATHSPECS: '0' }, tolerate: [1] };
  return (await git(['check-ignore', `./${relative(root, workspace)}`], options)).length > 0;
}

const LOOSE_OBJECT = /^[0-9a-f]{2}[\\/][0-9a-f]+$/;

/** Git renews an object's time whenever a snapshot holds it again. */
async function pruneObjects(objects: string, idleSince: number): Promise<void> {
  const names = existsSync(objects) ? await readdir(objects, { recursive: true }) : [];
  for (const name of names.filter((each) => LOOSE_OBJECT.test(each))) {
    await removeIfIdle(join(objects, name), idleSince);
  }
}

async function removeIfIdle(path: string, idleSince: number): Promise<void> {
  // Another host may have removed it meanwhile.
  const usedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? idleSince;
  if (usedAt < idleSince) await rm(path, { recursive: true, force: true });
}

export class Snapshots {
  readonly #home: string;
  readonly #warnings: Warnings;

  constructor(home: string, warnings: Warnings) {
    this.#home = home;
    this.#warnings = warnings;
  }

  /** Undefined outside a git work tree. */
  async shadow(workspace: string): Promise<Shadow | undefined> {
    const root = repositoryRoot(workspace);
    if (root === undefined || (await isIgnored(root, workspace))) return undefined;
    return openShadow(this.#home, root);
  }

  /** Tracking is an aid: outside git, or if git fails, the task goes on without it. */
  #tracking<Result>(
    workspace: string,
    work: (shadow: Shadow) => Promise<Result>,
  ): Promise<Result | undefined> {
    return this.#warnings.unlessDone(`Changed files in ${workspace} are not recorded`, async () => {
      const shadow = await this.shadow(workspace);
      return shadow && work(shadow);
    });
  }

  mark(workspace: string): Promise<string | undefined> {
    return this.#tracking(workspace, async (shadow) => {
      const ids = await Promise.all([
        writeTree(shadow, workspace),
        commitOf('HEAD', { cwd: shadow.root }),
      ]);
      return ids.filter(Boolean).join('@');
    });
  }

  /** The files that differ between two marks, relative to the workspace. */
  async filesBetween(workspace: string, from: string, to: string): Promise<string[] | undefined> {
    const trees = [readMark(from).tree, readMark(to).tree];
    if (trees[0] === trees[1]) return [];
    return this.#tracking(workspace, async (shadow) =>
      splitZ(await git(['diff-tree', '-r', '-z', '--name-only', ...trees], shadow.options))
        .map((file) => rebase(shadow.root, workspace, file))
        .filter((file) => !file.startsWith('../')),
    );
  }

  diffOf(workspace: string, spans: readonly Span[]): Promise<string | undefined> {
    return this.#tracking(workspace, async (shadow) => {
      const changes = await changesOf(shadow, workspace, spans, await writeTree(shadow, workspace));
      return changes.map(({ patch }) => patch).join('');
    });
  }

  /** Removes the private repositories, and the snapshots in the others, not used since then. */
  async prune(idleSince: number): Promise<void> {
    for (const name of existsSync(this.#home) ? await readdir(this.#home) : []) {
      const path = join(this.#home, name);
      await removeIfIdle(path, idleSince);
      // A fetched pull request's objects must stay as long as the refs that name them.
      if (!existsSync(join(path, 'refs/pulls')))
        await pruneObjects(join(path, 'objects'), idleSince);
    }
  }
}
