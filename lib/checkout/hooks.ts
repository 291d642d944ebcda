/**
 * The user's git hooks, as a check sees them. One that deploys may hold a password in any form, so its text is
 * given only if a file of the project has the same. In place of any other stands one that says so.
 */

import { chmodSync, lutimesSync, readlinkSync, type Stats, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { listWithin } from '../git/snapshots/ignored.ts';
import { withoutHistory } from '../git/trees.ts';
import {
  blobId,
  entryAt,
  hasCode,
  makeFolder,
  parentOf,
  type Raw,
  readable,
  removeAll,
  textOfFile,
  under,
} from '../system/entries.ts';
import { makeLink } from '../system/relocate.ts';

/** Git may start these in passing, where a failure would stop it. */
const STARTED_BY_GIT = /^hooks\/((pre|post)-[a-z-]+|(prepare-)?commit-msg|reference-transaction)$/;

/** A helper's fails, so that no hook takes it for a pass. */
const standInFor = (path: Raw): Raw =>
  `#!/bin/sh\necho "Checks do not get the text of $0, which may hold a secret." >&2\nexit ${STARTED_BY_GIT.test(path) ? 0 : 1}\n`;

/** Its path is from git's own folder. */
export type Hook = { readonly path: Raw } & (
  | { readonly target: Raw }
  | { readonly mode: number; readonly text: Raw }
);

export const nameOfHook = (path: Raw): string => posix.basename(readable(path));

export const hasStandIn = (hook: Hook): boolean =>
  'text' in hook && hook.text === standInFor(hook.path);

/** The snapshots hold each of the project's files, and a check can read those anyway. */
async function textFor(
  { shadow, raw, lastTree }: Repository,
  path: Raw,
  entry: Stats,
): Promise<Raw> {
  try {
    const id = await blobId(shadow.commonDirectory, path, entry, lastTree?.length);
    const text = await git(['cat-file', 'blob', id], { ...withoutHistory(raw), tolerate: [128] });
    return text.toString('latin1') || standInFor(path);
  } catch (error) {
    // As one that root has left.
    if (hasCode(error, 'EACCES', 'ENOENT')) return standInFor(path);
    throw error;
  }
}

export async function listHooks(repository: Repository): Promise<Hook[]> {
  const { commonDirectory: from } = repository.shadow;
  const hooks: Hook[] = [];
  for (const path of (await listWithin(from, ['hooks'])).keys()) {
    const entry = path.endsWith('.sample') ? undefined : entryAt(from, path);
    if (entry?.isSymbolicLink())
      hooks.push({ path, target: readlinkSync(under(from, path), 'latin1') });
    else if (entry?.isFile())
      hooks.push({ path, mode: entry.mode & 0o777, text: await textFor(repository, path, entry) });
  }
  return hooks;
}

/** Those that an install or `setup` has put there stay. */
export function addHooks(
  { shadow }: Repository,
  gitDirectory: string,
  hooks: readonly Hook[],
): void {
  for (const hook of hooks) {
    const { path } = hook;
    if (!makeFolder(gitDirectory, parentOf(path)) || entryAt(gitDirectory, path)) continue;
    const file = under(gitDirectory, path);
    if ('target' in hook) makeLink(under(shadow.commonDirectory, path), hook.target, file);
    else {
      writeFileSync(file, hook.text, { encoding: 'latin1', flag: 'wx' });
      chmodSync(file, hook.mode);
    }
  }
  makeFolder(gitDirectory, 'hooks');
}

/** But for those that an install or `setup` has replaced. */
const standInsIn = (gitDirectory: string, hooks: readonly Hook[]): Raw[] =>
  hooks
    .filter(hasStandIn)
    .map(({ path }) => path)
    .filter((path) => textOfFile(join(gitDirectory, readable(path))) === standInFor(path));

export async function removeStandIns(gitDirectory: string, hooks: readonly Hook[]): Promise<void> {
  for (const path of standInsIn(gitDirectory, hooks)) await removeAll(gitDirectory, path);
}

/** A disk notes a read only while a file's time of access is older than its last change. */
export function markStandInsUnread(gitDirectory: string, hooks: readonly Hook[]): void {
  for (const path of standInsIn(gitDirectory, hooks))
    lutimesSync(under(gitDirectory, path), 0, new Date());
}

/** The names of the hooks whose stand-ins have been read since then. */
export function standInsRead(gitDirectory: string, hooks: readonly Hook[]): string[] {
  const read = hooks.filter(({ path }) => entryAt(gitDirectory, path)?.atimeMs);
  return standInsIn(gitDirectory, read).map(nameOfHook);
}
