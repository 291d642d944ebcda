/** The ledger and its boards in a real directory, without dsh. Two of these are two hosts. */

import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import type { Origin } from '../../lib/app/call.ts';
import { type Admitted, enqueue } from '../../lib/app/dispatch.ts';
import { DEFAULTS } from '../../lib/config/layers.ts';
import { asChildId, asParentId, asTaskId, keyOf } from '../../lib/contract/vocabulary.ts';
import type { Command } from '../../lib/core/draft.ts';
import { confirm, offer } from '../../lib/core/inbox.ts';
import { NO_GATES } from '../../lib/core/model/spec.ts';
import { refOf } from '../../lib/core/model/task.ts';
import { endRun, startRun } from '../../lib/core/stages/work.ts';
import { Warnings } from '../../lib/core/warnings.ts';
import { Boards } from '../../lib/engine/boards.ts';
import { systemClock } from '../../lib/engine/clock.ts';
import { Ledger } from '../../lib/store/ledger.ts';
import { openDatabase } from '../../lib/store/open.ts';
import { Presence } from '../../lib/store/presence.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';

export const ORIGIN: Origin = { plan: 'plan', workspace: '/project' };

export function openBoards(directory = scratch('ledger'), now = Date.now) {
  /** Every warning that was raised, whether or not it still holds. */
  const printed: string[] = [];
  const print = (message: string): void => void printed.push(message);
  const warnings = new Warnings(print);
  const db = openDatabase(join(directory, 'ledger.db'), warnings);
  const ledger = new Ledger(db, warnings);
  const presence = new Presence(join(directory, 'hosts'));
  const clock = { ...systemClock, now };
  const boards = new Boards({ ledger, presence, rules: () => DEFAULTS, clock, warnings });
  /** Releases no board, as when a host is killed. */
  const close = (): void => {
    boards.close();
    db.close();
    presence.close();
  };
  return { directory, db, ledger, presence, boards, clock, warnings, printed, print, close };
}

/** A scratch copy of a folder in test/fixtures. */
export function copyOfFixture(name: string): string {
  const directory = scratch('sample');
  cpSync(join(ROOT, 'test/fixtures', name), directory, { recursive: true });
  return directory;
}

/** Runs SQL on a ledger's file behind the plugin's back. */
export function tamper(path: string, sql: string, ...values: SQLInputValue[]) {
  const file = new DatabaseSync(path);
  try {
    return file
      .prepare(sql)
      .all(...values)
      .map((row) => ({ ...row }));
  } finally {
    file.close();
  }
}

export const add =
  (id: string, more: Partial<Admitted> = {}): Command<unknown> =>
  (draft) =>
    enqueue(draft, ORIGIN, {
      ...{ id, kind: 'work', agent: 'hermes', access: 'write', prompt: `Do ${id}` },
      ...{ priority: 'normal', after: [], gates: NO_GATES, ...more },
    });

export const begin =
  (id: string): Command =>
  (draft) => {
    startRun(draft, asTaskId(id));
    draft.emit({ type: 'child_bound', id: asTaskId(id), childId: asChildId(`child-of-${id}`) });
  };

/** The task's child reads what waits for it, and reports. */
export const finish =
  (id: string): Command =>
  (draft) => {
    const messageId = `message-${draft.board.head.revision}`;
    offer(draft, asTaskId(id), messageId);
    confirm(draft, asTaskId(id), messageId);
    endRun(draft, refOf(draft.task(id)), { kind: 'completed', text: `Did ${id}` });
  };

export const complete =
  (id: string, more?: Partial<Admitted>): Command =>
  (draft) => {
    for (const command of [add(id, more), begin(id), finish(id)]) command(draft);
  };

/** All that the ledger holds of one parent. */
export function everythingOf(ledger: Ledger, id: string) {
  const parentId = asParentId(id);
  const board = ledger.load(parentId)?.board;
  if (!board) throw new Error(`The ledger does not hold ${id}.`);
  const { tasks: history } = ledger.history(parentId, { limit: 1e6 });
  const finished = history.flatMap((task) => ledger.recall(parentId, keyOf(task.id)) ?? []);
  const all = [...board.tasks.values(), ...finished];
  return {
    ...board,
    tasks: [...board.tasks],
    plans: [...new Set(all.map(({ plan }) => plan))].map((plan) =>
      ledger.recallPlan(parentId, plan),
    ),
    history,
    finished,
    all,
    journal: ledger.journal(parentId),
  };
}

export const openToOthers = (directory: string): string[] =>
  ['.', ...readdirSync(directory, { recursive: true, encoding: 'utf8' })].filter(
    (path) => (statSync(join(directory, path), { throwIfNoEntry: false })?.mode ?? 0) & 0o077,
  );
