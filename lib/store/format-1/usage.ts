/** Format 1 counted the tokens of a model with no price at a cost of 0, which must not pass for their cost. */

import { z } from 'zod';
import { type Usage, usageRowSchema } from '../../contract/records.ts';
import type { ParentId } from '../../contract/vocabulary.ts';
import { addUsage, NO_USAGE, totalTokens } from '../../core/usage.ts';
import type { Database } from '../database.ts';

/** `known` is how many tokens the journal shows to have had no price, where others had one. */
export function withUnpriced(part: Partial<Usage>, known = 0): Usage {
  const usage = addUsage(NO_USAGE, { ...part, unpriced: 0 });
  const tokens = totalTokens(usage);
  return addUsage(usage, { unpriced: usage.cost > 0 ? Math.min(known, tokens) : tokens });
}

/** A head that cannot be read stays as it is, and is mended like any other. */
export function markUnpricedTotals(db: Database, parentId: ParentId): void {
  const sql = `SELECT head -> '$.usage' AS usage FROM parents WHERE id = ? AND json_valid(head)`;
  const [found] = db.all<{ usage: string | null }>(sql, parentId);
  const { data } = z.array(usageRowSchema).safeParse(JSON.parse(found?.usage ?? 'null'));
  if (!data) return;
  const rows = JSON.stringify(data.map((row) => ({ ...row, usage: withUnpriced(row.usage) })));
  db.run(
    `UPDATE parents SET head = json_set(head, '$.usage', json(?)) WHERE id = ?`,
    rows,
    parentId,
  );
}
