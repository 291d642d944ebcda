/** Reports of earlier deep reviews, so that the same question is not paid for twice. */

import { z } from 'zod';
import { type Data, findingSchema } from '../contract/records.ts';
import { VERDICTS } from '../contract/vocabulary.ts';
import { setAsideAndRemove } from './damage/set-aside.ts';
import type { Database } from './database.ts';
import { readerOf, Unreadable } from './rows.ts';

export const KEPT = { reports: 200, bytes: 20_000_000 } as const;

const reportSchema = z.object({
  text: z.string(),
  verdict: z.enum(VERDICTS),
  findings: z.array(findingSchema),
});
export type StoredReport = Data<typeof reportSchema>;

const readReport = readerOf(reportSchema);

/** A report that cannot be read is set aside, and the review is made again. */
export function storedReport(db: Database, key: string): StoredReport | undefined {
  const row = db.get<{ body: string }>('SELECT body FROM reports WHERE key = ?', key);
  const report = row && readReport(row.body);
  if (!(report instanceof Unreadable)) return report;
  setAsideAndRemove(db, { kind: 'report', key, problem: report.problem });
  return undefined;
}

export function forgetReport(db: Database, key: string): void {
  db.run('DELETE FROM reports WHERE key = ?', key);
}

export function storeReport(db: Database, key: string, report: StoredReport, now: number): void {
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
