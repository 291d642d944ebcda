/** The table that keeps rows which could not be read, and the warning that names them. */

import type { ParentId } from '../../contract/vocabulary.ts';
import { quote } from '../../core/refusal.ts';
import { listed } from '../../core/text/excerpt.ts';
import type { Warnings } from '../../core/warnings.ts';
import type { Database } from '../database.ts';

const MOST_NAMED = 5;

/** Where each kind of row is found, with ?1 for its parent and ?2 for its key. */
const PLACES = {
  head: 'parents WHERE id = ?2',
  plan: 'plans WHERE parent_id = ?1 AND id = ?2',
  task: 'tasks WHERE parent_id = ?1 AND key = ?2',
  preview: 'tasks WHERE parent_id = ?1 AND key = ?2',
  notice: 'notices WHERE parent_id = ?1 AND id = ?2',
  lesson: 'lessons WHERE id = ?2',
  report: 'reports WHERE key = ?2',
} as const;

interface InTable {
  readonly kind: keyof typeof PLACES;
  readonly key: string;
  readonly problem: string;
}

/** One row that cannot be used. */
export type Flaw =
  InTable | (Omit<InTable, 'kind'> & { readonly kind: 'archive line'; readonly line: string });

/** `null` for lessons and reports, which belong to no session. */
type ParentOrNone = ParentId | null;

export const nameOf = ({ kind, key }: Flaw): string =>
  kind === 'head' ? "the session's own record" : `${kind} ${quote(key)}`;

/** Copies the row whole. Call in the transaction that replaces it. Returns the copy's id. */
export function setAside(db: Database, parentId: ParentOrNone, flaw: Flaw): number {
  const row =
    flaw.kind === 'archive line'
      ? { line: flaw.line }
      : db.get(`SELECT * FROM ${PLACES[flaw.kind]}`, parentId, flaw.key);
  const copy = db.get<{ id: number }>(
    `INSERT INTO set_aside (at, parent_id, kind, key, problem, row) VALUES (?, ?, ?, ?, ?, ?)
     RETURNING id`,
    ...[Date.now(), parentId, flaw.kind, flaw.key, flaw.problem, JSON.stringify(row ?? null)],
  );
  return copy?.id ?? 0;
}

export function removeRow(db: Database, parentId: ParentOrNone, { kind, key }: InTable): void {
  db.run(`DELETE FROM ${PLACES[kind]}`, parentId, key);
}

/** For a row that nothing else refers to, and that can be made again. */
export function setAsideAndRemove(
  db: Database,
  flaw: InTable,
  parentId: ParentOrNone = null,
): void {
  db.transaction(() => {
    setAside(db, parentId, flaw);
    removeRow(db, parentId, flaw);
  });
  warnOfFlaws(db, db.warnings, parentId);
}

/** A lost task that is dismissed needs no warning any more. */
export const settle = (db: Database, parentId: ParentId, key: string): boolean =>
  db.run(
    `UPDATE set_aside SET is_settled = 1
     WHERE parent_id = ? AND kind = 'task' AND key = ? AND NOT is_settled`,
    ...[parentId, key],
  ) > 0;

/**
 * The rows to warn of. Previews are left out, since they are rebuilt from their tasks, and so are
 * archived sessions.
 */
const unsettled = (db: Database, parentId: ParentOrNone): Flaw[] =>
  db.all(
    `SELECT kind, key, problem FROM set_aside
     WHERE parent_id IS ?1 AND NOT is_settled AND kind != 'preview'
       AND (?1 IS NULL OR EXISTS (SELECT 1 FROM parents WHERE id = ?1)) ORDER BY id`,
    parentId,
  );

/** `inPlace` lists the flawed rows that wait for their session's owner to move them. */
export function warnOfFlaws(
  db: Database,
  warnings: Warnings,
  parentId: ParentOrNone,
  inPlace: () => readonly Flaw[] = () => [],
): void {
  const current = (): Flaw[] => [...unsettled(db, parentId), ...inPlace()];
  const named = current().map((flaw) => `${nameOf(flaw)} (${flaw.problem})`);
  if (named.length === 0) return;
  warnings.raise(
    `set aside: ${parentId}`,
    `Could not be read${parentId ? ` in session ${parentId}` : ''}, and set aside: ` +
      `${listed(named, MOST_NAMED)}. The table set_aside in ${db.path} keeps each row whole. ` +
      'To clear this warning, dismiss a task that it names, or delete the row from that table.',
    () => current().length > 0,
  );
}

/** For the rows that earlier runs set aside, which the user may not have seen. */
export function warnOfAllFlaws(db: Database, warnings: Warnings): void {
  const sql = 'SELECT parent_id AS id FROM set_aside WHERE NOT is_settled';
  for (const id of new Set(db.all<{ id: ParentOrNone }>(sql).map((row) => row.id)))
    warnOfFlaws(db, warnings, id);
}
