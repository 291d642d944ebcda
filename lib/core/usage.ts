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

export function addUsage(a: Usage, b: Partial<Usage>): Usage {
  const unpriced = (a.unpriced ?? 0) + (b.unpriced ?? 0);
  const unmetered = (a.unmetered ?? 0) + (b.unmetered ?? 0);
  return {
    input: a.input + (b.input ?? 0),
    cachedInput: a.cachedInput + (b.cachedInput ?? 0),
    output: a.output + (b.output ?? 0),
    cost: a.cost + (b.cost ?? 0),
    seconds: a.seconds + (b.seconds ?? 0),
    ...(unpriced > 0 && { unpriced }),
    ...(unmetered > 0 && { unmetered }),
  };
}

/** The role under which the orchestrator's own usage is listed. */
export const ORCHESTRATOR = 'sisyphus';

export const totalTokens = (tokens: Tokens): number =>
  tokens.input + tokens.cachedInput + tokens.output;

export function describeTokens(usage: Usage): string {
  const count = totalTokens(usage);
  if (!usage.unmetered) return `${count} tokens`;
  return count > 0 ? `at least ${count} tokens` : 'tokens unknown';
}

export const measured = (usage: Usage, measure: Measure): number =>
  measure === 'tokens' ? totalTokens(usage) : usage[measure];

/** The share of a budget at which a child is told to wrap up. */
export const WARN_AT = 0.8;

export function priced(tokens: Tokens, price: Price | undefined): Partial<Usage> {
  if (!price) return { ...tokens, unpriced: totalTokens(tokens) };
  const cached = tokens.cachedInput * (price.cachedInput ?? price.input);
  const cost = (tokens.input * price.input + cached + tokens.output * price.output) / 1e6;
  return { ...tokens, cost };
}

export const totalUsage = (rows: readonly UsageRow[]): Usage =>
  rows.reduce((sum, row) => addUsage(sum, row.usage), NO_USAGE);

export function usageBy(rows: readonly UsageRow[], field: 'role' | 'model'): [string, Usage][] {
  return [...Map.groupBy(rows, (row) => row[field])].map(([name, own]) => [name, totalUsage(own)]);
}
