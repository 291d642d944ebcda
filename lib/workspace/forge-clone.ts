/** A private clone of a forge's repository, in which one event's plan runs. */

import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, Refusal } from '../core/refusal.ts';
import type { GitOptions } from './git.ts';
import { commitOf, git, gitText, splitZ } from './git.ts';
import { commitTree, identity } from './merge.ts';

export interface Remote {
  readonly url: string;
  readonly defaultBranch: string;
  readonly authorization: string;
  readonly signal: AbortSignal;
}

/** Settings, templates, roles and reviewers. */
const RULES = /^\.dsh(\/|$)|(^|\/)docs\/rules\/review(\/|$)/i;

export const LANDED_BRANCH = 'dsh-sisyphus-landed';

/** Whether git's message tells of a forge that is down or busy, and not of one that says no. */
export const isUnreachable = (message: string): boolean =>
  /^git \w+ failed: [\s\S]*(unable to access|RPC failed|early EOF|hung up|took over)/.test(
    message,
  ) && !/(error:|HTTP) (3\d\d|4(?!08|29)\d\d)/.test(message);

/** The token travels in the environment of this one command: in no argument and no file. */
function reaching({ url, authorization, signal }: Remote, cwd: string): GitOptions {
  const env = {
    GIT_ALLOW_PROTOCOL: 'https:http',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${url}.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: ${authorization}`,
  };
  // With a helper, a refused token would be replaced by the user's own login. A redirect would take it along.
  const config = { 'credential.helper': '', 'core.askPass': '', 'http.followRedirects': 'false' };
  return { cwd, signal, env: { ...env, GIT_ASKPASS: '', SSH_ASKPASS: '' }, config };
}

/** The user's clone only spares the download of the objects that it has. */
export async function cloneInto(folder: string, remote: Remote, usersClone: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  await git(
    [
      ...['clone', '--quiet', '--no-checkout', '--template=', '--origin=origin'],
      ...[`--reference-if-able=${usersClone}`, '--dissociate', '--', remote.url, folder],
    ],
    reaching(remote, dirname(folder)),
  );
}

export const tipOf = (cwd: string, branch: string): Promise<string | undefined> =>
  commitOf(`refs/remotes/origin/${branch}`, { cwd });

export async function fetchRef(cwd: string, remote: Remote, ref: string): Promise<string> {
  const args = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--', remote.url, ref];
  await git(args, reaching(remote, cwd));
  return gitText(['rev-parse', 'FETCH_HEAD'], { cwd });
}

/** Checks out `start` with the rules of `trusted`, in a commit that is never pushed. */
export async function checkOut(cwd: string, start: string, trusted: string): Promise<void> {
  await git(['checkout', '--quiet', '--detach', start], { cwd, env: { GIT_LFS_SKIP_SMUDGE: '1' } });
  const differing = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', start, trusted];
  const rules = splitZ(await git(differing, { cwd })).filter((path) => RULES.test(path));
  if (rules.length === 0) return;
  const restore = ['restore', `--source=${trusted}`, '--staged', '--worktree'];
  await git([...restore, '--pathspec-from-file=-', '--pathspec-file-nul'], {
    cwd,
    input: Buffer.from(rules.join('\0')),
  });
  const tree = await gitText(['write-tree'], { cwd });
  await moveHead(cwd, await commitTree({ cwd }, tree, "The default branch's rules", start));
}

async function moveHead(cwd: string, commit: string): Promise<void> {
  await git(['update-ref', '--no-deref', 'HEAD', commit], { cwd });
}

/** So that `LANDED_BRANCH` can be made on `start`, even a second time after a crash. */
export async function rewind(cwd: string, start: string): Promise<void> {
  await moveHead(cwd, start);
  await git(['update-ref', '-d', `refs/heads/${LANDED_BRANCH}`], { cwd });
}

/** One commit with our own message: a forge acts on words in one, such as a child's "closes #7". */
export async function squash(
  cwd: string,
  start: string,
  { message, name, email }: Readonly<Record<'message' | 'name' | 'email', string>>,
): Promise<string> {
  const tree = await gitText(['rev-parse', `refs/heads/${LANDED_BRANCH}^{tree}`], { cwd });
  return commitTree({ cwd, env: identity(name, email) }, tree, message, start);
}

export function requirePushable({ defaultBranch }: Remote, branch: string): void {
  if (branch === defaultBranch)
    throw new Refusal('wrong_state', `${branch} is the default branch, to which I never push.`);
}

/** Never forced. False if the branch has moved on without the commit. */
export async function push(
  cwd: string,
  remote: Remote,
  { commit, branch }: { readonly commit: string; readonly branch: string },
): Promise<boolean> {
  requirePushable(remote, branch);
  const ref = `refs/heads/${branch}`;
  const args = ['push', '--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  try {
    await git([...args, '--', remote.url, `${commit}:${ref}`], reaching(remote, cwd));
    return true;
  } catch (error) {
    if (!/\[rejected\]|cannot lock ref|failed to update ref/.test(messageOf(error))) throw error;
    // The push may have arrived before a crash, and someone has built on it since.
    const tip = await fetchRef(cwd, remote, ref);
    return (await gitText(['merge-base', commit, tip], { cwd, tolerate: [1] })) === commit;
  }
}

/** Whether the line of the head's file is among those that the pull request's diff shows. */
export async function isInDiff(
  cwd: string,
  { base, head }: { readonly base: string; readonly head: string },
  { path, line }: { readonly path: string; readonly line: number },
): Promise<boolean> {
  const args = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--unified=3'];
  // A path outside the repository is no failure: a reviewer may name anything.
  const patch = await gitText([...args, `${base}...${head}`, '--', path], { cwd, tolerate: [128] });
  if (patch.match(/^diff --git /gm)?.length !== 1) return false;
  return [...patch.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)].some(
    ([, first, count = 1]) => line >= Number(first) && line < Number(first) + Number(count),
  );
}
