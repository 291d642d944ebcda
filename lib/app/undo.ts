/** Takes one task's change out of the user's tree, and keeps everything else. */

import { updateCommand } from '../checkout/packages/index.ts';
import { type Coded, coded, say, type Words } from '../contract/messages.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import { type Actor, keyOf } from '../contract/vocabulary.ts';
import { recheckTree } from '../core/commands/final-check.ts';
import { membersOf, named } from '../core/commands/groups.ts';
import { markUndone } from '../core/commands/outcome.ts';
import type { Draft } from '../core/draft.ts';
import { type Board, dependantsOf, openTask } from '../core/model/board.ts';
import { writesInPlace } from '../core/model/in-place.ts';
import { watchesOtherThan } from '../core/model/labels.ts';
import { type Span, spansInOrder, spansInTree } from '../core/model/result.ts';
import { branchOf } from '../core/model/spec.ts';
import { attemptOf, hasRun, isOpen, statusOf, type Task } from '../core/model/task.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import { listed } from '../core/text/excerpt.ts';
import { asDoneByUser } from '../core/text/to-parent.ts';
import type { Services } from '../engine/job.ts';
import { fromWorkspace, toWorkspace, withoutSpan } from '../git/changes.ts';
import { type Head, hasStashedSince, isOnTarget } from '../git/head.ts';
import { treeOf } from '../git/marks.ts';
import { withNamed } from '../git/named.ts';
import type { Repository } from '../git/repository.ts';
import { watchIgnored } from '../landing/exposed.ts';
import { InTheWay } from '../landing/journal/steps.ts';
import { toRaw } from '../system/entries.ts';
import { cancel } from './cancel.ts';
import { landedTasks } from './labels.ts';
import { undoCommits } from './undo-commit.ts';
import { tell, userCancels } from './user.ts';
import { requireRepository } from './workspace.ts';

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

function requireUndoable(task: Task, spans: readonly Span[]): void {
  if (task.fanOut && isOpen(task) && task.tally?.hasStarted)
    refuse(task, 'is still running. Cancel it first, then undo it.');
  if (task.outcome?.undone)
    throw new Refusal('wrong_state', say('no.undoAgain', { id: quote(task.id) }));
  if (isOpen(task) && writesInPlace(task) && hasRun(task))
    refuse(task, 'is still at work in the workspace. Cancel it first, then undo it.');
  if (writesInPlace(task) && task.attempts.some(({ change }) => change.unlistedSince)) {
    refuse(
      task,
      'has edits that are not recorded, so they cannot be told from later ones. If it is still stopping, try again. If a crash cut it off, look at its diff and edit by hand.',
    );
  }
  if (isOpen(task) || spans.length > 0) return;
  throw new Refusal('wrong_state', say('no.undoNothing', { id: quote(task.id) }));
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
      throw new Refusal(
        'wrong_state',
        say('no.undoConflict', { id: quote(task.id), files: listed(conflicts.map(quote)) }),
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

/** The done tasks that waited for the change, or have changed its files since. */
function buildersOn(
  landed: readonly Task[],
  task: Task,
  undone: readonly TaskId[],
  files: ReadonlySet<string>,
): TaskId[] {
  const since = spansInTree(task)[0]?.at ?? task.createdAt;
  return landed
    .filter((other) => {
      const sharesFile = spansInTree(other).some(
        (span) => span.at >= since && span.files.some((file) => files.has(file)),
      );
      const stands = statusOf(other) === 'done' && !other.isDiscarded && !undone.includes(other.id);
      return stands && (sharesFile || other.after.some((each) => undone.includes(each)));
    })
    .map(({ id }) => id);
}

/** Tasks that were to build on the change, and have not begun, go with it. */
function recordUndo(
  draft: Draft,
  task: Task,
  { spans, landed }: { spans: readonly Span[]; landed: readonly Task[] },
  receipt: string,
  by: Actor,
  onBranch?: Coded,
): Coded {
  requireUndoable(draft.task(task.id), spans);
  const changers = changersOf(draft, draft.task(task.id));
  if (
    draft.task(task.id).receipt !== task.receipt ||
    spansInOrder(changers).length !== spans.length
  )
    refuse(task, 'has just landed another change. Try again.');
  if (isOpen(draft.task(task.id))) cancel(draft, task.id, by);
  const undone = [...new Set([...changers.map((each) => each.id), task.id])];
  for (const id of undone)
    markUndone(draft, id, receipt, say(by === 'user' ? 'why.undoneByUser' : 'why.undoneByParent'));
  const dropped = undone
    .flatMap((id) => dependantsOf(draft.board, id))
    .map(({ id }) => openTask(draft.board, id) && cancel(draft, id, by));
  const files = new Set(spans.flatMap((span) => span.files));
  const unnamed = (attemptOf(task).change.unnamed ?? []).filter((file) => files.has(file));
  const builders = buildersOn(landed, task, undone, files);
  const account = coded(
    onBranch ?? say('did.undo', { id: task.id, count: files.size }),
    unnamed.length > 0 && say('did.undoUnnamed', { id: task.id, files: listed(unnamed) }),
    builders.length > 0 && say('did.undoBuiltOn', { ids: listed(builders) }),
    ...dropped,
  );
  // A plan that is still open has its final check to come.
  const { head, plans } = draft.board;
  const isCovered = plans.has(task.plan) && !plans.get(task.plan)?.outcome;
  if (!isCovered && watchesOtherThan(head))
    recheckTree(draft, by, {
      rechecks: 'undo',
      lastWriter: task.id,
      base: spans[0] && treeOf(spans[0].from),
    });
  if (by === 'user') tell(draft, asDoneByUser(account));
  return account;
}

/** Returns the account of it. A task that has changed nothing yet is only cancelled. */
export async function undo(app: Services, board: Board, id: string, by: Actor): Promise<Words> {
  const { boards } = app;
  const {
    parentId,
    head: { workspace = '' },
  } = board;
  if (keyOf(id) === 'all')
    throw new Refusal('bad_argument', 'undo takes one task at a time. Name it.');
  const task = boards.execute(parentId, (draft) => named(draft, id));
  const spans = boards.execute(parentId, (draft) => spansInOrder(changersOf(draft, task)));
  requireUndoable(task, spans);
  if (spans.length === 0)
    return boards.execute(
      parentId,
      (draft) => (by === 'user' ? userCancels(draft, id) : cancel(draft, id, by)) ?? '',
    );
  const repository = await requireRepository(app, workspace);
  const landed = await landedTasks(app, board);
  const problem = await repository.whyNoMerging();
  if (problem) refuse(task, `cannot be undone: ${problem}. Update git.`);
  if (branchOf(task)) {
    const tasks = boards.execute(parentId, (draft) => changersOf(draft, task));
    const others = (board.head.watched ?? []).flatMap(
      (each) => app.ledger.recall(parentId, keyOf(each)) ?? [],
    );
    const around = { spans, landed: others.filter((other) => branchOf(other) === branchOf(task)) };
    return undoCommits(repository, workspace, { id: task.id, tasks }, (account) =>
      boards.execute(parentId, (draft) =>
        recordUndo(draft, task, around, crypto.randomUUID(), by, account),
      ),
    );
  }
  return repository.exclusively(async (look) => {
    const writer = app.writersInPlace.firstIn(repository.root);
    if (writer)
      throw new Refusal(
        'wrong_state',
        say('no.undoBusy', { id: quote(task.id), other: writer.id }),
      );
    const files = fromWorkspace(
      repository,
      workspace,
      spans.flatMap((span) => span.files),
    );
    let account: Coded | undefined;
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
          account = coded(
            boards.execute(parentId, (draft) =>
              recordUndo(draft, task, { spans, landed }, receipt, by),
            ),
            command && say('did.outdatePackages', { command }),
            exposed.length > 0 && say('did.expose', { files: listed(exposed.map(quote)) }),
          );
        };
        await app.treeLocks.land(repository, {
          trees,
          record,
          holder: { parentId, taskId: task.id },
        });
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
