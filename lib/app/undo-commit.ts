/** Takes a task's change off its branch, and keeps everyone else's commits. */

import { type Coded, say } from '../contract/messages.ts';
import { commitsOf, spansInTree } from '../core/model/result.ts';
import { branchOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { listed } from '../core/text/excerpt.ts';
import { filesAt, isCheckedOut, moveBranch, tipOfBranch } from '../git/branches.ts';
import { treesOf } from '../git/changes.ts';
import type { Repository } from '../git/repository.ts';
import { withRulesOf } from '../git/rules.ts';
import { commitOf, gitText } from '../git/run.ts';
import { commitOnto, Entangled } from '../landing/branch.ts';

interface Move {
  readonly branch: string;
  readonly from?: string;
  readonly to?: string;
  readonly isRevert?: boolean;
}

/** The branch goes back if these commits are its last, and nothing else holds them. Otherwise a new commit reverts them. */
async function moveFor(
  repository: Repository,
  workspace: string,
  id: string,
  branch: string,
  tasks: readonly Task[],
): Promise<Move> {
  const cwd = repository.root;
  if (await isCheckedOut(repository, branch))
    throw new Refusal('wrong_state', say('no.checkedOut', { branch: quote(branch) }));
  const from = await tipOfBranch(repository, branch);
  const commits = new Set(tasks.flatMap(commitsOf));
  const [first = ''] = commits;
  if (!from) {
    const list = ['for-each-ref', '--format=%(refname:short)', `--contains=${first}`, 'refs/heads'];
    const holders = await gitText(list, { cwd, tolerate: [129] });
    if (!holders) return { branch };
    throw new Refusal(
      'wrong_state',
      `${quote(branch)} is gone, and the commit of ${id} is on ${listed(holders.split('\n'))}. Revert it there.`,
    );
  }
  const last = (
    await gitText(['rev-list', '--first-parent', `-${commits.size}`, from, '--'], { cwd })
  ).split('\n');
  const oldest = last.at(-1) ?? from;
  const holders = await gitText(['for-each-ref', '--format=%(refname)', `--contains=${oldest}`], {
    cwd,
  });
  if (last.every((commit) => commits.has(commit)) && !holders.includes('\n'))
    return { branch, from, to: await commitOf(`${oldest}^`, { cwd }) };
  const changes: (readonly [string, string])[] = [];
  for (const span of tasks.flatMap(spansInTree).sort((a, b) => b.at - a.at)) {
    const [before, after] = await treesOf(repository, workspace, span);
    changes.push([after, before]);
  }
  const subject = await gitText(['log', '-1', '--no-show-signature', '--format=%s', first, '--'], {
    cwd,
    tolerate: [128],
  });
  const message = `Revert "${subject || id}"\n\n${[...commits].map((commit) => `This reverts commit ${commit}.`).join('\n')}`;
  const {
    commits: [to = from],
  } = await withRulesOf(repository, await filesAt(repository, from), (rules) =>
    commitOnto(repository, from, [{ message, changes }], rules),
  ).catch((error: unknown) => {
    if (!(error instanceof Entangled)) throw error;
    throw new Refusal(
      'wrong_state',
      say('no.undoConflict', { id: quote(id), files: listed(error.files.map(quote)) }),
    );
  });
  return { branch, from, to, isRevert: to !== from };
}

/** `tasks` are the task, or those of its group. Unless `record` returns, every branch is put back. */
export async function undoCommits<Result>(
  repository: Repository,
  workspace: string,
  { id, tasks }: { readonly id: string; readonly tasks: readonly Task[] },
  record: (account: Coded) => Result,
): Promise<Result> {
  const moves: Move[] = [];
  for (const [branch = '', own] of Map.groupBy(tasks, branchOf))
    moves.push(await moveFor(repository, workspace, id, branch, own));
  const made: Move[] = [];
  try {
    for (const move of moves.filter(({ from, to }) => from !== to)) {
      if (!(await moveBranch(repository, move.branch, move.from, move.to)))
        throw new Refusal(
          'wrong_state',
          `${quote(move.branch)} has just moved. Nothing was changed. Try again.`,
        );
      made.push(move);
    }
    const code = moves.some(({ isRevert }) => isRevert) ? 'did.undoRevert' : 'did.undoCommit';
    return record(say(code, { id, branch: listed(moves.map(({ branch }) => branch)) }));
  } catch (error) {
    for (const { branch, from, to } of made) await moveBranch(repository, branch, to, from);
    throw error;
  }
}
