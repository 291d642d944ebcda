import type { Plan, UsageRow } from '../contract/records.ts';
import { keyOf, type TaskId } from '../contract/vocabulary.ts';
import type { Finish, InboxEvent, TaskEvent, TimedEvent } from './events.ts';
import { afterTaskEvent, afterTreeEvent } from './evolve-labels.ts';
import { evolveTask, newTask, withAttempt } from './evolve-task.ts';
import { LIMITS } from './limits.ts';
import { type Board, dependantsOf, type Head, lineage, openTasks } from './model/board.ts';
import { sinceWork } from './model/gates.ts';
import { tallied } from './model/group.ts';
import { hasClaim, withNeighbour } from './model/in-place.ts';
import { traitsOf } from './model/kinds.ts';
import { hasChecks, watchesOtherThan } from './model/labels.ts';
import type { Notice } from './model/notice.ts';
import { mayHaveMovedTree } from './model/plan.ts';
import { branchOf } from './model/spec.ts';
import { attemptOf, isUnderWay, statusOf, type Task } from './model/task.ts';
import { addUsage, NO_USAGE, ORCHESTRATOR } from './usage.ts';

/** A private copy of a board, so that applying events cannot touch committed state. */
export interface WorkingBoard extends Board {
  head: Head;
  readonly plans: Map<string, Plan>;
  readonly tasks: Map<string, Task>;
  inbox: readonly Notice[];
}

export const workingCopy = (board: Board): WorkingBoard => ({
  ...board,
  plans: new Map(board.plans),
  tasks: new Map(board.tasks),
});

function update(board: WorkingBoard, id: TaskId, change: (task: Task) => Task): Task {
  const task = board.tasks.get(keyOf(id));
  if (!task) throw new Error(`An event names task ${id}, which ${board.parentId} does not hold.`);
  const changed = change(task);
  board.tasks.set(keyOf(id), changed);
  return changed;
}

function setHead(board: WorkingBoard, change: Partial<Head>): void {
  board.head = { ...board.head, ...change };
}

function setPlan(board: WorkingBoard, id: string, change: Partial<Plan>): void {
  const plan = board.plans.get(id);
  if (plan) board.plans.set(plan.id, { ...plan, ...change });
}

function evolveInbox(notices: readonly Notice[], event: InboxEvent): readonly Notice[] {
  switch (event.type) {
    case 'notice_posted':
      return [...notices, event.notice];
    case 'notice_shortened':
      return notices.map((notice) =>
        notice.id === event.noticeId
          ? { ...notice, text: notice.line ?? notice.text, plan: event.plan }
          : notice,
      );
    case 'notices_offered':
      return notices.map((notice) =>
        event.noticeIds.includes(notice.id) ? { ...notice, offeredAs: event.messageId } : notice,
      );
    case 'notices_delivered':
    case 'notices_withdrawn':
      return notices.filter((notice) => !event.noticeIds.includes(notice.id));
  }
}

function addRow(rows: readonly UsageRow[], added: UsageRow): readonly UsageRow[] {
  const index = rows.findIndex((row) => row.role === added.role && row.model === added.model);
  const row = rows[index];
  return row
    ? rows.with(index, { ...row, usage: addUsage(row.usage, added.usage) })
    : [...rows, added];
}

function meetNeighbours(board: WorkingBoard, writer: Task): void {
  const meet = (task: Task, other: Task): Task =>
    update(board, task.id, (own) =>
      withAttempt(own, (attempt) => ({ ...attempt, change: withNeighbour(attempt.change, other) })),
    );
  for (const other of openTasks(board)) {
    if (!hasClaim(other) || other.id === writer.id) continue;
    meet(writer, other);
    meet(other, writer);
  }
}

function countOutcome(board: WorkingBoard, { outcome, cause }: Finish): void {
  // An interruption or a closed session does not count towards pausing the queue.
  const wentWrong = cause && cause !== 'interrupted' && cause !== 'disposed';
  if (wentWrong) setHead(board, { failuresInARow: board.head.failuresInARow + 1 });
  if (outcome === 'done') setHead(board, { failuresInARow: 0 });
}

function setFailed(board: WorkingBoard, task: Task, hasFailed: boolean): void {
  const plan = board.plans.get(task.plan);
  if (!plan || plan.outcome || plan.failed.includes(task.id) === hasFailed) return;
  const others = plan.failed.filter((id) => id !== task.id);
  board.plans.set(plan.id, { ...plan, failed: hasFailed ? [...others, task.id] : others });
}

function setToCheck(board: WorkingBoard, plan: string, isToCheck: boolean): void {
  const { plansToCheck = [] } = board.head;
  if (plansToCheck.includes(plan) === isToCheck) return;
  const ids = isToCheck ? [...plansToCheck, plan] : plansToCheck.filter((id) => id !== plan);
  setHead(board, { plansToCheck: ids.length > 0 ? ids : undefined });
}

/** Once a writer may have changed the tree, an earlier final check no longer counts. */
function countWriter(board: WorkingBoard, task: Task, finish: Finish): void {
  const plan = board.plans.get(task.plan);
  if (!plan || plan.outcome || task.fanOut) return;
  const hasResult =
    plan.hasResult || (plan.check !== undefined && statusOf(task) === 'done') || undefined;
  if (!mayHaveMovedTree(task, finish)) {
    if (hasResult !== plan.hasResult) board.plans.set(plan.id, { ...plan, hasResult });
    if (hasResult && !plan.finalCheck) setToCheck(board, plan.id, true);
    return;
  }
  const others = (plan.checked ?? []).filter((id) => id !== task.id);
  const isChecked = statusOf(task) === 'done' && hasChecks(task);
  const checked = isChecked ? [...others, task.id] : others;
  const isMidway = plan.isMidway || (isChecked && task.gates.finalChecks && true) || undefined;
  const isShared = sinceWork(attemptOf(task), 'check')?.evidence.shared !== undefined;
  const owesCheck = isMidway || isShared || watchesOtherThan(board.head, task.id) || undefined;
  const moved = { lastWriter: task.id, movedAt: board.head.revision, isMidway, owesCheck };
  const branch = branchOf(task);
  const { branches = [] } = plan;
  const target = !branch
    ? { hasMovedFiles: true }
    : !branches.includes(branch) && { branches: [...branches, branch] };
  const unchecked = { finalCheck: undefined, finalFailure: undefined };
  board.plans.set(plan.id, { ...plan, checked, hasResult, ...moved, ...target, ...unchecked });
  setToCheck(board, plan.id, checked.length > 0 || !!hasResult || !!owesCheck);
}

function countInGroup(board: WorkingBoard, before: Task | undefined, member: Task): void {
  const group = member.group && board.tasks.get(keyOf(member.group));
  if (!group?.tally || !before) return;
  const hasStarted = group.tally.hasStarted || isUnderWay(member);
  const isSame = before.outcome === member.outcome && before.isDismissed === member.isDismissed;
  if (isSame && hasStarted === group.tally.hasStarted) return;
  const tally = { ...tallied(tallied(group.tally, before, -1), member, 1), hasStarted };
  update(board, group.id, (own) => ({ ...own, tally }));
}

function setAwaited(board: WorkingBoard, id: TaskId, awaited: boolean): void {
  for (const dependant of dependantsOf(board, id)) {
    const others = dependant.awaiting.filter((other) => other !== id);
    const awaiting = awaited ? [...others, id] : others;
    update(board, dependant.id, (task) => ({ ...task, awaiting }));
  }
}

/** Applies an event to its task, then to whatever else on the board depends on that task. */
function applyToTask(board: WorkingBoard, event: TaskEvent, at: number): void {
  const evolve = (own: Task): Task => evolveTask(own, event, at, board.head.revision);
  const before = board.tasks.get(keyOf(event.id));
  const task = update(board, event.id, evolve);
  countInGroup(board, before, task);
  board.head = afterTaskEvent(board.head, task, event);
  switch (event.type) {
    case 'stage_started':
      if (statusOf(task) === 'running' && hasClaim(task)) meetNeighbours(board, task);
      break;
    case 'help_asked':
      setHead(board, { helpCount: board.head.helpCount + 1 });
      break;
    case 'attempt_opened':
      if (before) setFailed(board, before, false);
      setAwaited(board, task.id, true);
      break;
    case 'task_finished':
      countWriter(board, task, event);
      if (task.owner) break;
      if (!event.restored && !task.fanOut && !traitsOf(task).isOwnEdit && !traitsOf(task).isGiven)
        countOutcome(board, event);
      if (event.outcome === 'done') setAwaited(board, task.id, false);
      if (event.outcome === 'failed') setFailed(board, task, true);
      break;
    case 'usage_recorded': {
      const row = { role: task.agent, model: event.model, usage: addUsage(NO_USAGE, event.usage) };
      setHead(board, { usage: addRow(board.head.usage, row) });
      for (const owner of lineage(board, task).slice(1)) update(board, owner.id, evolve);
      break;
    }
  }
}

/** Changes the working board, and nothing else. */
export function apply(board: WorkingBoard, { at, event }: TimedEvent): void {
  setHead(board, { revision: board.head.revision + 1, updatedAt: at });
  const { head } = board;
  switch (event.type) {
    case 'plan_opened':
      board.plans.set(event.plan.id, event.plan);
      if (event.plan.rechecks) setToCheck(board, event.plan.id, true);
      break;
    case 'tests_found':
      setHead(board, { foundTests: event.found });
      break;
    case 'tree_judged':
    case 'tree_seen':
    case 'breakage_accepted':
      board.head = afterTreeEvent(head, event);
      break;
    case 'plan_ended':
      setPlan(board, event.plan, { outcome: event.outcome, endedAt: at });
      setToCheck(board, event.plan, false);
      break;
    case 'plan_awaited':
      setPlan(board, event.plan, { isAwaited: true });
      break;
    case 'plan_checked': {
      const { finalCheck, failsOwnCheck, failure: finalFailure } = event;
      setPlan(board, event.plan, { finalCheck, failsOwnCheck, finalFailure });
      break;
    }
    case 'task_added': {
      const { spec, plan, awaiting } = event;
      const task = newTask(spec, { createdAt: at, plan, awaiting, place: head.revision });
      board.tasks.set(keyOf(task.id), task);
      if (spec.owner) {
        update(board, spec.owner, (owner) => ({ ...owner, parts: [...owner.parts, spec.id] }));
      } else setHead(board, { taskCount: head.taskCount + 1 });
      break;
    }
    case 'task_imported':
      board.tasks.set(keyOf(event.task.id), event.task);
      break;
    case 'dispatch_counted':
      setHead(board, { dispatches: head.dispatches + 1, workspace: event.workspace });
      break;
    case 'user_returned':
      setHead(board, { dispatches: 0, muted: false, ...(head.halted && { halted: undefined }) });
      break;
    case 'parent_muted':
      setHead(board, { muted: true, ...(event.halts && { halted: true }) });
      break;
    case 'queue_paused':
      setHead(board, { paused: event.cause });
      break;
    case 'queue_resumed':
      setHead(board, { paused: undefined, failuresInARow: 0 });
      break;
    case 'planning_set':
      setHead(board, { planning: event.planning });
      break;
    case 'budget_raised':
      setHead(board, { budget: { ...head.budget, ...event.budget } });
      break;
    case 'budget_awaited':
      setHead(board, { awaitsBudget: event.isAwaited });
      break;
    case 'parent_used': {
      const row = {
        role: ORCHESTRATOR,
        model: event.model,
        usage: addUsage(NO_USAGE, event.usage),
      };
      setHead(board, { usage: addRow(head.usage, row) });
      break;
    }
    case 'needs_announced':
      setHead(board, { announced: event.needs.length > 0 ? event.needs : undefined });
      break;
    case 'calls_remembered':
      setHead(board, { calls: event.calls.length > 0 ? event.calls : undefined });
      break;
    case 'outputs_owed':
      setHead(board, { owed: event.owed.length > 0 ? event.owed : undefined });
      break;
    case 'note_posted':
      setHead(board, { notes: [...head.notes, event.note].slice(-LIMITS.notesKept) });
      break;
    case 'note_delivered':
      setHead(board, {
        notes: head.notes.map((note) =>
          note.id === event.noteId ? { ...note, delivered: true } : note,
        ),
      });
      break;
    case 'note_deleted':
      setHead(board, { notes: head.notes.filter((note) => note.id !== event.noteId) });
      break;
    case 'lesson_learned':
      // Lessons belong to the workspace: the ledger files them in the same transaction.
      setHead(board, { workspace: event.workspace });
      break;
    case 'notice_posted':
    case 'notice_shortened':
    case 'notices_offered':
    case 'notices_delivered':
    case 'notices_withdrawn':
      if (event.to) {
        update(board, event.to, (task) => ({ ...task, inbox: evolveInbox(task.inbox, event) }));
      } else board.inbox = evolveInbox(board.inbox, event);
      break;
    default:
      applyToTask(board, event, at);
  }
}
