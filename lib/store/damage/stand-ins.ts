/** What takes the place of a row that others refer to. */

import type { UsageRow } from '../../contract/records.ts';
import { asTaskId, keyOf, type ParentId, type TaskId } from '../../contract/vocabulary.ts';
import { newTask, withAttempt } from '../../core/evolve-task.ts';
import { emptyBoard, type Head } from '../../core/model/board.ts';
import { NO_GATES, type TaskSpec } from '../../core/model/spec.ts';
import { STOPPED, type Stage } from '../../core/model/stage.ts';
import { modelOf, type Task, usageOf } from '../../core/model/task.ts';
import { totalUsage } from '../../core/usage.ts';
import type { Database } from '../database.ts';
import { readable, readTask, type TaskRow } from '../rows.ts';
import type { Salvage } from './salvage.ts';
import { LOST_BRIEF } from './texts.ts';

const UNKNOWN = 'unknown';

/** Only a part's id holds `#`, after its owner's id. */
function specFromKey(key: string): TaskSpec {
  const owner = key.includes('#') ? asTaskId(key.slice(0, key.lastIndexOf('#'))) : undefined;
  const kind = !owner ? 'work' : /#help-\d+$/.test(key) ? 'helper' : 'reviewer';
  return {
    id: asTaskId(key),
    kind,
    owner,
    agent: UNKNOWN,
    prompt: LOST_BRIEF,
    // It may have been a writer, so it is scheduled as one.
    access: 'write',
    priority: 'normal',
    after: [],
    gates: NO_GATES,
  };
}

function partsOf(db: Database, parentId: ParentId, id: TaskId): TaskId[] {
  const key = keyOf(id);
  // `$` is the character after `#`.
  const sql = 'SELECT key FROM tasks WHERE parent_id = ? AND key > ? AND key < ? ORDER BY rowid';
  return db
    .all<{ key: string }>(sql, parentId, `${key}#`, `${key}$`)
    .map((part) => part.key.slice(key.length))
    .filter((name) => name.lastIndexOf('#') === 0)
    .map((name) => asTaskId(id + name));
}

/** Reviewers are named after the run that they judged. A new run must not meet an old verdict. */
function pastRuns(parts: readonly TaskId[], at: number): Stage[] {
  const numbers = parts.map((id) => Number(/#review-(\d+)-\d+$/.exec(id)?.[1] ?? 0));
  return Array.from({ length: Math.max(0, ...numbers) }, (_, index) => ({
    kind: 'work',
    number: index + 1,
    round: 1,
    evidence: {},
    startedAt: at,
    endedAt: at,
    outcome: STOPPED,
  }));
}

/** Returns an open task, which the caller fails. If its brief and child were saved, it can be continued. */
export function standInTask(
  db: Database,
  parentId: ParentId,
  key: string,
  now: number,
  { spec = specFromKey(key), createdAt = now, plan = UNKNOWN, childId, report }: Salvage = {},
): Task {
  const parts = partsOf(db, parentId, spec.id);
  const runs = pastRuns(parts, createdAt);
  const task = newTask(spec, { createdAt, plan, place: 0, awaiting: [] });
  return withAttempt({ ...task, parts }, (attempt) => ({
    ...attempt,
    childId,
    report,
    stages: [...runs, ...attempt.stages.map((stage) => ({ ...stage, number: runs.length + 1 }))],
  }));
}

/** Usage is added up again from the tasks, so that the session's budget does not start afresh. */
export function standInHead(
  db: Database,
  parentId: ParentId,
  columns: Pick<Head, 'revision' | 'updatedAt'>,
): Head {
  const tasks = db
    .all<TaskRow>('SELECT key, ended, body FROM tasks WHERE parent_id = ?', parentId)
    .flatMap((row) => readable(readTask(row)) ?? []);
  const whole = tasks.filter(({ owner }) => !owner);
  const rows = whole.map(
    (task): UsageRow => ({
      role: task.agent,
      model: modelOf(task) ?? 'none',
      usage: usageOf(task),
    }),
  );
  const alike = Map.groupBy(rows, ({ role, model }) => `${role}\n${model}`).values();
  const helpNumbers = tasks.flatMap(({ help }) => Number(help?.id.split('-')[1]) || []);
  return {
    ...emptyBoard(parentId).head,
    ...columns,
    taskCount: whole.length,
    helpCount: Math.max(0, ...helpNumbers),
    usage: [...alike].flatMap((all) => (all[0] ? { ...all[0], usage: totalUsage(all) } : [])),
  };
}
