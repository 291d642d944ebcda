/** Boards in SQLite: the journal of events, and the state that they add up to. */

import type { Plan } from '../contract/records.ts';
import type { HistoryPage, HistoryQuery } from '../contract/views.ts';
import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import type { Change, Draft } from '../core/draft.ts';
import type { Stamped } from '../core/events.ts';
import { requireInvariants } from '../core/invariants.ts';
import type { Task } from '../core/model/task.ts';
import { Refusal } from '../core/refusal.ts';
import type { Warnings } from '../core/warnings.ts';
import { mendBoard } from './damage/board.ts';
import {
  failedStandIn,
  mendFinishedTasks,
  noticesOfDamage,
  setAsideAndTell,
} from './damage/finished.ts';
import type { Flaw } from './damage/set-aside.ts';
import { removeRow, setAside, settle, warnOfAllFlaws, warnOfFlaws } from './damage/set-aside.ts';
import type { Database } from './database.ts';
import { readHistory } from './history.ts';
import { readJournal } from './journal.ts';
import { type Loaded, loadBoard, type Stored, storedPlan } from './load.ts';
import { readable, readTask, type TaskRow, Unreadable } from './rows.ts';
import { isKnown, saveHead, saveOpenCount, saveRows } from './save.ts';

export type { Stored };

export const otherHost = (parentId: ParentId): Refusal =>
  new Refusal(
    'other_host',
    `Another dsh process is running the tasks of session ${parentId}. Use that one, or close it.`,
  );

/** How a board goes on without its unreadable rows. */
interface Mend {
  readonly flaws: readonly Flaw[];
  readonly change: Change;
}

export class Ledger {
  readonly db: Database;
  readonly #warnings: Warnings;
  /**
   * A board's owner may be alive, with sound copies of the rows in its memory. So the mend of a
   * board that has an owner is only shown, until a commit on that board proves the right to store it.
   */
  readonly #unstored = new Map<ParentId, Mend>();
  /** The parents in which this host has set a finished task or plan aside. */
  readonly #toTell = new Set<ParentId>();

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

  load(parentId: ParentId): Stored | undefined {
    this.#unstored.delete(parentId);
    const loaded = loadBoard(this.db, parentId);
    if (!loaded) return undefined;
    return {
      board: loaded.flaws.length > 0 ? this.#mend(loaded) : loaded.board,
      owner: loaded.owner,
    };
  }

  #mend({ board, owner, flaws }: Loaded): Stored['board'] {
    const { parentId } = board;
    const change = mendBoard(this.db, board, flaws, {
      recall: (key) => this.recall(parentId, key),
      recallPlan: (id) => readable(storedPlan(this.db, parentId, id)),
    });
    const { after } = change;
    this.#unstored.set(parentId, { flaws, change });
    this.#warn(parentId);
    try {
      const nothingMore = { before: after, after, events: [], plans: [], tasks: [] };
      if (!owner) this.commit(nothingMore, undefined, undefined);
    } catch (error) {
      // A full disk or a quicker host must not fail a read. The next commit brings the mend along.
      if (!(error instanceof Refusal)) throw error;
    }
    return after;
  }

  #warn(parentId: ParentId): void {
    warnOfFlaws(this.db, this.#warnings, parentId, () =>
      this.#unstored.has(parentId) ? (loadBoard(this.db, parentId)?.flaws ?? []) : [],
    );
  }

  #afterSettingAside(parentId: ParentId): void {
    this.#toTell.add(parentId);
    this.#warn(parentId);
  }

  /**
   * Damage to a finished task is met long after its board was loaded. Call this after a command on
   * a board that is kept in memory, or the notice of it waits until the board is next loaded.
   */
  tellOfDamage(draft: Draft): void {
    const { parentId } = draft.board;
    if (!this.#toTell.has(parentId)) return;
    const notices = noticesOfDamage(this.db, parentId);
    if (notices.length === 0) this.#toTell.delete(parentId);
    // A notice that this command has just delivered keeps its row until the commit.
    const { before, events } = draft.change();
    const posted = events.flatMap(({ event }) =>
      event.type === 'notice_posted' ? event.notice : [],
    );
    const known = new Set([...before.inbox, ...posted].map(({ id }) => id));
    for (const notice of notices)
      if (!known.has(notice.id)) draft.emit({ type: 'notice_posted', notice });
  }

  /** Finds a task by its key, or by the child of its latest attempt. */
  recall(parentId: ParentId, key: string): Task | undefined {
    const row = this.db.get<TaskRow>(
      `SELECT key, ended, body FROM tasks WHERE parent_id = ?1 AND key = ?2
       UNION ALL SELECT key, ended, body FROM tasks WHERE parent_id = ?1 AND child_key = ?2`,
      ...[parentId, key],
    );
    if (!row) return undefined;
    const { tasks } = this.#unstored.get(parentId)?.change ?? {};
    const task = tasks?.find(({ id }) => keyOf(id) === row.key) ?? readTask(row);
    if (!(task instanceof Unreadable)) return task;
    // An open task's row is mended when its board is loaded, or overwritten by the board's owner.
    if (row.ended === null)
      return failedStandIn(this.db, parentId, {
        kind: 'task',
        key: row.key,
        problem: task.problem,
      });
    mendFinishedTasks(this.db, parentId, [row.key]);
    this.#afterSettingAside(parentId);
    return this.recall(parentId, row.key);
  }

  /** Only a task that joins an ended plan asks for it, and can do without: the plan starts afresh. */
  recallPlan(parentId: ParentId, id: string): Plan | undefined {
    const { plans } = this.#unstored.get(parentId)?.change ?? {};
    const plan = plans?.find((each) => each.id === id) ?? storedPlan(this.db, parentId, id);
    if (!(plan instanceof Unreadable)) return plan;
    const flaw = { kind: 'plan', key: id, problem: plan.problem } as const;
    this.db.transaction(() => {
      setAsideAndTell(this.db, parentId, flaw);
      removeRow(this.db, parentId, flaw);
    });
    this.#afterSettingAside(parentId);
    return undefined;
  }

  /** Stores a change whole or not at all. `from` must still own the parent; `to` then does. */
  commit(change: Change, from: string | undefined, to: string | undefined): void {
    const { db } = this;
    const { parentId } = change.after;
    const mend = this.#unstored.get(parentId);
    requireInvariants(change);
    const hasSettled = db.transaction(() => {
      if (mend?.change.after === change.before) this.#saveMend(mend, from);
      if (!saveHead(db, change, from, to)) throw otherHost(parentId);
      saveRows(db, change);
      db.touch();
      return change.events
        .map(
          ({ event }) => event.type === 'attempt_opened' && settle(db, parentId, keyOf(event.id)),
        )
        .includes(true);
    });
    this.#unstored.delete(parentId);
    if (hasSettled) this.#warn(parentId);
  }

  #saveMend({ flaws, change }: Mend, owner: string | undefined): void {
    const { parentId } = change.after;
    requireInvariants(change);
    for (const flaw of flaws) {
      setAside(this.db, parentId, flaw);
      if (flaw.kind === 'notice') removeRow(this.db, parentId, flaw);
    }
    if (!saveHead(this.db, change, owner, owner)) throw otherHost(parentId);
    // The stored count took in the unreadable tasks, which `change.before` lacks.
    saveOpenCount(this.db, change.after);
    saveRows(this.db, change);
  }

  /** Finished tasks, newest first. */
  history(parentId: ParentId, query: HistoryQuery): HistoryPage {
    const tried = new Set<string>();
    for (;;) {
      const { page, unreadable } = readHistory(this.db, parentId, query);
      const keys = unreadable.filter((key) => !tried.has(key));
      if (keys.length === 0) return page;
      mendFinishedTasks(this.db, parentId, keys);
      this.#afterSettingAside(parentId);
      for (const key of keys) tried.add(key);
    }
  }

  /** The events since the parent was made, or migrated from format 1. */
  journal(parentId: ParentId): Stamped[] {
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

  owned(): { id: ParentId; owner: string }[] {
    return this.db.all('SELECT id, owner FROM parents WHERE owner IS NOT NULL');
  }
}
