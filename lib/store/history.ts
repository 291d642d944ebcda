/** Pages and counts of finished tasks, read from their stored previews. */

import type { HistoryPage, HistoryQuery, TaskPreview } from '../contract/views.ts';
import type { Outcome, ParentId } from '../contract/vocabulary.ts';
import type { Database } from './database.ts';
import { readPreview, Unreadable } from './rows.ts';
import { passageIn, patternFor, SEARCHED } from './search.ts';

// These look at the JSON as text, which no damage makes throw. Within a string, quotes are escaped.
// They are spelled as in the partial indexes of migrations.ts, or SQLite would not use those.
const IS_TOP = `NOT instr(preview, '"owner":') AND NOT instr(preview, '"group":')`;
const ONLY = {
  top: IS_TOP,
  failures: `instr(preview, '"status":"failed"') AND NOT instr(preview, '"dismissed":true') AND ${IS_TOP}`,
  landed: `instr(preview, '"landed":true') AND NOT instr(preview, '"owner":')`,
} as const;

const field = (name: string): string => `iif(json_valid(preview), preview ->> '${name}', NULL)`;

// SQLite's `->>` throws on malformed JSON, so such a row passes the filter, to be found and mended.
const pageOf = ({ only }: HistoryQuery): string => `
  SELECT ended, preview, iif(?4 IS NOT NULL AND json_valid(preview), ${SEARCHED}, NULL) FROM tasks
  WHERE parent_id = ?1 AND ended < ?2 AND ${only ? ONLY[only] : 1} AND CASE
    WHEN coalesce(?3, ?4, ?5) IS NOT NULL AND json_valid(preview) THEN
      (?3 IS NULL OR preview ->> 'status' = ?3)
      AND (?5 IS NULL OR lower(preview ->> 'group') = lower(?5))
      AND (?4 IS NULL OR ${SEARCHED} GLOB ?4)
    ELSE 1 END
  ORDER BY ended DESC LIMIT ?6`;

type Row = [ended: number, preview: string | null, searched: string | null];

/** `unreadable` has the key of each task that is missing from the page. */
export function readHistory(
  db: Database,
  parentId: ParentId,
  query: HistoryQuery,
): { page: HistoryPage; unreadable: string[] } {
  const { limit, before, outcome, text, group } = query;
  const rows: Row[] = [];
  // SQL matches the phrase's letters in order, with anything for its spaces. `passageIn` then drops
  // the false hits.
  for (let from = before ?? Number.MAX_SAFE_INTEGER; rows.length <= limit; ) {
    const batch = db.tuples<Row>(
      pageOf(query),
      ...[parentId, from, outcome ?? null],
      ...[text ? patternFor(text) : null, group ?? null, limit + 1],
    );
    rows.push(...batch.filter(([, , searched]) => !text || !searched || passageIn(searched, text)));
    if (batch.length <= limit) break;
    from = batch.at(-1)?.[0] ?? 0;
  }
  const shown = rows.slice(0, limit);
  const tasks: TaskPreview[] = [];
  const unreadable: string[] = [];
  for (const [ended, preview, searched] of shown) {
    const task = readPreview(preview);
    if (task instanceof Unreadable) {
      const sql = 'SELECT key FROM tasks WHERE parent_id = ? AND ended = ?';
      unreadable.push(...db.all<{ key: string }>(sql, parentId, ended).map(({ key }) => key));
    } else tasks.push(text && searched ? { ...task, passage: passageIn(searched, text) } : task);
  }
  return {
    page: { tasks, next: rows.length > limit ? shown.at(-1)?.[0] : undefined },
    unreadable,
  };
}

/** A group that has ended counts as its items. */
export function countOutcomes(
  db: Database,
  parentId: ParentId,
  plan: string,
): Record<Outcome, number> {
  const sumOf = (outcome: Outcome): string =>
    `total(coalesce(${field(`$.progress.${outcome}`)}, ${field('status')} = '${outcome}'))`;
  const sql = `SELECT ${sumOf('done')}, ${sumOf('failed')}, ${sumOf('cancelled')} FROM tasks
               WHERE parent_id = ? AND ${field('plan')} = ? AND ${IS_TOP}`;
  const [done = 0, failed = 0, cancelled = 0] = db.tuples<number[]>(sql, parentId, plan)[0] ?? [];
  return { done, failed, cancelled };
}

export function countFailures(db: Database, parentId: ParentId): number {
  const sql = `SELECT total(max(1, coalesce(${field('$.progress.failed')}, 1))) FROM tasks WHERE parent_id = ? AND ended > 0 AND ${ONLY.failures}`;
  return db.tuples<[number]>(sql, parentId)[0]?.[0] ?? 0;
}

/** Counts the landed tasks by their proof. Those that are not done count as `unfinished`. */
export function countLanded(db: Database, parentId: ParentId): Map<string, number> {
  const sql = `SELECT iif(${field('status')} = 'done', coalesce(${field('proof')}, 'unverified'),
                 'unfinished'), count(*) FROM tasks WHERE parent_id = ? AND ${ONLY.landed} GROUP BY 1`;
  return new Map(db.tuples<[string, number]>(sql, parentId));
}

/** When the oldest open task of any session was dispatched. Infinity if there is none. */
export function oldestOpenTask(db: Database): number {
  const sql = `SELECT min(iif(json_valid(body), body ->> '$.createdAt', NULL)) FROM tasks
               WHERE parent_id IN (SELECT id FROM parents WHERE open > 0) AND ended IS NULL`;
  return db.tuples<[number | null]>(sql)[0]?.[0] ?? Infinity;
}
