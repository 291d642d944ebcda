/**
 * Mends the rows of finished tasks and plans. No host keeps these in memory, so whichever host
 * meets the damage may mend it, even in a session that another host owns.
 */

import type { ParentId } from '../../contract/vocabulary.ts';
import { evolveTask } from '../../core/evolve-task.ts';
import type { Notice } from '../../core/model/notice.ts';
import { STOPPED } from '../../core/model/stage.ts';
import type { Task } from '../../core/model/task.ts';
import type { Database } from '../database.ts';
import { readable, readNotice, readPreview, readTask, type TaskRow, Unreadable } from '../rows.ts';
import { saveNotice, saveTask } from '../save.ts';
import { type Salvage, salvage } from './salvage.ts';
import { type Flaw, setAside } from './set-aside.ts';
import { standInTask } from './stand-ins.ts';
import { setAsideNotice, setAsideReason } from './texts.ts';

const NOTICE_PREFIX = 'aside-';

/** Leaves the parent's revision alone, or the next commit of the host that runs it would fail. */
export function setAsideAndTell(db: Database, parentId: ParentId, flaw: Flaw): void {
  const id = NOTICE_PREFIX + setAside(db, parentId, flaw);
  saveNotice(db, parentId, { id, at: Date.now(), text: setAsideNotice(flaw), wake: 'never' });
  db.touch();
}

/** The notices from `setAsideAndTell` that still wait. */
export const noticesOfDamage = (db: Database, parentId: ParentId): Notice[] =>
  db
    .all<{ body: string }>(
      `SELECT body FROM notices WHERE parent_id = ? AND id GLOB '${NOTICE_PREFIX}*'`,
      parentId,
    )
    .flatMap(({ body }) => readable(readNotice(body)) ?? []);

export function failedStandIn(db: Database, parentId: ParentId, flaw: Flaw, known?: Salvage): Task {
  const now = Date.now();
  const open = standInTask(db, parentId, flaw.key, now, known);
  const { id } = open;
  const stopped = evolveTask(open, { type: 'stage_ended', id, outcome: STOPPED }, now, 0);
  const finish = { outcome: 'failed', cause: 'unknown', reason: setAsideReason(flaw) } as const;
  return evolveTask(stopped, { type: 'task_finished', id, ...finish }, now, 0);
}

/** Each row is read again within the transaction, since another host may have been quicker. */
export function mendFinishedTasks(db: Database, parentId: ParentId, keys: readonly string[]): void {
  let known: ReadonlyMap<string, Salvage> | undefined;
  db.transaction(() => {
    for (const key of keys) {
      const row = db.get<TaskRow & { preview: string | null }>(
        'SELECT * FROM tasks WHERE parent_id = ? AND key = ? AND ended IS NOT NULL',
        ...[parentId, key],
      );
      if (!row) continue;
      const [task, preview] = [readTask(row), readPreview(row.preview)];
      if (task instanceof Unreadable) {
        const flaw = { kind: 'task', key, problem: task.problem } as const;
        known ??= salvage(db, parentId);
        setAsideAndTell(db, parentId, flaw);
        saveTask(db, parentId, failedStandIn(db, parentId, flaw, known.get(key)));
      } else if (preview instanceof Unreadable) {
        setAside(db, parentId, { kind: 'preview', key, problem: preview.problem });
        saveTask(db, parentId, task);
      }
    }
  });
}
