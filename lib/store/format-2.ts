/** Rewrites one parent's format-2 rows. Format 3 only adds optional fields, so nearly all stay as they are. */

import { say } from '../contract/messages.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { withAttempt } from '../core/evolve-task.ts';
import type { Stage } from '../core/model/stage.ts';
import { isKind } from '../core/model/stage.ts';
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
function recheckPasses(db: Database, parentId: ParentId): void {
  const sql = 'SELECT key, ended, body FROM tasks WHERE parent_id = ? AND ended IS NULL';
  for (const row of db.all<TaskRow>(sql, parentId)) {
    const task = readable(readTask(row));
    if (!task?.isolated || !['review', 'land'].includes(stageOf(task).kind)) continue;
    const rechecked = withAttempt(task, (own) => ({ ...own, stages: own.stages.map(withoutTree) }));
    saveTask(db, parentId, rechecked);
  }
}

/** A child's folder is fixed for life, so such a writer stays in place if it goes on. Its result must say so. */
function explainWritersInPlace(db: Database, parentId: ParentId): void {
  db.run(
    `UPDATE tasks SET body = json_insert(body, '$.inPlaceBecause', ?) WHERE parent_id = ?
     AND iif(json_valid(body), body ->> 'access' = 'write' AND body ->> 'isolated' IS NOT 1
       AND body ->> 'owner' IS NULL, 0)`,
    ...[say('inPlace.earlier'), parentId],
  );
}

export function upgradeFromFormat2(db: Database, parentId: ParentId): void {
  recheckPasses(db, parentId);
  explainWritersInPlace(db, parentId);
}
