/** The ledger and its boards in a real directory, without a host. Two of these are two hosts. */

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULTS } from '../../lib/config/schema.ts';
import { dispatch } from '../../lib/core/commands/dispatch.ts';
import { endRun, startRun } from '../../lib/core/commands/runs.ts';
import { Boards } from '../../lib/engine/boards.ts';
import { Database } from '../../lib/store/database.ts';
import { Ledger } from '../../lib/store/ledger.ts';
import { Presence } from '../../lib/store/presence.ts';
import { scratch } from '../../testkit/install.ts';

export const ORIGIN = { batch: 'batch', workspace: '/project' };

export function openBoards(directory = scratch('ledger'), now = Date.now) {
  const warnings: string[] = [];
  const warn = (message) => void warnings.push(message);
  const db = new Database(join(directory, 'ledger.db'), warn);
  const ledger = new Ledger(db);
  const presence = new Presence(join(directory, 'hosts'));
  const boards = new Boards({ ledger, presence, rules: () => DEFAULTS, now, warn });
  /** Releases no board, as when a host is killed. */
  const close = () => {
    boards.close();
    db.close();
    presence.close();
  };
  return { directory, db, ledger, presence, boards, warnings, warn, close };
}

export const add =
  (id: string, more = {}) =>
  (draft) =>
    dispatch(draft, ORIGIN, {
      ...{ id, agent: 'hermes', access: 'write', prompt: `Do ${id}`, priority: 'normal' },
      ...{ purpose: { kind: 'work' }, after: [], review: 'none', ...more },
    });

export const begin = (id) => (draft) => {
  startRun(draft, id);
  draft.emit({ type: 'child_bound', id, childId: `child-of-${id}` });
};

export const finish = (id) => (draft) =>
  endRun(draft, { id, run: draft.task(id).runs.length }, { kind: 'completed', text: `Did ${id}` });

export const complete = (id, more?) => (draft) => {
  for (const command of [add(id, more), begin(id), finish(id)]) command(draft);
};

/** All that the ledger holds of one parent. */
export function everythingOf(ledger: Ledger, parentId) {
  const { board } = ledger.load(parentId);
  const { tasks: history } = ledger.history(parentId, { limit: 1e6 });
  const finished = history.map(({ id }) => ledger.recall(parentId, id.toLowerCase()));
  return {
    ...board,
    tasks: [...board.tasks],
    history,
    finished,
    journal: ledger.journal(parentId),
  };
}

export const openToOthers = (directory: string) =>
  ['.', ...readdirSync(directory, { recursive: true, encoding: 'utf8' })].filter(
    (path) => (statSync(join(directory, path), { throwIfNoEntry: false })?.mode ?? 0) & 0o077,
  );
