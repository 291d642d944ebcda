/** Writes what a command changed. Call all of these within a transaction. */

import type { Plan } from '../contract/records.ts';
import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import type { Change } from '../core/draft.ts';
import type { Board } from '../core/model/board.ts';
import type { Notice } from '../core/model/notice.ts';
import { attemptOf, isOpen, type Task } from '../core/model/task.ts';
import { previewOf } from '../core/views.ts';
import type { Database } from './database.ts';
import { appendToJournal } from './journal.ts';
import { fileLesson } from './lessons.ts';

/** Commands come in bursts. For retention and for listing the latest parents, seconds are enough. */
const secondOf = (time: number): number => Math.floor(time / 1000);

const IF_UNCHANGED = 'WHERE id = ?3 AND revision = ?4 AND owner IS ?5';
const SAVE_HEAD = `UPDATE parents SET revision = ?1, head = ?2 ${IF_UNCHANGED}`;
const SAVE_HEAD_AND_COUNT = `UPDATE parents SET revision = ?1, head = ?2, open = ?6 ${IF_UNCHANGED}`;

export function isKnown(db: Database, parentId: ParentId): boolean {
  const sql = `SELECT 1 FROM parents WHERE id = ?1 UNION ALL SELECT 1 FROM archives WHERE parent_id = ?1`;
  return db.get(sql, parentId) !== undefined;
}

export function saveOpenCount(db: Database, { parentId, tasks }: Board): void {
  db.run('UPDATE parents SET open = ? WHERE id = ?', tasks.size, parentId);
}

/** False if another host has changed, taken or archived the parent since `before` was read. */
export function saveHead(
  db: Database,
  { before, after }: Change,
  from: string | undefined,
  to: string | undefined,
): boolean {
  const { parentId, head, tasks } = after;
  const { revision, updatedAt } = head;
  const json = JSON.stringify(head);
  if (before.head.revision === 0) {
    if (isKnown(db, parentId)) return false;
    const row = [parentId, revision, updatedAt, tasks.size, to ?? null, json];
    return db.run('INSERT INTO parents VALUES (?, ?, ?, ?, ?, ?)', ...row) > 0;
  }
  // Setting a column rewrites its index even to the same value, so each is set only as it changes.
  const values = [revision, json, parentId, before.head.revision, from ?? null];
  const saved =
    before.tasks.size === tasks.size
      ? db.run(SAVE_HEAD, ...values)
      : db.run(SAVE_HEAD_AND_COUNT, ...values, tasks.size);
  if (saved === 0) return false;
  if (from !== to) db.run('UPDATE parents SET owner = ? WHERE id = ?', to ?? null, parentId);
  if (secondOf(updatedAt) !== secondOf(before.head.updatedAt)) {
    // Coming back from the archive counts as activity too, and may be the later of the two.
    db.run('UPDATE parents SET updated_at = max(updated_at, ?) WHERE id = ?', updatedAt, parentId);
  }
  return true;
}

export function savePlan(db: Database, parentId: ParentId, plan: Plan): void {
  db.run(
    'INSERT INTO plans VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET body = ?3',
    ...[parentId, plan.id, JSON.stringify(plan)],
  );
}

const fanOutTexts = new WeakMap<object, string>();

/** A group is saved whenever one of its tasks ends, and its items are nearly all of it. */
function bodyOf({ fanOut, ...rest }: Task): string {
  const body = JSON.stringify(rest);
  if (!fanOut) return body;
  const text = fanOutTexts.get(fanOut) ?? JSON.stringify(fanOut);
  fanOutTexts.set(fanOut, text);
  return `{"fanOut":${text},${body.slice(1)}`;
}

/** `ended` is the revision at which the task finished, if it has just done so. */
export function saveTask(db: Database, parentId: ParentId, task: Task, ended?: number): void {
  const { childId } = attemptOf(task);
  db.run(
    `INSERT INTO tasks VALUES (?1, ?2, ?3, ?4, ?5, ?6)
     ON CONFLICT DO UPDATE SET child_key = ?3, preview = ?5, body = ?6,
       ended = iif(?5 IS NULL, NULL, coalesce(?4, ended))`,
    ...[parentId, keyOf(task.id), childId ? keyOf(childId) : null, ended ?? null],
    ...[isOpen(task) ? null : JSON.stringify(previewOf(task)), bodyOf(task)],
  );
}

/** Most commands change only the body of an open task, which leaves the table's indexes alone. */
function savedInPlace(db: Database, { parentId, tasks }: Board, task: Task): boolean {
  const key = keyOf(task.id);
  const old = tasks.get(key);
  if (!old || !isOpen(task) || attemptOf(old).childId !== attemptOf(task).childId) return false;
  const sql = 'UPDATE tasks SET body = ? WHERE parent_id = ? AND key = ?';
  return db.run(sql, bodyOf(task), parentId, key) > 0;
}

export function saveNotice(db: Database, parentId: ParentId, notice: Notice): void {
  db.run(
    'INSERT INTO notices VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET body = ?3',
    ...[parentId, notice.id, JSON.stringify(notice)],
  );
}

function saveInbox(db: Database, { before, after: { parentId, inbox }, events }: Change): void {
  if (before.inbox === inbox) return;
  const gone = new Map<string, Notice | undefined>(
    before.inbox.map((notice) => [notice.id, notice]),
  );
  // A notice of damage has a row before it is posted, and the same command may deliver it.
  for (const { event } of events)
    if (event.type === 'notice_posted' && !event.to) gone.set(event.notice.id, undefined);
  for (const notice of inbox) {
    if (gone.get(notice.id) !== notice) saveNotice(db, parentId, notice);
    gone.delete(notice.id);
  }
  for (const id of gone.keys())
    db.run('DELETE FROM notices WHERE parent_id = ? AND id = ?', parentId, id);
}

/** All of a change but its head. */
export function saveRows(db: Database, change: Change): void {
  const { before, after, events, plans, tasks } = change;
  appendToJournal(db, change);
  const { parentId } = after;
  const endings = new Map<string, number>();
  for (const [index, { at, event }] of events.entries()) {
    const revision = before.head.revision + index + 1;
    if (event.type === 'task_finished') endings.set(event.id, revision);
    if (event.type === 'task_imported') endings.set(event.task.id, revision);
    if (event.type === 'lesson_learned') fileLesson(db, event.workspace, event.lesson, at);
  }
  for (const plan of plans) savePlan(db, parentId, plan);
  for (const task of tasks) {
    if (!savedInPlace(db, before, task)) saveTask(db, parentId, task, endings.get(task.id));
  }
  saveInbox(db, change);
}
