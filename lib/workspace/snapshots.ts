/**
 * What changed in a git workspace, told by comparing trees in a private repository that borrows the
 * user's objects. The user's index and objects are never written. Their repository's config is never
 * applied either: a child can write it, and git would run its filters outside the sandbox.
 */

import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf } from '../core/refusal.ts';
import { type GitOptions, git, gitText, splitZ } from './git.ts';

/** A private repository over the user's work tree. */
export interface Shadow {
  /** The root of the user's work tree. */
  readonly root: string;
  /** The user's own git directory. */
  readonly gitDirectory: string;
  /** Runs git in the private repository, from `root`. */
  readonly options: GitOptions;
  readonly directory: string;
}

const PATHS_PER_CALL = 200;

function isInRepository(directory: string): boolean {
  const above = dirname(directory);
  return existsSync(join(directory, '.git')) || (above !== directory && isInRepository(above));
}

async function openShadow(home: string, workspace: string): Promise<Shadow> {
  const query = [
    '--show-toplevel',
    '--absolute-git-dir',
    '--git-common-dir',
    '--show-object-format',
  ];
  const answer = await gitText(['rev-parse', ...query], { cwd: workspace });
  const [root = '', gitDirectory = '', common = '', format = ''] = answer.split('\n');
  const directory = join(home, createHash('sha256').update(root).digest('hex').slice(0, 24));
  const shared = resolve(workspace, common);
  if (!existsSync(join(directory, 'HEAD'))) {
    await mkdir(directory, { recursive: true, mode: 0o700 });
    const init = [
      'init',
      '--quiet',
      '--bare',
      '--template=',
      '--shared=0600',
      `--object-format=${format}`,
    ];
    await git(init, { cwd: directory });
  }
  await writeFile(join(directory, 'objects/info/alternates'), `${join(shared, 'objects')}\n`, {
    mode: 0o600,
  });
  if (existsSync(join(shared, 'info/exclude'))) {
    await mkdir(join(directory, 'info'), { recursive: true, mode: 0o700 });
    await copyFile(join(shared, 'info/exclude'), join(directory, 'info/exclude'));
  }
  return {
    root,
    gitDirectory,
    directory,
    options: { cwd: root, env: { GIT_DIR: directory, GIT_WORK_TREE: root } },
  };
}

/** Writes the work tree as it is now, untracked files included, and returns its tree id. */
export async function writeTree({ directory, gitDirectory, options }: Shadow): Promise<string> {
  const index = join(directory, `index-${randomUUID()}`);
  const own = { ...options, env: { ...options.env, GIT_INDEX_FILE: index } };
  try {
    // A copy of the user's index spares hashing unchanged files. Git compares its time with theirs.
    const source = join(gitDirectory, 'index');
    if (existsSync(source)) {
      const { atime, mtime } = await stat(source);
      await copyFile(source, index);
      await utimes(index, atime, new Date(mtime.getTime() - 1));
    }
    // Unlike `git add`, these two never run git inside a submodule, where its config would apply.
    const listed = await git(
      ['ls-files', '-z', '--modified', '--others', '--exclude-standard'],
      own,
    );
    // A name that ends in a slash is a nested repository.
    const paths = [...new Set(splitZ(listed))].filter((path) => !path.endsWith('/'));
    if (paths.length > 0) {
      const update = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
      await git(update, { ...own, input: `${paths.join('\0')}\0` });
    }
    return await gitText(['write-tree'], own);
  } finally {
    await rm(index, { force: true });
  }
}

export class Snapshots {
  readonly #home: string;
  readonly #warn: (message: string) => void;
  readonly #shadows = new Map<string, Promise<Shadow>>();

  constructor(home: string, warn: (message: string) => void) {
    this.#home = home;
    this.#warn = warn;
  }

  /** Rejects outside a git work tree. A failure is not remembered. */
  async shadow(workspace: string): Promise<Shadow> {
    const opening = this.#shadows.get(workspace) ?? openShadow(this.#home, workspace);
    this.#shadows.set(workspace, opening);
    try {
      const shadow = await opening;
      await utimes(shadow.directory, new Date(), new Date());
      return shadow;
    } catch (error) {
      this.#shadows.delete(workspace);
      throw error;
    }
  }

  /** Tracking is an aid: outside git, or if git fails, the task goes on without it. */
  async #attempt<Result>(
    workspace: string,
    work: (shadow: Shadow) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (!isInRepository(workspace)) return undefined;
    try {
      return await work(await this.shadow(workspace));
    } catch (error) {
      this.#warn(`Changed files in ${workspace} are not recorded: ${messageOf(error)}`);
      return undefined;
    }
  }

  mark(workspace: string): Promise<string | undefined> {
    return this.#attempt(workspace, writeTree);
  }

  /** Paths relative to the workspace, which may be a folder inside the repository. */
  filesSince(workspace: string, mark: string): Promise<string[] | undefined> {
    return this.#attempt(workspace, async (shadow) => {
      const now = await writeTree(shadow);
      if (now === mark) return [];
      const files = splitZ(
        await git(['diff-tree', '-r', '-z', '--name-only', mark, now], shadow.options),
      );
      return files
        .map((file) => relative(workspace, join(shadow.root, file)).split(sep).join('/'))
        .filter((file) => !file.startsWith('../'));
    });
  }

  diffSince(
    workspace: string,
    mark: string,
    files: readonly string[],
  ): Promise<string | undefined> {
    return this.#attempt(workspace, async (shadow) => {
      const now = await writeTree(shadow);
      const parts: string[] = [];
      for (let start = 0; start < files.length; start += PATHS_PER_CALL) {
        const paths = files
          .slice(start, start + PATHS_PER_CALL)
          .map((file) => join(workspace, file));
        parts.push(
          await gitText(['diff-tree', '-r', '-p', '-M', mark, now, '--', ...paths], shadow.options),
        );
      }
      return parts.join('\n');
    });
  }

  /** Removes the private repositories of workspaces that have not been used since then. */
  async prune(idleSince: number): Promise<void> {
    for (const name of existsSync(this.#home) ? await readdir(this.#home) : []) {
      const path = join(this.#home, name);
      if ((await stat(path)).mtimeMs >= idleSince) continue;
      this.#shadows.clear();
      await rm(path, { recursive: true, force: true });
    }
  }
}
