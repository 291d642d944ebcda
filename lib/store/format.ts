import { Refusal } from '../core/refusal.ts';

/** The ledger format that this version writes. migrations.ts has one entry for each. */
export const FORMAT = 3;

export function requireKnownFormat(path: string, format: number): void {
  if (format <= FORMAT) return;
  throw new Refusal(
    'ledger_failed',
    `The ledger ${path} has format ${format}, and this version reads up to ${FORMAT}. ` +
      'It was left untouched. Update dsh-sisyphus.',
  );
}
