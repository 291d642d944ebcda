/** Keeps a session's landed work as commits on a new branch, one for each task. */

import { word } from '../checkout/packages/ecosystem.ts';
import { type Coded, coded, inEnglish, say } from '../contract/messages.ts';
import type { TaskPreview } from '../contract/views.ts';
import type { ParentId, TaskId } from '../contract/vocabulary.ts';
import { named } from '../core/commands/groups.ts';
import { SHOWN } from '../core/limits.ts';
import { type Board, openTasks } from '../core/model/board.ts';
import { spansInTree } from '../core/model/result.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { commitMessage, describeCommit } from '../core/text/commit.ts';
import { lines, listed, tail } from '../core/text/excerpt.ts';
import { previewOf } from '../core/views.ts';
import type { Services } from '../engine/job.ts';
import { filesAt, recentSubjects, refOfBranch } from '../git/branches.ts';
import { filesBetween, treesOf } from '../git/changes.ts';
import type { Repository } from '../git/repository.ts';
import { commitOf } from '../git/run.ts';
import { mergeAndSettle, takeOut } from '../git/settle.ts';
import { partOfChange } from '../git/trees.ts';
import { type Committable, Entangled, makeBranch, requireNewName } from '../landing/branch.ts';
import { pace } from '../system/pace.ts';
import type { Hooked } from '../verify/hooks.ts';
import { hooksOf, runHooks } from '../verify/hooks.ts';
import type { App } from './app.ts';
import { openUsersCall } from './call.ts';
import { pagesOfFinished } from './views/finished-tasks.ts';
import { requireRepository } from './workspace.ts';

/** A writer in place leaves its edits even when it fails, but those are no finished work. */
const isKept = ({ landed, discarded, isolated, status }: TaskPreview): boolean =>
  !!(landed || discarded) && (isolated || status === 'done');

/**
 * Also listens to commits while it pages, since a task that ends or is sent back meanwhile moves
 * within the history.
 */
async function landedTasks({ boards, ledger }: Services, parentId: ParentId): Promise<Task[]> {
  const latest = new Map<TaskId, Task>();
  const note = (tasks: readonly Task[] = []): void => {
    for (const task of tasks) latest.set(task.id, task);
  };
  const stopListening = boards.onCommit((id, change) => {
    if (id === parentId) note(change?.tasks);
  });
  try {
    const board = boards.peek(parentId);
    note(board && openTasks(board));
    for (const page of pagesOfFinished(ledger, parentId, isKept)) {
      note(page);
      await pace();
    }
  } finally {
    stopListening();
  }
  return [...latest.values()].filter((task) => isKept(previewOf(task)));
}

interface Work {
  readonly task: Task;
  readonly changes: (readonly [string, string])[];
}

/** A task that landed twice has one commit, unless another landed in between. */
async function inOrderOfLanding(
  repository: Repository,
  workspace: string,
  tasks: readonly Task[],
): Promise<Work[]> {
  const spans = tasks.flatMap((task) => spansInTree(task).map((span) => ({ task, span })));
  const commits: Work[] = [];
  for (const { task, span } of spans.sort((a, b) => a.span.at - b.span.at)) {
    if (commits.at(-1)?.task !== task) commits.push({ task, changes: [] });
    commits.at(-1)?.changes.push(await treesOf(repository, workspace, span));
  }
  return commits;
}

/** The hooks see each commit on top of those before it, and none of the user's uncommitted edits. What a formatter mends joins the commit. */
async function withMessages(
  app: App,
  board: Board,
  repository: Repository,
  branch: string,
  work: readonly Work[],
): Promise<Committable[]> {
  const { raw, root } = repository;
  const recent = await recentSubjects(repository);
  const hasHooks = (await hooksOf(repository, await repository.usersTree())).names.length > 0;
  if (!hasHooks)
    return work.map(({ task, changes }) => ({ changes, message: commitMessage(task, recent) }));
  const call = await openUsersCall(app, board.parentId);
  let onto = await filesAt(repository, await commitOf('HEAD', { cwd: root }));
  let unformatted = onto;
  const commits: Committable[] = [];
  for (const [index, { task, changes }] of work.entries()) {
    const before = unformatted;
    for (const [base, theirs] of changes) {
      const merged = await mergeAndSettle(raw, { base, ours: unformatted, theirs }, takeOut);
      if (merged.conflicts.length > 0) throw new Entangled(index, merged.conflicts);
      unformatted = merged.tree;
    }
    const tree = await partOfChange(
      raw,
      [onto, unformatted],
      await filesBetween(repository, root, [before, unformatted]),
    );
    const commit = {
      repository,
      branch,
      onto,
      tree,
      terms: task,
      message: describeCommit(task, recent),
    };
    const {
      refusal,
      message,
      tree: mended,
    }: Hooked = tree === onto
      ? { tree }
      : await runHooks(call, await hooksOf(repository, tree), commit);
    if (refusal) {
      const output = lines(
        'error' in refusal.result && refusal.result.error,
        tail(refusal.result.output ?? '', SHOWN.reason),
      );
      throw new Refusal(
        'wrong_state',
        say('no.branchHook', { hook: refusal.hook, id: task.id, output }),
      );
    }
    commits.push({ changes: [[onto, mended]], message: commitMessage(task, recent, message) });
    onto = mended;
  }
  return commits;
}

/** A group stands for its tasks. What a task has waited for comes along, since its proof rests on that. */
function chosenAmong(
  { boards }: App,
  board: Board,
  tasks: readonly Task[],
  ids: readonly string[],
): Task[] {
  const draft = boards.draft(board);
  const chosen = ids.flatMap((given) => {
    const { id } = named(draft, given);
    const own = tasks.filter((task) => task.id === id || task.group === id);
    if (own.length > 0) return own;
    throw new Refusal('wrong_state', say('no.branchTask', { id: quote(id) }));
  });
  const all = new Set(ids.length > 0 ? chosen : tasks);
  for (const { after } of ids.length > 0 ? all : [])
    for (const task of tasks)
      if (after.some((id) => id === task.id || id === task.group)) all.add(task);
  return [...all];
}

interface Made {
  readonly account: Coded;
  /**
   * The command that puts the user on the branch. `git switch` would refuse, since the same edits
   * are uncommitted in their files.
   */
  readonly wayThere: Coded;
  /** The part of the account that names the files which the branch lacks. */
  readonly omissions: string;
  /** It lacks edits in submodules, so it is not the work that was checked. */
  readonly isPartial: boolean;
}

/** With no `ids`, it takes every task. */
export async function branch(
  app: App,
  board: Board,
  name: string,
  chosen: readonly string[] = [],
): Promise<Made> {
  const { workspace = '' } = board.head;
  const repository = await requireRepository(app, workspace);
  const problem = await repository.whyNoMerging();
  if (problem) throw new Refusal('wrong_state', `No branch was made: ${problem}. Update git.`);
  const work = await inOrderOfLanding(
    repository,
    workspace,
    chosenAmong(app, board, await landedTasks(app, board.parentId), chosen),
  );
  if (work.length === 0) throw new Refusal('wrong_state', say('no.branchWork'));
  await requireNewName(repository.root, name);
  const { commits, leftOut, ignored } = await withMessages(app, board, repository, name, work)
    .then((all) => makeBranch(repository, name, all))
    .catch((error: unknown) => {
      if (!(error instanceof Entangled)) throw error;
      throw new Refusal(
        'wrong_state',
        say('no.branchBase', {
          id: work[error.index]?.task.id ?? '',
          files: listed(error.files.map(quote)),
        }),
      );
    });
  const ids = work.filter((_, index) => commits[index]).map(({ task }) => task.id);
  const omissions = coded(
    leftOut.length > 0 && say('did.leaveOut', { files: listed(leftOut.map(quote)) }),
    ignored.length > 0 && say('did.leaveOutIgnored', { files: listed(ignored.map(quote)) }),
  );
  if (ids.length === 0) throw new Refusal('wrong_state', coded(say('no.branchNews'), omissions));
  const ref = word(refOfBranch(name));
  const head = (await commitOf('HEAD', { cwd: repository.root }))
    ? 'HEAD'
    : await filesAt(repository, undefined);
  const made = say('did.branch', { name, count: ids.length, ids: listed(ids) });
  return {
    account: coded(made, omissions),
    wayThere: say('did.branchHow', {
      command: `git read-tree -m -i ${head} ${ref} && git symbolic-ref HEAD ${ref}`,
    }),
    omissions: inEnglish(omissions),
    isPartial: leftOut.length > 0,
  };
}

export async function userBranches(...request: Parameters<typeof branch>): Promise<Coded> {
  const { account, wayThere } = await branch(...request);
  return coded(account, wayThere);
}
