/** Changes that come finished from the user: their own files to be proven, or a branch to be landed. */

import type { Command } from '../core/draft.ts';
import { commandsOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { filesAt } from '../git/branches.ts';
import { filesBetween } from '../git/changes.ts';
import { markOf } from '../git/marks.ts';
import type { Repository } from '../git/repository.ts';
import { commitOf, gitText } from '../git/run.ts';
import { bindBranch } from './admission/branches.ts';
import { admitCheck, bindWriter } from './admission/writers.ts';
import type { Call } from './call.ts';
import { enqueue } from './dispatch.ts';
import { requireRepository } from './workspace.ts';

interface GivenChange {
  readonly id: string;
  readonly prompt: string;
  /** The commit that it began from, unless the repository has none yet. */
  readonly base?: string;
  readonly isReviewed?: boolean;
  /** A commit, which then lands. Without it the change is the user's files, and is only judged. */
  readonly merges?: string;
  readonly check?: string;
  /** The branch that it lands on, in place of the user's files. */
  readonly branch?: string;
}

export async function requireCommit({ root: cwd }: Repository, name: string): Promise<string> {
  const commit = await commitOf(name, { cwd });
  if (commit) return commit;
  throw new Refusal(
    'bad_argument',
    `${quote(name)} names no commit here. Fetch it, or correct the name.`,
  );
}

/** The merge base of two commits. A diff from there does not show the other side's later commits as removals. */
export async function forkOf(
  { root: cwd }: Repository,
  one: string,
  other: string,
): Promise<string> {
  const fork = await gitText(['merge-base', one, other], { cwd, tolerate: [1] });
  if (fork) return fork;
  throw new Refusal(
    'wrong_state',
    `${one.slice(0, 8)} and ${other.slice(0, 8)} share no history here. In a shallow clone, run \`git fetch --unshallow\`, or check out with \`fetch-depth: 0\`.`,
  );
}

/** Returns the command that puts it on the board, at its first gate. */
export async function admitGiven(
  call: Call,
  { base, check, branch, ...given }: GivenChange,
): Promise<Command<Task>> {
  const [{ workspace }, { merges }] = [call.parent, given];
  call.settings.requireSound();
  const repository = await requireRepository(call, workspace);
  await admitCheck(call, check);
  const bounds = await bindWriter(call, {
    access: 'write',
    gates: { check, review: 'none' },
    isGiven: true,
  });
  if (!merges && commandsOf(bounds.gates).length === 0)
    throw new Refusal(
      'bad_argument',
      'No test command was found here. Give one with --check, or set `checks`.',
    );
  const placed = branch
    ? await bindBranch(call, branch, { ...bounds, access: 'write' })
    : undefined;
  const tip = merges ? await filesAt(repository, merges) : (await repository.look()).tree;
  const from = markOf(await filesAt(repository, base), base);
  const files = await filesBetween(repository, workspace, [from, tip]);
  const spec = {
    ...bounds,
    ...placed,
    ...given,
    after: [],
    agent: 'user',
    access: 'write',
    priority: 'normal',
    kind: merges ? 'given' : 'trial',
  } as const;
  return (draft) => {
    const task = enqueue(draft, call.origin, spec);
    draft.emit({ type: 'change_rebased', id: task.id, base: from, tip });
    draft.emit({ type: 'checkout_listed', id: task.id, tip, files, strayed: [], conflicts: [] });
    return draft.task(task.id);
  };
}
