/** Boards in SQLite: the journal of events, and the state that they add up to. */

import { sep } from 'node:path';
import { say } from '../contract/messages.ts';
import type { Plan } from '../contract/records.ts';
import type { HistoryPage, HistoryQuery } from '../contract/views.ts';
import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import type { Change } from '../core/draft.ts';
import type { TimedEvent } from '../core/events.ts';
import { requireInvariants } from '../core/invariants.ts';
import type { Task } from '../core/model/task.ts';
import { Refusal } from '../core/refusal.ts';
import type { Warnings } from '../core/warnings.ts';
import { failedAsLost, setAsideFinished } from './damage/lost.ts';
import {
  removeRow,
  setAside,
  setAsideAndRemove,
  settle,
  warnOfAllFlaws,
  warnOfFlaws,
} from './damage/set-aside.ts';
import type { Database } from './database.ts';
import { readHistory } from './history.ts';
import { readJournal } from './journal.ts';
import { loadBoard, type Stored, storedPlan } from './load.ts';
import { readTask, type TaskRow, Unreadable } from './rows.ts';
import { isKnown, saveHead, saveOpenCount, saveRows } from './save.ts';

export type { Stored };

export const otherHost = (parentId: ParentId): Refusal =>
  new Refusal('other_host', say('no.otherHost', { id: parentId }));

export class Ledger {
  readonly db: Database;
  readonly #warnings: Warnings;

  constructor(db: Database, warnings: Warnings) {
    this.db = db;
    this.#warnings = warnings;
    warnOfAllFlaws(db, warnings);
  }

  /** Rises with every change, whichever host made it. */
  seq(): number {
    return this.db.number(`SELECT value FROM counters WHERE name = 'seq'`);
  }

  touch(): void {
    this.db.touch();
  }

  knows(parentId: ParentId): boolean {
    return isKnown(this.db, parentId);
  }

  /** Writes nothing, since the board's owner may be alive, with sound copies of any bad rows in its memory. */
  load(parentId: ParentId): Stored | undefined {
    const stored = loadBoard(this.db, parentId);
    if (stored?.flaws.length)
      warnOfFlaws(
        this.db,
        this.#warnings,
        parentId,
        () => loadBoard(this.db, parentId)?.flaws ?? [],
      );
    return stored;
  }

  /** Sets a board's unreadable rows aside, and stores `change`, in which it goes on without them. */
  commitWithout({ flaws, owner }: Stored, change: Change): void {
    const { parentId } = change.after;
    this.db.transaction(() => {
      for (const flaw of flaws) {
        setAside(this.db, parentId, flaw);
        if (flaw.kind === 'notice') removeRow(this.db, parentId, flaw);
      }
      this.commit(change, owner, owner);
      // The stored count took in the unreadable tasks, which `change.before` lacks.
      saveOpenCount(this.db, change.after);
    });
  }

  /** Finds a task by its key, or by the child of its latest attempt. */
  recall(parentId: ParentId, key: string): Task | undefined {
    const row = this.db.get<TaskRow>(
      `SELECT key, ended, body FROM tasks WHERE parent_id = ?1 AND key = ?2
       UNION ALL SELECT key, ended, body FROM tasks WHERE parent_id = ?1 AND child_key = ?2`,
      ...[parentId, key],
    );
    if (!row) return undefined;
    const task = readTask(row);
    if (!(task instanceof Unreadable)) return task;
    // An open task's row is set aside when a host takes its board, or overwritten by the board's owner.
    if (row.ended === null)
      return failedAsLost({ kind: 'task', key: row.key, problem: task.problem });
    this.#setAsideFinished(parentId, [row.key]);
    return this.recall(parentId, row.key);
  }

  /** An unreadable plan is set aside and returned as undefined, so a task that joins it starts the plan afresh. */
  recallPlan(parentId: ParentId, id: string): Plan | undefined {
    const plan = storedPlan(this.db, parentId, id);
    if (!(plan instanceof Unreadable)) return plan;
    setAsideAndRemove(this.db, { kind: 'plan', key: id, problem: plan.problem }, parentId);
    return undefined;
  }

  /** Stores a change whole or not at all. `from` must still own the parent; `to` then does. */
  commit(change: Change, from: string | undefined, to: string | undefined): void {
    const { db } = this;
    const { parentId } = change.after;
    requireInvariants(change);
    db.transaction(() => {
      if (!saveHead(db, change, from, to)) throw otherHost(parentId);
      saveRows(db, change);
      db.touch();
      for (const { event } of change.events)
        if (event.type === 'failure_dismissed') settle(db, parentId, keyOf(event.id));
    });
  }

  #setAsideFinished(parentId: ParentId, keys: readonly string[]): void {
    setAsideFinished(this.db, parentId, keys);
    warnOfFlaws(this.db, this.#warnings, parentId);
  }

  /** Finished tasks, newest first. */
  history(parentId: ParentId, query: HistoryQuery): HistoryPage {
    const tried = new Set<string>();
    for (;;) {
      const { page, unreadable } = readHistory(this.db, parentId, query);
      const keys = unreadable.filter((key) => !tried.has(key));
      if (keys.length === 0) return page;
      this.#setAsideFinished(parentId, keys);
      for (const key of keys) tried.add(key);
    }
  }

  /** The events since the parent was made, or migrated from format 1. */
  journal(parentId: ParentId): TimedEvent[] {
    return readJournal(this.db, parentId);
  }

  /** Every parent with open work, and the latest few besides. */
  currentParents(latest: number): ParentId[] {
    // For a plain UNION, or without the `+`, SQLite would walk an index of every parent.
    const sql = `SELECT id FROM (SELECT id FROM parents WHERE open > 0 ORDER BY +updated_at LIMIT -1)
                 UNION ALL SELECT id FROM (SELECT id FROM parents ORDER BY updated_at DESC LIMIT ?)`;
    return [...new Set(this.db.all<{ id: ParentId }>(sql, latest).map(({ id }) => id))];
  }

  /** Every parent that is paused or waits for a budget, which it may do with no open task. */
  haltedParents(): ParentId[] {
    const sql = `SELECT id FROM parents
                 WHERE (instr(head, '"paused":') OR instr(head, '"awaitsBudget":'))`;
    return this.db.all<{ id: ParentId }>(sql).map(({ id }) => id);
  }

  parentsIn(workspace: string): ParentId[] {
    const sql = `SELECT id FROM parents WHERE iif(json_valid(head), head ->> 'workspace', NULL) = ?`;
    return this.db.all<{ id: ParentId }>(sql, workspace).map(({ id }) => id);
  }

  /** The sessions in this folder or below it, the latest first. */
  parentsWithin(folder: string): { id: ParentId; owner: string | null }[] {
    const sql = `SELECT id, owner FROM parents
                 WHERE instr(iif(json_valid(head), head ->> 'workspace', NULL) || ?2, ?1 || ?2) = 1 ORDER BY updated_at DESC`;
    return this.db.all(sql, folder, sep);
  }

  owned(): { id: ParentId; owner: string }[] {
    return this.db.all('SELECT id, owner FROM parents WHERE owner IS NOT NULL');
  }
}
