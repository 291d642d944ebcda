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
import { headOf } from '../workspace/head.ts';
import type { Ignored } from '../workspace/ignored.ts';
import { treeOf } from '../workspace/marks.ts';
import type { Entry, MergeQueue, Position, Ruling, Verifying } from '../workspace/merge-queue.ts';
import type { Repository } from '../workspace/repository.ts';
import { evaluateChange } from './build-need.ts';
import { changeOf } from './checkout.ts';
import { holdAt, requireOnTarget } from './holds.ts';
import { proofFor } from './proof.ts';
import { writesOf } from './readying.ts';

export interface Queued {
  readonly queue: MergeQueue;
  readonly entry: Entry;
  /** As `MergeQueue.verify`, with the task's own check. */
  verify(mustWait?: Verifying['mustWait']): Promise<Ruling>;
  /** Resolves to nothing if the change has moved from there. */
  proofAt(position: Position): Promise<Proven | undefined>;
}

/** A change as its check sees it, with the user's ignored files as they were when that began. */
export interface Checked {
  readonly onto: string;
  readonly tree: string;
  readonly user: Ignored;
}

export function checkOn(job: Job, repository: Repository, checked: Checked): Promise<CheckResult> {
  const { task: terms } = job;
  const commands = commandsOf(terms.gates);
  return evaluateChange(job, { ...checked, purpose: 'check', repository, terms, commands });
}

/** Does nothing more than find the entry, if an earlier stage has joined. */
export function joinQueue(job: Job, repository: Repository): Queued {
  const { task, parent, boards, mergeQueues, signal } = job;
  const candidate = candidateOf(task);
  const key = [parent.id, task.id, candidate].join('\n');
  const isWanted = (): boolean => {
    const now = boards.heldTask(parent.id, task.id);
    return now !== undefined && isInMergeQueue(now) && candidateOf(now) === candidate;
  };
  const { base, tip } = changeOf(task);
  signal.throwIfAborted();
  const queue = mergeQueues.of(repository);
  const writes = writesOf(job, repository, task);
  const entry =
    queue.find(key) ??
    queue.join({ key, tip, writes, isWanted, base: treeOf(base), passedOn: passedOn(task) });

  const hasCheck = commandsOf(task.gates).length > 0;
  const proofAt = ({ onto, tree }: Position, user?: Ignored): Promise<Proven | undefined> => {
    const isCurrent = (): boolean =>
      !(entry.position instanceof Error) && entry.position?.tree === tree;
    return proofFor(job, repository, { onto, tree, user }, isCurrent);
  };
  const check = async (position: Position, stop: AbortSignal): Promise<CheckResult> => {
    const { onto, tree } = position;
    const user = await repository.listIgnored();
    const result = checkOn({ ...job, signal: stop }, repository, { onto, tree, user });
    if (stageOf(task).kind === 'check') void proofAt(position, user);
    return result;
  };
  const isOnTarget = async ({ head }: Position): Promise<boolean> => {
    if (!(await holdAt(repository, task, head))) return true;
    await requireOnTarget(repository, task, await headOf(repository.shadow));
    return false;
  };
  return {
    queue,
    entry,
    proofAt,
    verify: (mustWait) =>
      queue.verify(entry, {
        signal,
        mustWait,
        isOnTarget,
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
  repository: Repository,
  entry: Entry,
  { position, result }: Ruling,
): Command | undefined {
  const conflicts = toWorkspace(repository, parent.workspace, position.conflicts);
  if (conflicts.length > 0) return (draft) => endInConflict(draft, ref, conflicts);
  if (!result || isPass(result)) return undefined;
  return (draft) => failCheck(draft, ref, result, checkedOn(position, entry));
}
