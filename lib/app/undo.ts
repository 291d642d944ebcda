/** Takes one task's change out of the user's tree, and keeps everything else. */

import { say } from '../contract/messages.ts';
import type { Actor } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { membersOf, named } from '../core/commands/groups.ts';
import { markUndone } from '../core/commands/outcome.ts';
import type { Draft } from '../core/draft.ts';
import type { Board } from '../core/model/board.ts';
import { dependantsOf, openTask } from '../core/model/board.ts';
import { writesInPlace } from '../core/model/isolation.ts';
import type { Span } from '../core/model/result.ts';
import { spansInTree } from '../core/model/result.ts';
import type { Task } from '../core/model/task.ts';
import { hasRun, isOpen } from '../core/model/task.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import { lines, listed } from '../core/text/excerpt.ts';
import type { Services } from '../engine/job.ts';
import { writerInPlace } from '../engine/tree-users.ts';
import { fromWorkspace, toWorkspace, withoutSpan } from '../workspace/changes.ts';
import { toRaw } from '../workspace/entries.ts';
import { watchIgnored } from '../workspace/exposed.ts';
import type { Head } from '../workspace/head.ts';
import { hasStashedSince, isOnTarget } from '../workspace/head.ts';
import { InTheWay } from '../workspace/landing-steps.ts';
import { withNamed } from '../workspace/named.ts';
import { updateCommand } from '../workspace/packages/index.ts';
import type { Repository } from '../workspace/repository.ts';
import { cancel } from './cancel.ts';
import { requireRepository } from './diff.ts';
import { tell, userCancels } from './user.ts';

const TRIES = 3;

const refuse = (task: Task, problem: string): never => {
  throw new Refusal('wrong_state', `${quote(task.id)} ${problem}`);
};

/** A group's changes are those of its tasks, in the order in which they landed. */
const changersOf = (draft: Draft, task: Task): Task[] =>
  task.fanOut
    ? membersOf(draft, task).filter(
        (member) => !member.outcome?.undone && spansInTree(member).length > 0,
      )
    : [task];

const spansOf = (tasks: readonly Task[]): Span[] =>
  tasks.flatMap(spansInTree).sort((a, b) => a.at - b.at);

function requireUndoable(task: Task, spans: readonly Span[]): void {
  if (task.fanOut && isOpen(task) && task.tally?.hasStarted)
    refuse(task, 'is still running. Cancel it first, then undo it.');
  if (task.outcome?.undone) refuse(task, 'has been undone already.');
  if (isOpen(task) && writesInPlace(task) && hasRun(task))
    refuse(task, "is still at work in the user's tree. Cancel it first, then undo it.");
  if (writesInPlace(task) && task.attempts.some(({ change }) => change.unlistedSince)) {
    refuse(
      task,
      'has edits that are not recorded, so they cannot be told from later ones. If it is still stopping, try again. If a crash cut it off, look at its diff and edit by hand.',
    );
  }
  if (isOpen(task) || spans.length > 0) return;
  refuse(task, 'has no recorded change in the workspace, so there is nothing to undo.');
}

/** The tree `now` without the task's changes. */
async function without(
  repository: Repository,
  workspace: string,
  { task, spans }: { task: Task; spans: readonly Span[] },
  now: string,
): Promise<string> {
  let tree = now;
  for (const span of spans.toReversed()) {
    const merged = await withoutSpan(repository, workspace, span, tree);
    const conflicts = toWorkspace(repository, workspace, merged.conflicts);
    if (conflicts.length > 0) {
      refuse(
        task,
        `cannot be undone: later changes conflict with it in ${listed(conflicts.map(quote))}. Nothing was changed. Undo the later task first, or edit by hand.`,
      );
    }
    tree = merged.tree;
  }
  return tree;
}

/** The task must not count as undone while an abort, a switch back or a `stash pop` would bring its change again. */
async function requireUndoableAt(
  { shadow }: Repository,
  { id, target, createdAt }: Task,
  head: Head,
  [now, without]: readonly [string, string],
): Promise<void> {
  const { operation } = head;
  if (operation && !(target?.landsAmid && operation === target.operation))
    throw new Refusal('wrong_state', say('no.undoAmid', { id: quote(id), operation }));
  if (now !== without) return;
  if (target && !(await isOnTarget(shadow, target, head))) {
    const branch = target.branch ?? target.commit ?? '';
    throw new Refusal('wrong_state', say('no.undoElsewhere', { id: quote(id), branch }));
  }
  if (await hasStashedSince(shadow, createdAt))
    throw new Refusal('wrong_state', say('no.undoStashed', { id: quote(id) }));
}

/** Tasks that were to build on the change, and have not begun, go with it. */
function recordUndo(
  draft: Draft,
  task: Task,
  spans: readonly Span[],
  receipt: string,
  by: Actor,
): string {
  requireUndoable(draft.task(task.id), spans);
  const changers = changersOf(draft, draft.task(task.id));
  if (draft.task(task.id).receipt !== task.receipt || spansOf(changers).length !== spans.length)
    refuse(task, 'has just landed another change. Try again.');
  if (isOpen(draft.task(task.id))) cancel(draft, task.id, by);
  const undone = [...new Set([...changers.map((each) => each.id), task.id])];
  for (const id of undone)
    markUndone(draft, id, receipt, `Undone by ${by === 'user' ? 'the user' : 'Sisyphus'}.`);
  const dropped = undone
    .flatMap((id) => dependantsOf(draft.board, id))
    .map(({ id }) => openTask(draft.board, id) && cancel(draft, id, by));
  const count = new Set(spans.flatMap(({ files }) => files)).size;
  const account = lines(
    `${by === 'user' ? 'The user undid' : 'Undid'} ${task.id}: its change to ${count} file(s) is taken back.`,
    ...dropped,
  );
  return by === 'user' ? tell(draft, account) : account;
}

/** Returns the account of it. A task that has changed nothing yet is only cancelled. */
export async function undo(app: Services, board: Board, id: string, by: Actor): Promise<string> {
  const { boards } = app;
  const {
    parentId,
    head: { workspace = '' },
  } = board;
  if (keyOf(id) === 'all')
    throw new Refusal('bad_argument', 'undo takes one task at a time. Name it.');
  const task = boards.execute(parentId, (draft) => named(draft, id));
  const spans = boards.execute(parentId, (draft) => spansOf(changersOf(draft, task)));
  requireUndoable(task, spans);
  if (spans.length === 0)
    return boards.execute(
      parentId,
      (draft) => (by === 'user' ? userCancels(draft, id) : cancel(draft, id, by)) ?? '',
    );
  const repository = await requireRepository(app, workspace);
  const problem = await repository.whyNoMerging();
  if (problem) refuse(task, `cannot be undone: ${problem}. Update git.`);
  return repository.exclusively(async ({ look, land }) => {
    const writer = writerInPlace(app, repository.root);
    if (writer)
      refuse(
        task,
        `cannot be undone while ${writer.id} works in the tree. Wait for it, or cancel it.`,
      );
    const files = fromWorkspace(
      repository,
      workspace,
      spans.flatMap((span) => span.files),
    );
    let account = '';
    for (let tries = 1; !account; tries += 1) {
      try {
        repository.refresh(files.map(toRaw));
        const { tree, head } = await look();
        const now = await withNamed(repository.raw, tree, files);
        const trees = [now, await without(repository, workspace, { task, spans }, now)] as const;
        await requireUndoableAt(repository, task, head, trees);
        const listExposed = await watchIgnored(repository, trees);
        const command = await updateCommand(repository, workspace, trees);
        const record = async (receipt: string): Promise<void> => {
          const exposed = toWorkspace(repository, workspace, await listExposed());
          account = lines(
            boards.execute(parentId, (draft) => recordUndo(draft, task, spans, receipt, by)),
            command && say('did.outdatePackages', { command }),
            exposed.length > 0 && say('did.expose', { files: listed(exposed.map(quote)) }),
          );
        };
        await land({ trees, record, holder: { parentId, taskId: task.id } });
      } catch (error) {
        if (account || error instanceof Refusal) throw error;
        if (error instanceof InTheWay && tries < TRIES) continue;
        const problem =
          error instanceof InTheWay ? `${quote(error.path)} is in the way` : messageOf(error);
        refuse(task, `cannot be undone: ${problem}. Nothing was changed.`);
      }
    }
    return account;
  });
}
