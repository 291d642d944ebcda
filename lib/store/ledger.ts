/** Boards in SQLite: the journal of events, and the state that they add up to. */

import { keyOf, type Outcome, type ParentId } from '../contract/vocabulary.ts';
import type { Board, Head } from '../core/board.ts';
import type { Change } from '../core/draft.ts';
import type { Stamped } from '../core/events.ts';
import { Refusal } from '../core/refusal.ts';
import { isOpen, type Task } from '../core/task.ts';
import { previewOf, type TaskPreview } from '../core/views.ts';
import type { Database } from './database.ts';
import { fileLesson } from './lessons.ts';

export interface Stored {
  readonly board: Board;
  /** The host that runs this parent's tasks. */
  readonly owner?: string;
}

export interface HistoryQuery {
  readonly limit: number;
  /** The `next` of the page before. */
  readonly before?: number;
  readonly outcome?: Outcome;
  /** Matches the id, role, cause, or the start of the brief or result. */
  readonly text?: string;
}

export interface HistoryPage {
  readonly tasks: readonly TaskPreview[];
  readonly next?: number;
}

type Body = { body: string };

export const otherHost = (parentId: ParentId): Refusal =>
  new Refusal(
    'other_host',
    `Another dsh process is running the tasks of session ${parentId}. Use that one, or close it.`,
  );

export class Ledger {
  readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  /** Rises with every change, whichever host made it. */
  seq(): number {
    return (
      this.db.get<{ value: number }>(`SELECT value FROM counters WHERE name = 'seq'`)?.value ?? 0
    );
  }

  touch(): void {
    this.db.touch();
  }

  knows(parentId: ParentId): boolean {
    const sql = `SELECT 1 FROM parents WHERE id = ?1 UNION ALL SELECT 1 FROM archives WHERE parent_id = ?1`;
    return this.db.get(sql, parentId) !== undefined;
  }

  load(parentId: ParentId): Stored | undefined {
    const row = this.db.get<{ head: string; owner: string | null }>(
      'SELECT head, owner FROM parents WHERE id = ?',
      parentId,
    );
    if (!row) return undefined;
    const head: Head = JSON.parse(row.head);
    const bodies = (sql: string): string[] =>
      this.db.all<Body>(sql, parentId).map(({ body }) => body);
    const tasks = bodies(
      'SELECT body FROM tasks WHERE parent_id = ? AND ended IS NULL ORDER BY rowid',
    ).map((body): Task => JSON.parse(body));
    const notices = bodies('SELECT body FROM notices WHERE parent_id = ? ORDER BY rowid').map(
      (body) => JSON.parse(body),
    );
    return {
      board: {
        parentId,
        head,
        tasks: new Map(tasks.map((task) => [keyOf(task.id), task])),
        notices,
      },
      owner: row.owner ?? undefined,
    };
  }

  recall(parentId: ParentId, key: string): Task | undefined {
    const row =
      this.db.get<Body>('SELECT body FROM tasks WHERE parent_id = ? AND key = ?', parentId, key) ??
      this.db.get<Body>(
        'SELECT body FROM tasks WHERE parent_id = ? AND child_key = ?',
        parentId,
        key,
      );
    return row && JSON.parse(row.body);
  }

  /** Stores a change whole or not at all. `from` must still own the parent; `to` then does. */
  commit(change: Change, from: string | undefined, to: string | undefined): void {
    const { before, after, events } = change;
    const { parentId } = after;
    this.db.transaction(() => {
      if (!this.#saveHead(change, from, to)) throw otherHost(parentId);
      const endings = new Map<string, number>();
      for (const [index, { at, event }] of events.entries()) {
        const revision = before.head.revision + index + 1;
        this.db.run(
          'INSERT INTO events VALUES (?, ?, ?, ?)',
          parentId,
          revision,
          at,
          JSON.stringify(event),
        );
        if (event.type === 'task_finished') endings.set(event.id, revision);
        if (event.type === 'task_imported') endings.set(event.task.id, revision);
        if (event.type === 'lesson_learned') fileLesson(this.db, event.workspace, event.lesson, at);
      }
      for (const task of change.touched) this.#saveTask(parentId, task, endings.get(task.id));
      this.#saveNotices(before, after);
      this.touch();
    });
  }

  /** False if another host has changed, taken or archived the parent since `before` was read. */
  #saveHead({ before, after }: Change, from: string | undefined, to: string | undefined): boolean {
    const { parentId, head, tasks } = after;
    const row = [
      parentId,
      head.revision,
      head.updatedAt,
      tasks.size,
      to ?? null,
      JSON.stringify(head),
    ];
    if (before.head.revision === 0) {
      if (this.knows(parentId)) return false;
      return this.db.run('INSERT INTO parents VALUES (?, ?, ?, ?, ?, ?)', ...row) > 0;
    }
    // Coming back from the archive counts as activity, though it is no event.
    const sql = `UPDATE parents
      SET revision = ?2, updated_at = max(updated_at, ?3), open = ?4, owner = ?5, head = ?6
      WHERE id = ?1 AND revision = ?7 AND owner IS ?8`;
    return this.db.run(sql, ...row, before.head.revision, from ?? null) > 0;
  }

  /** `ended` is the revision at which a task finished, which orders its parent's history. */
  #saveTask(parentId: ParentId, task: Task, ended: number | undefined): void {
    this.db.run(
      `INSERT INTO tasks VALUES (?1, ?2, ?3, ?4, ?5, ?6)
       ON CONFLICT DO UPDATE SET child_key = ?3, preview = ?5, body = ?6,
         ended = iif(?5 IS NULL, NULL, coalesce(?4, ended))`,
      ...[parentId, keyOf(task.id), task.childId ? keyOf(task.childId) : null, ended ?? null],
      ...[isOpen(task) ? null : JSON.stringify(previewOf(task)), JSON.stringify(task)],
    );
  }

  #saveNotices(before: Board, after: Board): void {
    if (before.notices === after.notices) return;
    const gone = new Map(before.notices.map((notice) => [notice.id, notice]));
    for (const notice of after.notices) {
      if (gone.get(notice.id) !== notice) {
        this.db.run(
          'INSERT INTO notices VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET body = ?3',
          ...[after.parentId, notice.id, JSON.stringify(notice)],
        );
      }
      gone.delete(notice.id);
    }
    for (const id of gone.keys()) {
      this.db.run('DELETE FROM notices WHERE parent_id = ? AND id = ?', after.parentId, id);
    }
  }

  /** Finished tasks, newest first. */
  history(parentId: ParentId, { limit, before, outcome, text }: HistoryQuery): HistoryPage {
    const rows = this.db.all<{ ended: number; preview: string }>(
      `SELECT ended, preview FROM tasks
       WHERE parent_id = ?1 AND ended < ?2
         AND (?3 IS NULL OR preview ->> 'status' = ?3)
         AND (?4 IS NULL OR instr(lower(concat_ws(' ', preview ->> 'id', preview ->> 'agent',
           preview ->> 'cause', preview ->> 'prompt', preview ->> 'result')), lower(?4)))
       ORDER BY ended DESC LIMIT ?5`,
      ...[parentId, before ?? Number.MAX_SAFE_INTEGER, outcome ?? null, text || null, limit + 1],
    );
    const shown = rows.slice(0, limit);
    return {
      tasks: shown.map((row) => JSON.parse(row.preview)),
      next: rows.length > limit ? shown.at(-1)?.ended : undefined,
    };
  }

  journal(parentId: ParentId): Stamped[] {
    return this.db
      .all<Body & { at: number }>(
        'SELECT at, body FROM events WHERE parent_id = ? ORDER BY revision',
        parentId,
      )
      .map(({ at, body }) => ({ at, event: JSON.parse(body) }));
  }

  /** Every parent with open work, and the latest few besides. */
  currentParents(latest: number): ParentId[] {
    // For a plain UNION, SQLite would walk every parent in the order of its id.
    const sql = `SELECT id FROM parents WHERE open > 0
                 UNION ALL SELECT id FROM (SELECT id FROM parents ORDER BY updated_at DESC LIMIT ?)`;
    return [...new Set(this.db.all<{ id: ParentId }>(sql, latest).map(({ id }) => id))];
  }

  owned(): { id: ParentId; owner: string }[] {
    return this.db.all('SELECT id, owner FROM parents WHERE owner IS NOT NULL');
  }
}
