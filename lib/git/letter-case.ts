/** For disks on which `A.js` and `a.js` are one file, as they usually are on Windows and macOS. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folded } from '../core/scope.ts';
import { namesIn, type Raw, readable, signatureAt } from '../system/entries.ts';
import { type GitOptions, git, splitZ } from './run.ts';

const keyOf = (path: Raw): string => folded(readable(path));

/**
 * Whether the folders list the path in just this case. Ask only about one that exists. Signatures cannot
 * tell, since some disks give each spelling of a file a number of its own.
 */
function isListed(root: string, path: Raw): boolean {
  const names = path.split('/');
  const plain = (name: Raw): string => readable(name).normalize();
  return names.every((name, depth) =>
    namesIn(root, names.slice(0, depth).join('/')).some((each) => plain(each) === plain(name)),
  );
}

/** The files that a landing removes before it writes any. */
export class Removals {
  readonly #root: string;
  readonly #signatures = new Map<string, string | undefined>();

  constructor(root: string) {
    this.#root = root;
  }

  add(path: Raw): void {
    this.#signatures.set(keyOf(path), signatureAt(this.#root, path));
  }

  /** Whether the file that is found at the path is one of them, under another spelling. */
  include(path: Raw): boolean {
    const removed = this.#signatures.get(keyOf(path));
    const found = removed && signatureAt(this.#root, path);
    return !!found && (found === removed || !isListed(this.#root, path));
  }
}

/** Two of the paths that differ only in case, if there are any. */
export function namesakesIn(paths: readonly Raw[]): [Raw, Raw] | undefined {
  const seen = new Map<string, Raw>();
  for (const path of paths) {
    const earlier = seen.get(keyOf(path));
    if (earlier) return [earlier, path];
    seen.set(keyOf(path), path);
  }
  return undefined;
}

/**
 * Where case is ignored, git does not notice that `a.js` has become `A.js`. Returns the names that the
 * index lacks, and those that it holds for the same files. `listOthers` lists the untracked files.
 */
export async function respelled(
  folder: GitOptions,
  listOthers: readonly string[],
): Promise<{ fresh: Raw[]; outdated: Raw[] }> {
  const [fresh, outdated]: [Raw[], Raw[]] = [[], []];
  // A checkout may lie on another kind of disk than the repository whose setting this is.
  if (folder.config?.['core.ignorecase'] !== 'true' && !existsSync(join(folder.cwd, '.GIT')))
    return { fresh, outdated };
  const exactly = { ...folder, config: { ...folder.config, 'core.ignorecase': 'false' } };
  const others = splitZ(await git(listOthers, exactly), 'latin1');
  if (others.length === 0) return { fresh, outdated };
  const held = splitZ(await git(['ls-files', '-z', '--cached'], folder), 'latin1');
  const known = new Map(held.map((path) => [keyOf(path), path]));
  for (const path of others) {
    const earlier = known.get(keyOf(path));
    if (!earlier) continue;
    fresh.push(path);
    const signature = signatureAt(folder.cwd, earlier);
    if (
      signature &&
      (signature === signatureAt(folder.cwd, path) || !isListed(folder.cwd, earlier))
    )
      outdated.push(earlier);
  }
  return { fresh, outdated };
}
