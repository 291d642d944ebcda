/** Rewrites one parent's format-1 rows in place. Heads, lessons and reports kept their shapes. */

import type { Plan } from '../../contract/records.ts';
import { keyOf, type ParentId } from '../../contract/vocabulary.ts';
import { isOpen, type Task } from '../../core/model/task.ts';
import { setAsideFinished } from '../damage/lost.ts';
import type { Database } from '../database.ts';
import { readable, type TaskRow } from '../rows.ts';
import { saveNotice, savePlan, saveTask } from '../save.ts';
import { byTask, oldEventsOf } from './journal.ts';
import { noticeFrom } from './records.ts';
import { readOldNotice, readOldTask } from './shapes.ts';
import { taskFrom } from './task.ts';
import { markUnpricedTotals } from './usage.ts';

/** Format 1 had no record of a plan, only a `batch` name that its tasks shared. */
function planOf(id: string, tasks: readonly Task[]): Plan {
  const joinedAt = ({ attempts, createdAt }: Task): number =>
    attempts.at(-2)?.stages.at(-1)?.endedAt ?? createdAt;
  const startedAt = tasks.reduce((first, task) => Math.min(first, joinedAt(task)), Infinity);
  const failed = tasks
    .filter(({ owner, outcome }) => !owner && outcome?.status === 'failed')
    .map((task) => task.id);
  if (tasks.some(isOpen)) return { id, startedAt, failed };
  const endedAt = tasks.reduce((last, { outcome }) => Math.max(last, outcome?.at ?? 0), startedAt);
  return { id, startedAt, failed, outcome: failed.length > 0 ? 'failed' : 'done', endedAt };
}

/** A row that cannot be converted stays as it is, and is set aside like any unreadable row. */
export function upgradeFromFormat1(db: Database, parentId: ParentId): void {
  const journals = byTask(oldEventsOf(db, parentId));
  const tasks: Task[] = [];
  const unreadable: string[] = [];
  const rows = db.all<TaskRow>('SELECT key, ended, body FROM tasks WHERE parent_id = ?', parentId);
  for (const { key, ended, body } of rows) {
    const old = readable(readOldTask(body));
    const task = old && keyOf(old.id) === key ? taskFrom(old, journals.get(key) ?? []) : undefined;
    if (task && isOpen(task) === (ended === null)) tasks.push(task);
    else unreadable.push(key);
  }
  for (const task of tasks) saveTask(db, parentId, task);
  for (const [id, own] of Map.groupBy(tasks, ({ plan }) => plan))
    savePlan(db, parentId, planOf(id, own));

  const sql = 'SELECT id, body FROM notices WHERE parent_id = ?';
  for (const { id, body } of db.all<{ id: string; body: string }>(sql, parentId)) {
    const old = readable(readOldNotice(body));
    if (old?.id === id) saveNotice(db, parentId, noticeFrom(old));
  }
  markUnpricedTotals(db, parentId);
  setAsideFinished(db, parentId, unreadable);
}
