/** Puts tasks on the board. Whether they may be is decided in lib/app. */

import { asTaskId, type TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import type { Opening } from '../events.ts';
import { post, topics } from '../inbox.ts';
import { dependantsOf, openTask } from '../model/board.ts';
import { holderOf } from '../model/isolation.ts';
import { isUnattended } from '../model/plan.ts';
import { type Gates, NO_GATES, type TaskSpec } from '../model/spec.ts';
import { isOpen, statusOf, type Task } from '../model/task.ts';
import { startUnlessQueued } from '../stages/record.ts';
import { awaitPlan, openPlan, settlePlan } from './plans.ts';

/** The plan of the tasks that came from dsh-my-go's ledger. */
export const IMPORTED_PLAN = 'imported';

function add(draft: Draft, spec: TaskSpec, plan: string, awaiting: readonly TaskId[]): Task {
  openPlan(draft, plan);
  draft.emit({ type: 'task_added', spec, plan, awaiting });
  startUnlessQueued(draft, spec.id);
  return draft.task(spec.id);
}

export function addTask(draft: Draft, spec: TaskSpec, plan: string): Task {
  const awaiting = spec.after.filter((id) => statusOf(draft.task(id)) !== 'done');
  const task = add(draft, spec, plan, awaiting);
  // A plan that the user ran wakes nobody. If this task waits for one of its tasks, a failure there
  // holds this one, and the orchestrator must hear of that.
  if (!isUnattended(plan)) for (const id of awaiting) awaitPlan(draft, draft.task(id).plan);
  // An input may have finished before this task was dispatched. Its result now goes to this task, so
  // the parent's unread notice of it shrinks to one line.
  for (const id of spec.after.filter((each) => !isOpen(draft.task(each)))) {
    const notice = draft.board.inbox.findLast(({ topic }) => topic === topics.outcome(id));
    if (notice?.line) draft.emit({ type: 'notice_shortened', noticeId: notice.id, plan });
  }
  return task;
}

export interface Part extends Omit<TaskSpec, 'id' | 'owner' | 'after' | 'priority' | 'gates'> {
  readonly gates?: Gates;
  /** Becomes `<owner>#<name>-<number>`. */
  readonly name: string;
  /** Enveloped material that arrives with the prompt. */
  readonly packet?: string;
}

/** Adds a helper or reviewer. It goes ahead of other work, since its owner is under way. */
export function addPart(draft: Draft, ownerId: TaskId, { name, packet, ...part }: Part): Task {
  const owner = draft.task(ownerId);
  const stem = `${owner.id}#${name}-`;
  let number = 1;
  while (owner.parts.includes(asTaskId(stem + number))) number += 1;
  const id = asTaskId(stem + number);
  const inCheckoutOf = part.isolated ? undefined : holderOf(owner);
  const spec = { gates: NO_GATES, ...part, id, owner: owner.id, inCheckoutOf, after: [] };
  add(draft, { ...spec, priority: 'high' }, owner.plan, []);
  if (packet) post(draft, id, { text: packet, wake: 'never' });
  return draft.task(id);
}

/** Begins another attempt at a finished task, in its dependants' plan if it has any. */
export function openAttempt(draft: Draft, id: TaskId, plan: string, opening: Opening): void {
  const [dependant] = dependantsOf(draft.board, id);
  const task = draft.task(id);
  const group = task.group && draft.task(task.group);
  if (group && !isOpen(group) && statusOf(group) !== 'cancelled' && !opening.isHelping)
    openAttempt(draft, group.id, plan, { isHelping: false });
  // A task stays in a plan that has a check of its own, so that the check sees its new work. If the
  // user ran that plan and the request comes from another, it moves, so that its result wakes the sender.
  const home =
    draft.findPlan(task.plan)?.check && !(isUnattended(task.plan) && plan !== task.plan)
      ? task.plan
      : plan;
  const joined = openTask(draft.board, task.group)?.plan ?? dependant?.plan ?? home;
  openPlan(draft, joined);
  draft.emit({ type: 'attempt_opened', id, plan: joined, ...opening });
  startUnlessQueued(draft, id);
}

/** A task that was only helping has been given work of its own, whose result the parent awaits. */
export function moveToPlan(draft: Draft, task: Task, plan: string): void {
  openPlan(draft, plan);
  draft.emit({ type: 'task_moved', id: task.id, plan });
  settlePlan(draft, task.plan);
}
