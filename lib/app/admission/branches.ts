/** A task's branch: the one that it names, or that of the work which it builds on. */

import { say } from '../../contract/messages.ts';
import type { FanOut } from '../../core/model/group.ts';
import { commitsOf } from '../../core/model/result.ts';
import { branchOf, type Target, type TaskSpec } from '../../core/model/spec.ts';
import type { Task } from '../../core/model/task.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { inBranch, PLACEHOLDER } from '../../core/text/item.ts';
import { isCheckedOut, startOfBranch } from '../../git/branches.ts';
import { requireBranchName } from '../../landing/branch.ts';
import type { Call } from '../call.ts';
import { requireRepository } from '../workspace.ts';

type Placed = Pick<TaskSpec, 'isolated' | 'target'>;

/** The items' names differ only where `inBranch` has made them safe, so git is asked about the first few. */
const MOST_ASKED = 20;

function namesOf(branch: string, fanOut: FanOut | undefined): string[] {
  if (!branch.includes(PLACEHOLDER)) return [branch];
  if (!fanOut)
    throw new Refusal(
      'bad_argument',
      `branch has ${PLACEHOLDER}, but there are no items. Give each or eachFile.`,
    );
  const names = fanOut.items.map(({ item }) => inBranch(branch, item));
  const [twice] =
    [...Map.groupBy(names, (name) => name.toLowerCase()).values()].find(
      ({ length }) => length > 1,
    ) ?? [];
  if (twice === undefined) return names;
  throw new Refusal(
    'bad_argument',
    `Two items would get the branch ${quote(twice)}. Give items that differ in more than punctuation or case.`,
  );
}

export async function bindBranch(
  call: Call,
  branch: string,
  { access, isolated, fanOut }: Pick<TaskSpec, 'access' | 'isolated' | 'fanOut'>,
): Promise<Placed> {
  if (access === 'write' && !isolated)
    throw new Refusal(
      'bad_argument',
      'branch needs a git repository, and isolation left on. Leave it out.',
    );
  const repository = await requireRepository(call, call.parent.workspace);
  for (const name of namesOf(branch, fanOut).slice(0, MOST_ASKED)) {
    await requireBranchName(repository.root, name);
    if (access === 'write' && (await isCheckedOut(repository, name)))
      throw new Refusal('wrong_state', say('no.checkedOut', { branch: quote(name) }), {
        forModel: `${quote(name)} is checked out, and is never moved under its files. Name another branch, or leave it out and commit afterwards.`,
      });
  }
  return {
    isolated: true,
    target: { commitsTo: branch, commit: await startOfBranch(repository, branch) },
  };
}

/** A task with no branch goes on that of its inputs. A new branch of its own starts from theirs. */
export function buildingOn(
  inputs: readonly Task[],
  { access, isolated, target }: Placed & Pick<TaskSpec, 'access'>,
): Placed {
  const targets = new Map(
    inputs.flatMap((input): [string, Target][] => {
      const branch = branchOf(input);
      return branch && input.target && !branch.includes(PLACEHOLDER)
        ? [[branch, { ...input.target, commit: commitsOf(input).at(-1) ?? input.target.commit }]]
        : [];
    }),
  );
  const [first, another] = [...targets.values()];
  const own = target?.commitsTo;
  if (!first || (own && targets.has(own)))
    return { isolated, target: targets.get(own ?? '') ?? target };
  if (another && access === 'write')
    throw new Refusal(
      'bad_argument',
      `It waits for work on several branches (${[...targets.keys()].map(quote).join(', ')}), and can build on only one. Give one of them as branch.`,
    );
  if (another || (access === 'write' && !isolated)) return { isolated, target };
  return {
    isolated: true,
    target: own ? { ...target, commit: first.commit, startsFrom: first.commitsTo } : first,
  };
}
