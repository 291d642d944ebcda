/** Placeholders for rows that were set aside. Other rows refer to them, so their ids must stay. */

import { asTaskId, type ParentId, type TaskId } from '../../contract/vocabulary.ts';
import { evolveTask, newTask } from '../../core/evolve-task.ts';
import { emptyBoard, type Head } from '../../core/model/board.ts';
import { NO_GATES, type TaskSpec } from '../../core/model/spec.ts';
import { STOPPED } from '../../core/model/stage.ts';
import { type Task, usageOf } from '../../core/model/task.ts';
import { addUsage, NO_USAGE } from '../../core/usage.ts';
import type { Database } from '../database.ts';
import { readable, readPreview, readTask, type TaskRow, Unreadable } from '../rows.ts';
import { saveTask } from '../save.ts';
import { type Flaw, nameOf, setAside } from './set-aside.ts';

const UNKNOWN = 'unknown';

export const setAsideReason = (flaw: Flaw): string =>
  `The ledger's row for ${nameOf(flaw)} could not be read (${flaw.problem}), and was set aside.`;

/** An open task, which the caller fails. It may have been a writer, so its checkout is kept as one's. */
export function lostTask(id: TaskId, now: number): Task {
  // Only a part's id holds `#`, after its owner's id.
  const owner = id.includes('#') ? asTaskId(id.slice(0, id.lastIndexOf('#'))) : undefined;
  const kind = !owner ? 'work' : /#help-\d+$/.test(id) ? 'helper' : 'reviewer';
  const spec: TaskSpec = {
    id,
    kind,
    owner,
    agent: UNKNOWN,
    prompt: '(Lost with a damaged row of the ledger.)',
    access: 'write',
    isolated: true,
    priority: 'normal',
    after: [],
    gates: NO_GATES,
  };
  return {
    ...newTask(spec, { createdAt: now, plan: UNKNOWN, place: 0, awaiting: [] }),
    isLost: true,
  };
}

export function failedAsLost(flaw: Flaw): Task {
  const [id, now] = [asTaskId(flaw.key), Date.now()];
  const stopped = evolveTask(
    lostTask(id, now),
    { type: 'stage_ended', id, outcome: STOPPED },
    now,
    0,
  );
  const finish = { outcome: 'failed', cause: 'unknown', reason: setAsideReason(flaw) } as const;
  return evolveTask(stopped, { type: 'task_finished', id, ...finish }, now, 0);
}

/** No host keeps a finished task in memory, so whichever meets the damage may set it aside. */
export function setAsideFinished(db: Database, parentId: ParentId, keys: readonly string[]): void {
  db.transaction(() => {
    for (const key of keys) {
      const sql = 'SELECT * FROM tasks WHERE parent_id = ? AND key = ? AND ended IS NOT NULL';
      const row = db.get<TaskRow & { preview: string | null }>(sql, parentId, key);
      if (!row) continue;
      const [task, preview] = [readTask(row), readPreview(row.preview)];
      if (task instanceof Unreadable) {
        const flaw = { kind: 'task', key, problem: task.problem } as const;
        setAside(db, parentId, flaw);
        saveTask(db, parentId, failedAsLost(flaw));
      } else if (preview instanceof Unreadable) {
        setAside(db, parentId, { kind: 'preview', key, problem: preview.problem });
        saveTask(db, parentId, task);
      }
    }
    db.touch();
  });
}

/** Usage and ids go on from those of the tasks, so that the session's budget does not start afresh. */
export function newHead(
  db: Database,
  parentId: ParentId,
  columns: Pick<Head, 'revision' | 'updatedAt'>,
): Head {
  const tasks = db
    .all<TaskRow>('SELECT key, ended, body FROM tasks WHERE parent_id = ?', parentId)
    .flatMap((row) => readable(readTask(row)) ?? []);
  const whole = tasks.filter(({ owner }) => !owner);
  const usage = whole.map(usageOf).reduce(addUsage, NO_USAGE);
  const helpNumbers = tasks.flatMap(({ help }) => Number(help?.id.split('-')[1]) || []);
  return {
    ...emptyBoard(parentId).head,
    ...columns,
    taskCount: whole.length,
    helpCount: Math.max(0, ...helpNumbers),
    usage: [{ role: UNKNOWN, model: UNKNOWN, usage }],
  };
}
