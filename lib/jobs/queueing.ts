/** Takes a task's change through the merge queue, for its `check` and `land` stages. */

import type { Command } from '../core/draft.ts';
import { candidateOf, passedOn } from '../core/model/gates.ts';
import { isInMergeQueue } from '../core/model/isolation.ts';
import { commandsOf } from '../core/model/spec.ts';
import { stageOf } from '../core/model/task.ts';
import type { CheckedOn, CheckResult } from '../core/stages/check.ts';
import { failCheck, isPass } from '../core/stages/check.ts';
import { endInConflict } from '../core/stages/land.ts';
import type { Proven } from '../core/stages/prove.ts';
import type { Job } from '../engine/job.ts';
import { writerInPlace } from '../engine/tree-users.ts';
import { toWorkspace } from '../workspace/changes.ts';
import type { Ignored } from '../workspace/ignored.ts';
import { treeOf } from '../workspace/marks.ts';
import type { Entry, MergeQueue, Position, Ruling, Verifying } from '../workspace/merge-queue.ts';
import { isEmptyChange } from '../workspace/mirror.ts';
import type { Checked } from './check-runs.ts';
import { checkInCheckout } from './check-runs.ts';
import type { OpenCheckout } from './checkout.ts';
import { changeOf } from './checkout.ts';
import { proofFor } from './proof.ts';

export interface Queued {
  readonly queue: MergeQueue;
  readonly entry: Entry;
  /** As `MergeQueue.verify`, with the task's own check. */
  verify(mustWait?: Verifying['mustWait']): Promise<Ruling>;
  /** Resolves to nothing if the change has moved from there. */
  proofAt(position: Position): Promise<Proven | undefined>;
}

const lendersAt = ({ ahead }: Position): Entry[] =>
  ahead.filter((each) => !isEmptyChange(each.ignored));

/** Does nothing more than find the entry, if an earlier stage has joined. */
export async function joinQueue(job: Job, open: OpenCheckout): Promise<Queued> {
  const { task, parent, boards, mergeQueues, signal } = job;
  const { checkout, repository } = open;
  const candidate = candidateOf(task);
  const key = [parent.id, task.id, candidate].join('\n');
  const isWanted = (): boolean => {
    const now = boards.heldTask(parent.id, task.id);
    return now !== undefined && isInMergeQueue(now) && candidateOf(now) === candidate;
  };
  const { base, tip } = changeOf(open);
  // What the task installed went with the old checkout, and a pass may have relied on it.
  if (open.isRefilled) mergeQueues.of(repository).drop(key);
  const passed = open.isRefilled ? undefined : passedOn(task);
  const known = mergeQueues.of(repository).find(key);
  const ignored = known?.ignored ?? (await checkout.ignoredChange());
  signal.throwIfAborted();
  const queue = mergeQueues.of(repository);
  const entry =
    queue.find(key) ??
    queue.join({ key, tip, ignored, isWanted, base: treeOf(base), passedOn: passed });

  const hasCheck = commandsOf(task.gates).length > 0;
  const checkedAt = (position: Position): Omit<Checked, 'user'> => ({
    onto: position.onto,
    tree: position.tree,
    own: ignored,
    lent: lendersAt(position).map((each) => each.ignored),
  });
  const proofAt = (position: Position, user?: Ignored): Promise<Proven | undefined> => {
    const isCurrent = (): boolean =>
      !(entry.position instanceof Error) && entry.position?.tree === position.tree;
    return proofFor(job, open, { ...checkedAt(position), user }, isCurrent);
  };
  const check = async (position: Position, stop: AbortSignal): Promise<CheckResult | undefined> => {
    const user = await repository.listIgnored();
    const checked = { ...checkedAt(position), user };
    const isFilled = checkout.show(checked.tree, stop, checked.lent, user).then(() => {
      // Its checkout may have been cleaned while files were being copied from it.
      if (lendersAt(position).some((each) => !queue.holds(each))) return false;
      if (stageOf(task).kind === 'check') void proofAt(position, user);
      return true;
    });
    return checkInCheckout(job, open, checked, stop, isFilled);
  };
  return {
    queue,
    entry,
    proofAt,
    verify: (mustWait) =>
      queue.verify(entry, {
        signal,
        mustWait,
        check: hasCheck ? check : undefined,
        isTreeInUse: () => writerInPlace(job, repository.root) !== undefined,
      }),
  };
}

export const checkedOn = ({ tree, onto }: Position, { tip }: Entry): CheckedOn => ({
  tree,
  onto,
  isMerged: tree !== tip,
});

/** The command that ends the stage, unless the ruling is a pass. */
export function rejection(
  { ref, parent }: Job,
  { repository }: OpenCheckout,
  entry: Entry,
  { position, result }: Ruling,
): Command | undefined {
  const conflicts = toWorkspace(repository, parent.workspace, position.conflicts);
  if (conflicts.length > 0) return (draft) => endInConflict(draft, ref, conflicts);
  if (!result || isPass(result)) return undefined;
  return (draft) => failCheck(draft, ref, result, checkedOn(position, entry));
}
