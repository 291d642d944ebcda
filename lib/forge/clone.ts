/** A private clone of a forge's repository, in which one event's plan runs. */

import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, Refusal } from '../core/refusal.ts';
import { commitTree, identity, merge } from '../git/merge.ts';
import { commitOf, type GitOptions, git, gitText, splitZ } from '../git/run.ts';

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

/** `usersClone` is used only to avoid downloading the objects that it already has. */
export async function cloneInto(folder: string, remote: Remote, usersClone: string): Promise<void> {
  const clone = async (...borrowing: string[]): Promise<void> => {
    await rm(folder, { recursive: true, force: true });
    mkdirSync(dirname(folder), { recursive: true });
    const args = ['clone', '--quiet', '--no-checkout', '--template=', '--origin=origin'];
    await git(
      [...args, '--config=commit.gpgsign=false', ...borrowing, '--', remote.url, folder],
      reaching(remote, dirname(folder)),
    );
  };
  try {
    await clone(`--reference-if-able=${usersClone}`, '--dissociate');
  } catch (error) {
    if (isUnreachable(messageOf(error))) throw error;
    // A partial or damaged clone offers commits whose files it lacks. Any other fault shows again.
    await clone();
  }
}

export const tipOf = (cwd: string, branch: string): Promise<string | undefined> =>
  commitOf(`refs/remotes/origin/${branch}`, { cwd });

export async function fetchRef(cwd: string, remote: Remote, ref: string): Promise<string> {
  const args = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--', remote.url, ref];
  await git(args, reaching(remote, cwd));
  return gitText(['rev-parse', 'FETCH_HEAD'], { cwd });
}

/** Checks out `start` with the rules of `trusted`, in a commit that is never pushed. */
export async function checkOutWithTrustedRules(
  cwd: string,
  start: string,
  trusted: string,
): Promise<void> {
  await git(['checkout', '--quiet', '--detach', start], { cwd, env: { GIT_LFS_SKIP_SMUDGE: '1' } });
  const differing = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', start, trusted];
  const rules = splitZ(await git(differing, { cwd })).filter((path) => RULES.test(path));
  if (rules.length > 0) await commitRules(cwd, start, trusted, rules);
  // Work begins here, even if the forge has a branch of this name.
  await git(['update-ref', `refs/heads/${LANDED_BRANCH}`, 'HEAD'], { cwd });
}

async function commitRules(
  cwd: string,
  start: string,
  trusted: string,
  rules: readonly string[],
): Promise<void> {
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

/** Deletes `LANDED_BRANCH`, so that it can be made again after a crash. */
export async function dropLanded(cwd: string): Promise<void> {
  await git(['update-ref', '-d', `refs/heads/${LANDED_BRANCH}`], { cwd });
}

/**
 * Squashes the work into one commit with our own message, since a forge would act on a child's
 * words, such as "closes #7".
 */
export async function squash(
  cwd: string,
  start: string,
  { message, name, email }: Readonly<Record<'message' | 'name' | 'email', string>>,
): Promise<string> {
  const treeAt = (name: string): Promise<string> =>
    gitText(['rev-parse', `${name}^{tree}`], { cwd });
  // HEAD may hold the default branch's rules, which are not to be pushed.
  const [base = '', ours = '', theirs = ''] = await Promise.all(
    ['HEAD', start, `refs/heads/${LANDED_BRANCH}`].map(treeAt),
  );
  const { tree, conflicts } = await merge({ cwd }, { base, ours, theirs });
  if (conflicts.length > 0)
    throw new Refusal(
      'wrong_state',
      `The change edits rules that differ on this branch: ${conflicts.join(', ')}. Change those by hand.`,
    );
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

/** Each changed file of the head, with the name that it had if it was renamed. */
async function changedFiles(cwd: string, range: string): Promise<Map<string, string[]>> {
  const fields = splitZ(await git(['diff', '-z', '--name-status', '-M', range, '--'], { cwd }));
  const files = new Map<string, string[]>();
  while (fields.length > 0) {
    const names = fields.splice(0, fields.shift()?.startsWith('R') ? 2 : 1);
    files.set(names.at(-1) ?? '', names);
  }
  return files;
}

/** As a forge makes them, whatever the user's config says. */
const HUNKS = ['-M', '--unified=3', '--inter-hunk-context=0', '--diff-algorithm=myers'];

/** Whether the line of the head's file is among those that the pull request's diff shows. */
export async function isInDiff(
  cwd: string,
  { base, head }: { readonly base: string; readonly head: string },
  { path, line }: { readonly path: string; readonly line: number },
): Promise<boolean> {
  const range = `${base}...${head}`;
  // Without its old name, a renamed file would look new in every line.
  const names = (await changedFiles(cwd, range)).get(path);
  if (!names) return false;
  const args = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', ...HUNKS];
  const patch = await gitText([...args, range, '--', ...names], { cwd });
  if (patch.match(/^diff --git /gm)?.length !== 1) return false;
  return [...patch.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)].some(
    ([, first, count = 1]) => line >= Number(first) && line < Number(first) + Number(count),
  );
}
