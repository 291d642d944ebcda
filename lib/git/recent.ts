/** Starting git holds up the thread for some milliseconds, so several tasks share what they can. */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { changedAtIn, hasCode, signatureAt } from '../system/entries.ts';
import { type GitOptions, git } from './run.ts';
import type { Shadow } from './snapshots/shadow.ts';

const KEPT_MS = 10_000;
const MOST_KEPT_BYTES = 100_000;
/** On some disks, two changes this close together leave the same time. */
const TICK_MS = 2_000;

const answers = new Map<string, Promise<Buffer>>();

function shared(key: string, args: readonly string[], options: GitOptions): Promise<Buffer> {
  const known = answers.get(key);
  if (known) return known;
  const answer = git(args, options);
  const forget = (): void => void answers.delete(key);
  answers.set(key, answer);
  answer.then(
    ({ length }) => (length > MOST_KEPT_BYTES ? forget() : setTimeout(forget, KEPT_MS).unref()),
    forget,
  );
  return answer;
}

/** For a command whose answer depends only on the repository and the object ids among its arguments. */
export function gitOnObjects(
  args: readonly string[],
  { signal: _, ...options }: GitOptions,
): Promise<Buffer> {
  const { GIT_INDEX_FILE: __, GIT_WORK_TREE: ___, ...env } = options.env ?? {};
  // An object that was made in one repository is missing in another.
  return shared(JSON.stringify([env.GIT_DIR ?? options.cwd, env, args]), args, options);
}

function foldersFrom(path: string): string[] {
  try {
    const inner = readdirSync(path, { withFileTypes: true }).filter((each) => each.isDirectory());
    return [path, ...inner.flatMap(({ name }) => foldersFrom(join(path, name)))];
  } catch (error) {
    // Git removes a folder with its last ref.
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [path];
    throw error;
  }
}

/** Git renames a new file over a ref, which changes the folder that holds it. */
export function forEachRef(
  { root: cwd, commonDirectory }: Shadow,
  options: readonly string[],
  kinds: readonly string[],
): Promise<Buffer> {
  const args = ['for-each-ref', ...options, ...kinds];
  const sources = ['packed-refs', 'reftable', ...kinds]
    .flatMap((name) => foldersFrom(join(commonDirectory, name)))
    .map((path) => signatureAt(path, '') ?? '');
  const isSettled = sources.every((each) => changedAtIn(each) < Date.now() - TICK_MS);
  return isSettled
    ? shared(JSON.stringify([cwd, args, sources]), args, { cwd })
    : git(args, { cwd });
}
