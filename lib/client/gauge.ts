/** What is used of a limit, in figures that agree with each other and with their percentage. */

import type { Measure } from '../contract/vocabulary.ts';

const DECIMALS: Readonly<Record<Measure, number>> = { tokens: 0, seconds: 1, cost: 2 };

interface Reading {
  readonly used: string;
  readonly limit: string;
  readonly percent: number;
}

/** Rounds down, so that a limit never looks reached before it is. */
export function readingOf(measure: Measure, used: number, limit: number): Reading {
  // Enough to tell a hundredth of the limit.
  const needed = measure === 'tokens' ? 0 : Math.min(12, 2 - Math.floor(Math.log10(limit)));
  const decimals = Math.max(DECIMALS[measure], needed);
  const floor = (value: number): number => Math.floor(Number(value.toPrecision(12)));
  const shown = floor(used * 10 ** decimals) / 10 ** decimals;
  const text = (value: number): string =>
    value.toLocaleString('en', {
      minimumFractionDigits: measure === 'cost' ? 2 : 0,
      maximumFractionDigits: 12,
    });
  return { used: text(shown), limit: text(limit), percent: floor((100 * shown) / limit) };
}
