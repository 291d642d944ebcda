/** Pages of finished tasks, read from their stored previews. */

import type { HistoryPage, HistoryQuery, TaskPreview } from '../contract/views.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import type { Database } from './database.ts';
import { readPreview, Unreadable } from './rows.ts';

// SQLite's `->>` throws on malformed JSON, so such a row passes the filter, to be found and mended.
const PAGE = `
  SELECT ended, preview FROM tasks
  WHERE parent_id = ?1 AND ended < ?2 AND CASE
    WHEN (?3 IS NOT NULL OR ?4 IS NOT NULL) AND json_valid(preview) THEN
      (?3 IS NULL OR preview ->> 'status' = ?3)
      AND (?4 IS NULL OR instr(lower(concat_ws(' ', preview ->> 'id', preview ->> 'agent',
        preview ->> 'cause', preview ->> 'prompt', preview ->> 'result')), lower(?4)))
    ELSE 1 END
  ORDER BY ended DESC LIMIT ?5`;

/** `unreadable` has the key of each task that is missing from the page. */
export function readHistory(
  db: Database,
  parentId: ParentId,
  { limit, before, outcome, text }: HistoryQuery,
): { page: HistoryPage; unreadable: string[] } {
  const rows = db.tuples<[ended: number, preview: string | null]>(
    PAGE,
    ...[parentId, before ?? Number.MAX_SAFE_INTEGER, outcome ?? null, text || null, limit + 1],
  );
  const shown = rows.slice(0, limit);
  const tasks: TaskPreview[] = [];
  const unreadable: string[] = [];
  for (const [ended, preview] of shown) {
    const task = readPreview(preview);
    if (task instanceof Unreadable) {
      const sql = 'SELECT key FROM tasks WHERE parent_id = ? AND ended = ?';
      unreadable.push(...db.all<{ key: string }>(sql, parentId, ended).map(({ key }) => key));
    } else tasks.push(task);
  }
  return {
    page: { tasks, next: rows.length > limit ? shown.at(-1)?.[0] : undefined },
    unreadable,
  };
}
