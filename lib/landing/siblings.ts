/** The other tasks of its plan whose checks a change must keep passing. */

import { keyOf, type TaskId } from '../contract/vocabulary.ts';
import { LIMITS } from '../core/limits.ts';
import { memberId } from '../core/model/group.ts';
import { filesOf, mergedWhileAtWork } from '../core/model/result.ts';
import { branchOf, commandsOf } from '../core/model/spec.ts';
import { attemptOf, statusOf, type Task } from '../core/model/task.ts';
import type { Job } from '../engine/job.ts';
import { pace } from '../system/pace.ts';

/** How many of a plan's latest writers are looked at. A group has thousands of tasks, and each of them looks. */
const LOOKED_BACK = { single: LIMITS.singleTasks, inGroup: 20 };

export interface Neighbourhood {
  /** The tasks whose changes are in the tree that a change stands on, and have not landed yet. */
  readonly ahead: readonly TaskId[];
  /** The files in which code has settled a conflict. Whoever else changed them has a say, from any plan. */
  readonly merged: readonly string[];
}

export const ALONE: Neighbourhood = { ahead: [], merged: [] };

/** By command. */
export async function siblingChecks(
  { task: own, ledger, boards, parent }: Job,
  { ahead, merged: inQueue }: Neighbourhood,
): Promise<Map<string, TaskId>> {
  const recall = (id: TaskId): Task | [] => ledger.recall(parent.id, keyOf(id)) ?? [];
  const [task = own] = [own.owner ?? own.id].flatMap(recall);
  const merged = new Set([...inQueue, ...mergedWhileAtWork(attemptOf(own))]);
  if (task.gates.midway && merged.size === 0) return new Map();
  const isRival = ({ attempts }: Task): boolean =>
    filesOf(attempts, 'files').some((file) => merged.has(file));
  const plans = new Set([task.firstPlan ?? task.plan, task.plan]);
  const seen = new Set(commandsOf(own.gates));
  const checks = new Map<string, TaskId>();
  /** Returns whether it adds a check. */
  const take = (other: Task): boolean => {
    const { check } = other.gates;
    const isInTree =
      ahead.includes(other.id) ||
      (other.standing !== undefined && statusOf(other) !== 'cancelled' && !other.isDiscarded);
    const isOfPlan =
      !task.gates.midway && (plans.has(other.plan) || plans.has(other.firstPlan ?? other.plan));
    if (branchOf(other) !== branchOf(task) && !task.after.includes(other.id)) return false;
    if (
      !check ||
      other.fanOut ||
      other.access === 'read' ||
      !isInTree ||
      !(isOfPlan || isRival(other)) ||
      seen.has(check)
    )
      return false;
    seen.add(check);
    checks.set(check, other.id);
    return true;
  };
  const takeSome = async (
    ids: Iterable<TaskId>,
    most: number,
    isRelated: (other: Task) => boolean = () => true,
  ): Promise<void> => {
    let taken = 0;
    for (const id of ids) {
      if (taken >= most) return;
      await pace();
      for (const other of [id].flatMap(recall)) if (isRelated(other) && take(other)) taken += 1;
    }
  };

  const lookedBack = LOOKED_BACK[task.group ? 'inGroup' : 'single'];
  const inputs = task.after.flatMap(recall);
  const direct = inputs
    .flatMap(({ id, fanOut }) => fanOut?.items.map((item) => memberId(id, item)) ?? id)
    .reverse();
  await (task.group
    ? takeSome(direct.slice(0, lookedBack), LIMITS.siblings)
    : takeSome(direct, Infinity));
  const further = new Set(inputs.flatMap(({ after }) => after));
  await takeSome(further.values().take(lookedBack), LIMITS.siblings, ({ after }) => {
    for (const id of after) further.add(id);
    return true;
  });
  const files = new Set(filesOf(own.attempts, 'files'));
  const landed = [...plans].flatMap(
    (id) =>
      (boards.held(parent.id)?.plans.get(id) ?? ledger.recallPlan(parent.id, id))?.checked ?? [],
  );
  await takeSome(
    [...landed, ...ahead].slice(-lookedBack).reverse(),
    LIMITS.siblings,
    ({ attempts, after }) =>
      after.includes(task.id) || filesOf(attempts, 'files').some((file) => files.has(file)),
  );
  const { watched = [] } = boards.held(parent.id)?.head ?? {};
  const rivals = [...watched, ...ahead]
    .reverse()
    .flatMap((id) => (merged.size > 0 ? recall(id) : []))
    .filter(isRival);
  for (const other of rivals.slice(0, LIMITS.siblings)) take(other);
  return checks;
}
