/** From what reviewers submit to what the report holds, and the rules that the lead must keep. */

import type { Finding } from '../../contract/records.ts';
import type { FindingKind } from '../../contract/vocabulary.ts';
import { listed } from '../../core/text/excerpt.ts';
import { LEAD } from './definitions.ts';
import type { Seat } from './seat.ts';

export interface Sourced extends Finding {
  /** Each is a reviewer's name, or `reviewer / extension`. */
  readonly sources: readonly string[];
}

export type Gap = Sourced & { readonly kind: 'gap' };

const MOST_HIGHLIGHTS = 2;

export const gap = (location: string, issue: string, source?: string): Gap => ({
  kind: 'gap',
  location,
  issue,
  confidence: 'high',
  sources: source ? [source] : [],
});

function withFewHighlights<Item extends Finding>(all: readonly Item[], most: number): Item[] {
  const surplus = all.filter(({ kind }) => kind === 'highlight').slice(most);
  return all.filter((finding) => !surplus.includes(finding));
}

/**
 * Names each finding's source, and keeps one highlight. An `architecture` finding from any other
 * reviewer than the one of that name becomes `non_blocking`.
 */
export function attribute({ reviewer, extensions }: Seat, findings: readonly Finding[]): Sourced[] {
  return withFewHighlights(findings, 1).map(({ kind, location, issue, confidence }) => {
    const mark = /^\[([\w-]+(?: \(.*?\))?)\]:?/.exec(issue);
    const named = mark?.[1]?.toLowerCase();
    // A nearer extension is labelled `name (folder)`, of which a model may give just the name.
    const extension =
      named &&
      (extensions.find((label) => label.toLowerCase() === named) ??
        extensions.find((label) => label.startsWith(`${named} (`)));
    return {
      kind: kind === 'architecture' && reviewer !== 'architecture' ? 'non_blocking' : kind,
      location,
      issue: (extension && issue.slice(mark?.[0].length).trim()) || issue,
      confidence,
      sources: [extension ? `${reviewer} / ${extension}` : reviewer],
    };
  });
}

const mergedBy = <Item>({ merges = [] }: Finding, reported: readonly Item[]): Item[] =>
  merges.flatMap((number) => reported[number - 1] ?? []);

function problemWith(finding: Finding, reported: readonly Finding[]): string | undefined {
  const { kind, merges = [], fix, reason } = finding;
  const kinds = mergedBy(finding, reported).map((merged) => merged.kind);
  const has = (wanted: FindingKind): boolean => kinds.includes(wanted);
  if (kinds.length < merges.length) return `merges may hold only 1 to ${reported.length}`;
  if (kind === 'highlight') {
    return kinds.some((each) => each !== 'highlight')
      ? 'a fault cannot become a highlight'
      : undefined;
  }
  if (kind === 'architecture' && !has('architecture')) {
    return 'only an architecture observation can stay one';
  }
  if (fix === undefined || !reason) return 'it needs fix and a reason';
  if (kind === 'blocking' && !fix) return 'a blocker must have fix true, or else another kind';
  return undefined;
}

/** Each rule that the lead's submission breaks. Findings are numbered from 1. */
export function brokenRules(decided: readonly Finding[], reported: readonly Finding[]): string[] {
  const covered = new Set(decided.flatMap(({ merges = [] }) => merges));
  const lost = reported.flatMap(({ kind }, index) =>
    kind === 'highlight' || covered.has(index + 1) ? [] : String(index + 1),
  );
  const highlights = decided.filter(({ kind }) => kind === 'highlight').length;
  return [
    lost.length > 0 && `No entry merges finding ${listed(lost, 50)}; keep even those you reject.`,
    highlights > MOST_HIGHLIGHTS && `Keep at most ${MOST_HIGHLIGHTS} highlights.`,
    ...decided.map((finding, index) => {
      const problem = problemWith(finding, reported);
      return problem && `Entry ${index + 1}: ${problem}.`;
    }),
  ].filter((rule) => typeof rule === 'string');
}

/** The lead's findings with all their sources or, failing those, every finding as it was reported. */
export function synthesise(reported: readonly Sourced[], decided?: readonly Finding[]): Sourced[] {
  if (!decided || brokenRules(decided, reported).length > 0) {
    return withFewHighlights(reported, MOST_HIGHLIGHTS);
  }
  return decided.map((finding) => {
    const merged = mergedBy(finding, reported);
    const sources = [...new Set(merged.flatMap((each) => each.sources))];
    return {
      ...finding,
      sources: sources.length > 0 ? sources : [LEAD],
      wasBlocking: finding.kind !== 'blocking' && merged.some(({ kind }) => kind === 'blocking'),
    };
  });
}
