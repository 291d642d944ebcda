/** Keeps a session's landed work as commits on a new branch, one for each task. */

import { say } from '../contract/messages.ts';
import type { TaskPreview } from '../contract/views.ts';
import type { ParentId, TaskId } from '../contract/vocabulary.ts';
import { SHOWN } from '../core/limits.ts';
import type { Board } from '../core/model/board.ts';
import { openTasks } from '../core/model/board.ts';
import { resultOf, spansInTree } from '../core/model/result.ts';
import type { Task } from '../core/model/task.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { head, lines, listed } from '../core/text/excerpt.ts';
import { verification } from '../core/text/results.ts';
import { previewOf } from '../core/views.ts';
import type { Services } from '../engine/job.ts';
import type { Committable } from '../workspace/branch.ts';
import { Entangled, makeBranch } from '../workspace/branch.ts';
import { treesOf } from '../workspace/changes.ts';
import { pace } from '../workspace/pace.ts';
import type { Repository } from '../workspace/repository.ts';
import { requireRepository } from './diff.ts';
import { pagesOfFinished } from './finished-tasks.ts';

const SUBJECT_CHARACTERS = 72;

/** A writer in place leaves its edits even when it fails, but those are no finished work. */
const isKept = ({ landed, isolated, status }: TaskPreview): boolean =>
  !!landed && (isolated || status === 'done');

/** A task that is sent back, or ends, between two pages moves within the history, so commits are heard too. */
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

function commitMessage(task: Task): string {
  const [title = ''] = task.prompt.trim().split('\n');
  const gates = verification(task);
  const trailers = lines(`Task: ${task.id}`, gates && `Gates: ${gates}`);
  return [
    head(title.trim(), SUBJECT_CHARACTERS - 1),
    head(resultOf(task).trim(), SHOWN.resultToParent),
    trailers,
  ]
    .filter(Boolean)
    .join('\n\n')
    .replaceAll('\0', '');
}

/** A task that landed twice has one commit, unless another landed in between. */
async function inOrderOfLanding(
  repository: Repository,
  workspace: string,
  tasks: readonly Task[],
): Promise<(Committable & { task: Task })[]> {
  const spans = tasks.flatMap((task) => spansInTree(task).map((span) => ({ task, span })));
  const commits: { task: Task; message: string; changes: [string, string][] }[] = [];
  for (const { task, span } of spans.sort((a, b) => a.span.at - b.span.at)) {
    if (commits.at(-1)?.task !== task)
      commits.push({ task, message: commitMessage(task), changes: [] });
    commits.at(-1)?.changes.push(await treesOf(repository, workspace, span));
  }
  return commits;
}

export interface Made {
  readonly account: string;
  /** The part of the account that names the files which the branch lacks. */
  readonly omissions: string;
  /** It lacks edits in submodules, so it is not the work that was checked. */
  readonly isPartial: boolean;
}

export async function branch(app: Services, board: Board, name: string): Promise<Made> {
  const { workspace = '' } = board.head;
  const repository = await requireRepository(app, workspace);
  const problem = await repository.whyNoMerging();
  if (problem) throw new Refusal('wrong_state', `No branch was made: ${problem}. Update git.`);
  const work = await inOrderOfLanding(
    repository,
    workspace,
    await landedTasks(app, board.parentId),
  );
  if (work.length === 0)
    throw new Refusal('wrong_state', 'No task of this session has landed a change.');
  const { commits, leftOut, ignored } = await makeBranch(repository, name, work).catch(
    (error: unknown) => {
      if (!(error instanceof Entangled)) throw error;
      throw new Refusal(
        'wrong_state',
        `No branch was made: the change of ${work[error.index]?.task.id} builds on edits that HEAD lacks, ` +
          `in ${listed(error.files.map(quote))}. Commit your own edits there first, or commit by hand.`,
      );
    },
  );
  const ids = work.filter((_, index) => commits[index]).map(({ task }) => task.id);
  const omissions = lines(
    leftOut.length > 0 && say('did.leaveOut', { files: listed(leftOut.map(quote)) }),
    ignored.length > 0 && say('did.leaveOutIgnored', { files: listed(ignored.map(quote)) }),
  );
  if (ids.length === 0) throw new Refusal('wrong_state', lines(say('no.branchNews'), omissions));
  const made = say('did.branch', { name, count: ids.length, ids: listed(ids) });
  return { account: lines(made, omissions), omissions, isPartial: leftOut.length > 0 };
}
