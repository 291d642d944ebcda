/** Reads one parent's open work. It writes nothing, and names the rows that it had to leave out. */

import type { Plan } from '../contract/records.ts';
import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import type { Board } from '../core/model/board.ts';
import type { Notice } from '../core/model/notice.ts';
import type { Task } from '../core/model/task.ts';
import { newHead } from './damage/lost.ts';
import type { Flaw } from './damage/set-aside.ts';
import type { Database } from './database.ts';
import {
  agreeing,
  readHead,
  readNotice,
  readPlan,
  readTask,
  type TaskRow,
  Unreadable,
} from './rows.ts';

export interface Stored {
  readonly board: Board;
  /** The host that runs this parent's tasks. */
  readonly owner?: string;
  /** The rows that could not be read, and that `board` lacks. */
  readonly flaws: readonly Flaw[];
}

interface ParentRow {
  readonly revision: number;
  readonly updatedAt: number;
  readonly owner: string | null;
  readonly head: string;
  readonly hasTasks: number;
  readonly hasNotices: number;
}

export function storedPlan(
  db: Database,
  parentId: ParentId,
  id: string,
): Plan | Unreadable | undefined {
  const sql = 'SELECT body FROM plans WHERE parent_id = ? AND id = ?';
  const row = db.get<{ body: string }>(sql, parentId, id);
  return row && agreeing(readPlan(row.body), (plan) => plan.id === id);
}

function openTasksOf(db: Database, parentId: ParentId, flaws: Flaw[]): Map<string, Task> {
  const rows = db.all<TaskRow>(
    'SELECT key, ended, body FROM tasks WHERE parent_id = ? AND ended IS NULL ORDER BY rowid',
    parentId,
  );
  const keys = new Set(rows.map(({ key }) => key));
  const tasks = new Map<string, Task>();
  for (const row of rows) {
    const { key } = row;
    const task = readTask(row);
    if (task instanceof Unreadable) flaws.push({ kind: 'task', key, problem: task.problem });
    else if (task.owner && !keys.has(keyOf(task.owner)))
      flaws.push({ kind: 'task', key, problem: 'it is a part of a task that is not open' });
    else tasks.set(key, task);
  }
  return tasks;
}

/** A plan is open while one of its tasks is, and through its final check. */
function plansOf(
  db: Database,
  { parentId, head, tasks }: Pick<Board, 'parentId' | 'head' | 'tasks'>,
  flaws: Flaw[],
): Board['plans'] {
  const plans: Plan[] = [];
  // The head goes on naming a plan whose damaged row was set aside.
  const toCheck = (head.plansToCheck ?? []).filter((id) => storedPlan(db, parentId, id));
  for (const key of new Set([...tasks.values().map(({ plan }) => plan), ...toCheck])) {
    const plan = agreeing(
      storedPlan(db, parentId, key) ?? new Unreadable('it is missing'),
      ({ outcome }) => !outcome,
    );
    if (plan instanceof Unreadable) flaws.push({ kind: 'plan', key, problem: plan.problem });
    else plans.push(plan);
  }
  return new Map(plans.sort((a, b) => a.startedAt - b.startedAt).map((plan) => [plan.id, plan]));
}

function inboxOf(db: Database, parentId: ParentId, flaws: Flaw[]): Notice[] {
  const sql = 'SELECT id AS key, body FROM notices WHERE parent_id = ? ORDER BY rowid';
  return db.all<{ key: string; body: string }>(sql, parentId).flatMap(({ key, body }) => {
    const notice = agreeing(readNotice(body), ({ id }) => id === key);
    if (!(notice instanceof Unreadable)) return notice;
    flaws.push({ kind: 'notice', key, problem: notice.problem });
    return [];
  });
}

function read(db: Database, parentId: ParentId): Stored | undefined {
  // Most parents are idle, and for them this is the only query.
  const row = db.get<ParentRow>(
    `SELECT revision, updated_at AS updatedAt, owner, head,
       EXISTS (SELECT 1 FROM tasks WHERE parent_id = ?1 AND ended IS NULL) AS hasTasks,
       EXISTS (SELECT 1 FROM notices WHERE parent_id = ?1) AS hasNotices
     FROM parents WHERE id = ?1`,
    parentId,
  );
  if (!row) return undefined;
  const { revision, updatedAt } = row;
  const flaws: Flaw[] = [];
  let head = agreeing(readHead(row.head), (stored) => stored.revision === revision);
  if (head instanceof Unreadable) {
    flaws.push({ kind: 'head', key: parentId, problem: head.problem });
    head = newHead(db, parentId, { revision, updatedAt });
  }
  const tasks = row.hasTasks ? openTasksOf(db, parentId, flaws) : new Map<string, Task>();
  const plans = plansOf(db, { parentId, head, tasks }, flaws);
  const inbox = row.hasNotices ? inboxOf(db, parentId, flaws) : [];
  return { board: { parentId, head, plans, tasks, inbox }, owner: row.owner ?? undefined, flaws };
}

export function loadBoard(db: Database, parentId: ParentId): Stored | undefined {
  const loaded = read(db, parentId);
  // A commit by another host between two of the queries can make sound rows look inconsistent.
  return loaded?.flaws.length ? db.consistently(() => read(db, parentId)) : loaded;
}
