import type { Usage, UsageRow } from '../contract/records.ts';
import type { Measure } from '../contract/vocabulary.ts';

export type Tokens = Pick<Usage, 'input' | 'cachedInput' | 'output'>;

/** Per million tokens. */
export interface Price {
  readonly input: number;
  readonly cachedInput?: number;
  readonly output: number;
}

export const NO_USAGE: Usage = { input: 0, cachedInput: 0, output: 0, cost: 0, seconds: 0 };

export const addUsage = (a: Usage, b: Partial<Usage>): Usage => ({
  input: a.input + (b.input ?? 0),
  cachedInput: a.cachedInput + (b.cachedInput ?? 0),
  output: a.output + (b.output ?? 0),
  cost: a.cost + (b.cost ?? 0),
  seconds: a.seconds + (b.seconds ?? 0),
});

export const totalTokens = (tokens: Tokens): number =>
  tokens.input + tokens.cachedInput + tokens.output;

export const measured = (usage: Usage, measure: Measure): number =>
  measure === 'tokens' ? totalTokens(usage) : usage[measure];

/** The share of a budget at which a child is told to wrap up. */
export const WARN_AT = 0.8;

export function costOf(tokens: Tokens, price: Price | undefined): number {
  if (!price) return 0;
  const cached = tokens.cachedInput * (price.cachedInput ?? price.input);
  return (tokens.input * price.input + cached + tokens.output * price.output) / 1e6;
}

export const totalUsage = (rows: readonly UsageRow[]): Usage =>
  rows.reduce((sum, row) => addUsage(sum, row.usage), NO_USAGE);

export function usageBy(rows: readonly UsageRow[], field: 'role' | 'model'): [string, Usage][] {
  return [...Map.groupBy(rows, (row) => row[field])].map(([name, own]) => [name, totalUsage(own)]);
}
