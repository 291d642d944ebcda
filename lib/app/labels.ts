/** Follows the user's edits: marks landed changes that they removed, and verdicts that are older than their tree. */

import { existsSync } from 'node:fs';
import { say, type Words } from '../contract/messages.ts';
import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import { recheckTree } from '../core/commands/final-check.ts';
import type { Draft } from '../core/draft.ts';
import { type Board, openTasks } from '../core/model/board.ts';
import { isTreeBroken, watchesOtherThan } from '../core/model/labels.ts';
import { type Span, spansInOrder, spansInTree } from '../core/model/result.ts';
import { branchOf } from '../core/model/spec.ts';
import { stageOf, type Task } from '../core/model/task.ts';
import { isRefusal, Refusal } from '../core/refusal.ts';
import type { Services } from '../engine/job.ts';
import {
  editsIn,
  filesBetween,
  fromWorkspace,
  withoutNewFiles,
  withoutSpan,
} from '../git/changes.ts';
import { treeOf } from '../git/marks.ts';
import { withNamed } from '../git/named.ts';
import type { Repository } from '../git/repository.ts';
import { pace } from '../system/pace.ts';

const MOST_FOLLOWED = 200;
const PAGE = 500;
/**
 * The pause between two of the panel's refreshes: at least `ms`, and `factor` times as long as the
 * last one took.
 */
const REST = { ms: 2_000, factor: 10 };

/** The finished tasks whose changes have landed, discarded ones included, in the order in which they ended. */
export async function landedTasks(
  { ledger }: Services,
  { parentId, head }: Board,
  most = MOST_FOLLOWED,
): Promise<Task[]> {
  const ids = [...(head.discarded ?? [])];
  let before: number | undefined;
  do {
    const page = ledger.history(parentId, { only: 'landed', limit: Math.min(PAGE, most), before });
    ids.push(...page.tasks.map(({ id }) => id));
    before = page.next;
  } while (before !== undefined && ids.length < most);
  const tasks: Task[] = [];
  for (const id of new Set(ids)) {
    await pace();
    const task = ledger.recall(parentId, keyOf(id));
    if (task?.outcome && !task.outcome.undone) tasks.push(task);
  }
  return tasks.reverse().sort((a, b) => (a.outcome?.at ?? 0) - (b.outcome?.at ?? 0));
}

interface Place {
  readonly repository: Repository;
  readonly workspace: string;
}

/** The files that changed between the landings, or since the last. */
async function changedByHand(
  { repository, workspace }: Place,
  spans: readonly Span[],
  now: string,
): Promise<Set<string>> {
  const files = new Set<string>();
  for (const [index, { to }] of spans.entries())
    for (const file of await filesBetween(repository, workspace, [
      to,
      spans[index + 1]?.from ?? now,
    ]))
      files.add(file);
  return files;
}

/** `first` is the tree from before all the changes to these files, which `git restore` would bring back at once. */
async function isAbsent(
  { repository, workspace }: Place,
  whole: Span,
  first: string,
  now: string,
): Promise<boolean> {
  // `git restore` and `git stash` leave new files where they are.
  const span = await withoutNewFiles(repository, workspace, whole);
  const differing = await filesBetween(repository, workspace, [first, now]);
  if (!span.files.some((file) => differing.includes(file))) return true;
  const { tree, conflicts } = await withoutSpan(repository, workspace, span, now);
  if (conflicts.length === 0) return tree === now;
  // An edit beside its lines conflicts with taking them out, whether they are there or not.
  const editsUpTo = (to: string): Promise<Set<string>> =>
    editsIn(repository, workspace, { ...span, to });
  const own = await editsUpTo(span.to);
  return own.size > 0 && own.isDisjointFrom(await editsUpTo(now));
}

/** Marks the tasks whose changes `tree` lacks, and those whose changes are back, as after a `git stash pop`. */
export async function noteDiscarded(
  app: Services,
  parentId: ParentId,
  repository: Repository,
  tree: string,
): Promise<void> {
  const board = app.boards.peek(parentId);
  if (!board?.head.judgedTree || (await repository.whyNoMerging())) return;
  const place = { repository, workspace: board.head.workspace ?? '' };
  const tasks = await landedTasks(app, board);
  const spans = spansInOrder(tasks);
  const files = fromWorkspace(repository, place.workspace, [
    ...new Set(spans.flatMap((span) => span.files)),
  ]);
  const now = await withNamed(repository.raw, tree, files);
  const byHand = await changedByHand(place, spans, now);
  for (const task of tasks) {
    let isDiscarded =
      task.isDiscarded ||
      spansInTree(task).some((span) => span.files.some((file) => byHand.has(file)));
    for (const span of spansInTree(task)) {
      const first =
        spans.find((other) => other.files.some((file) => span.files.includes(file))) ?? span;
      isDiscarded &&= await isAbsent(place, span, treeOf(first.from), now);
    }
    if (isDiscarded !== !!task.isDiscarded)
      await app.boards.record(parentId, (draft) => {
        // It may have been sent back or undone since the tree was looked at.
        if (draft.task(task.id).outcome?.at === task.outcome?.at)
          draft.emit({ type: 'discard_set', id: task.id, isDiscarded: isDiscarded || undefined });
      });
  }
}

/** Compares the user's tree with the landed tasks, when the panel or a status command shows them. */
export class Labels {
  readonly #app: Services;
  readonly #looks = new Map<ParentId, { readonly notBefore: number; readonly seen?: string }>();

  constructor(app: Services) {
    this.#app = app;
  }

  /** For a panel that polls. What it finds comes with a later snapshot. */
  refreshSoon(parentId: ParentId): void {
    if ((this.#looks.get(parentId)?.notBefore ?? 0) <= this.#app.clock.now())
      void this.refresh(parentId);
  }

  /** Never rejects. */
  async refresh(parentId: ParentId): Promise<void> {
    const { clock, warnings } = this.#app;
    const began = clock.now();
    const known = this.#looks.get(parentId)?.seen;
    this.#looks.set(parentId, { notBefore: Infinity, seen: known });
    const seen = await warnings.unlessDone('The labels may be older than your tree', () =>
      // If another host runs the session, that host does the refresh.
      this.#look(parentId, known).catch((error: unknown) =>
        isRefusal(error, 'other_host') ? undefined : Promise.reject(error),
      ),
    );
    const rest = Math.max(REST.ms, REST.factor * (clock.now() - began));
    this.#looks.set(parentId, { notBefore: clock.now() + rest, seen });
  }

  /** Returns the ids of the two trees that it compared. If they equal `known`, it skips the work. */
  async #look(parentId: ParentId, known: string | undefined): Promise<string | undefined> {
    const { boards, repositories } = this.#app;
    const board = boards.peek(parentId);
    const { judgedTree, workspace } = board?.head ?? {};
    const isMoving =
      board && openTasks(board).some((task) => ['land', 'edit'].includes(stageOf(task).kind));
    const repository =
      judgedTree &&
      workspace &&
      !isMoving &&
      existsSync(workspace) &&
      (await repositories.open(workspace));
    if (!repository) return undefined;
    const { tree } = await repository.look();
    const seen = `${judgedTree} ${tree}`;
    if (seen === known) return seen;
    await noteDiscarded(this.#app, parentId, repository, tree);
    // A change may hold ignored files that its task has named.
    const differing = await filesBetween(repository, repository.root, [judgedTree, tree]);
    const hasMoved = (await withNamed(repository.raw, tree, differing)) !== judgedTree;
    boards.execute(parentId, (draft) => {
      const { head } = draft.board;
      const isWatched =
        head.watched?.some((id) => !head.discarded?.includes(id)) || isTreeBroken(head);
      const isStale = (hasMoved && isWatched) || undefined;
      if (head.judgedTree === judgedTree && isStale !== head.isStale)
        draft.emit({ type: 'tree_seen', isStale });
    });
    return seen;
  }
}

export function userAsksForCheck(draft: Draft): Words {
  const { head, plans } = draft.board;
  if (!watchesOtherThan(head)) throw new Refusal('wrong_state', say('no.checks'));
  if (plans.values().some(({ rechecks }) => rechecks === 'asked')) return say('did.check');
  if (head.foundTests)
    draft.emit({ type: 'tests_found', found: { ...head.foundTests, dropped: [] } });
  const first = head.watched?.find((id) => !branchOf(draft.task(id))) ?? head.watched?.[0];
  const [span] = first ? spansInTree(draft.task(first)) : [];
  recheckTree(draft, 'user', { rechecks: 'asked', base: span && treeOf(span.from) });
  return say('did.check');
}

/** Only the user can accept a broken tree: no tool calls this. */
export function userAccepts(draft: Draft): Words {
  if (isTreeBroken(draft.board.head)) draft.emit({ type: 'breakage_accepted' });
  return say('did.accept');
}
