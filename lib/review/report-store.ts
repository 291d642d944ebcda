/** Reports of earlier reviews, so that the same question is not paid for twice. */

import { createHash } from 'node:crypto';
import type { DeepReviewRequest } from '../core/task.ts';
import type { Database } from '../store/database.ts';
import type { Report } from './report.ts';
import type { Target } from './target.ts';

export const KEPT = { reports: 200, bytes: 20_000_000 } as const;

export function reportKey(
  root: string,
  { base, head, range }: Target,
  { requirements = '', tags = [] }: DeepReviewRequest,
): string {
  const question = [root, base, head, range, requirements, [...new Set(tags)].sort()];
  return createHash('sha256').update(JSON.stringify(question)).digest('hex');
}

export function storedReport(db: Database, key: string): Report | undefined {
  const row = db.get<{ body: string }>('SELECT body FROM reports WHERE key = ?', key);
  return row && JSON.parse(row.body);
}

export function forgetReport(db: Database, key: string): void {
  db.run('DELETE FROM reports WHERE key = ?', key);
}

export function storeReport(db: Database, key: string, report: Report, now: number): void {
  db.transaction(() => {
    db.run('INSERT OR REPLACE INTO reports VALUES (?, ?, ?)', key, now, JSON.stringify(report));
    db.run(
      `DELETE FROM reports WHERE key IN (
         SELECT key FROM (
           SELECT key, row_number() OVER newest AS place, sum(octet_length(body)) OVER newest AS bytes
           FROM reports WINDOW newest AS (ORDER BY rowid DESC)
         ) WHERE place > ? OR bytes > ?
       )`,
      KEPT.reports,
      KEPT.bytes,
    );
  });
}
