/** Rewrites one parent's format-2 rows. Format 3 only adds optional fields, so nearly all stay as they are. */

import type { ParentId } from '../contract/vocabulary.ts';
import { withAttempt } from '../core/evolve-task.ts';
import { isKind, type Stage } from '../core/model/stage.ts';
import { stageOf } from '../core/model/task.ts';
import type { Database } from './database.ts';
import { readable, readTask, type TaskRow } from './rows.ts';
import { saveTask } from './save.ts';

const withoutTree = (stage: Stage): Stage =>
  isKind(stage, 'check') ? { ...stage, evidence: { ...stage.evidence, tree: undefined } } : stage;

/**
 * In format 2 a check ran among the child's own ignored files, which no longer land. A pass that names no
 * tree is run again before its change does.
 */
export function upgradeFromFormat2(db: Database, parentId: ParentId): void {
  const sql = 'SELECT key, ended, body FROM tasks WHERE parent_id = ? AND ended IS NULL';
  for (const row of db.all<TaskRow>(sql, parentId)) {
    const task = readable(readTask(row));
    if (!task?.isolated || !['prove', 'review', 'land'].includes(stageOf(task).kind)) continue;
    const rechecked = withAttempt(task, (own) => ({ ...own, stages: own.stages.map(withoutTree) }));
    saveTask(db, parentId, rechecked);
  }
}
