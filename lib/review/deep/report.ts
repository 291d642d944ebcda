import type { FindingKind, Verdict } from '../../contract/vocabulary.ts';
import { verdictOf } from '../../core/stages/review.ts';
import type { Sourced } from './findings.ts';
import type { Agenda } from './memo.ts';
import type { Conclusion } from './progress.ts';
import type { Target } from './target.ts';

interface Report {
  /** Markdown: headings, bullet lines and pipe tables. */
  readonly text: string;
  readonly verdict: Verdict;
  readonly findings: readonly Sourced[];
}

/** One line of plain text, whatever it holds. */
const plain = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim()
    .replace(/[\\|`*_~[\]<>&$]/g, '\\$&');

function decisionOf({ fix, reason, wasBlocking }: Sourced): string {
  if (fix === undefined) return 'Not rechecked';
  return `${fix ? 'Fix' : "Don't fix"}${wasBlocking ? ' (reported as a blocker)' : ''}: ${reason}`;
}

const COLUMNS = {
  Location: ({ location }) => location,
  Finding: ({ issue }) => issue,
  Confidence: ({ confidence }) => confidence,
  Sources: ({ sources }) => sources.join(', '),
  Decision: decisionOf,
} satisfies Record<string, (finding: Sourced) => string>;

type Column = keyof typeof COLUMNS;
const BRIEF: readonly Column[] = ['Location', 'Finding', 'Sources'];
const FULL: readonly Column[] = ['Location', 'Finding', 'Confidence', 'Sources', 'Decision'];

const SECTIONS: readonly [FindingKind, string, readonly Column[]][] = [
  ['blocking', 'Blockers', FULL],
  ['non_blocking', 'Non-blockers', FULL],
  ['verify', 'To verify', FULL],
  ['architecture', 'Architecture observations', FULL],
  ['gap', 'Gaps', BRIEF],
  ['highlight', 'Highlights', BRIEF],
];

function table(findings: readonly Sourced[], columns: readonly Column[]): string {
  if (findings.length === 0) return 'None.';
  const header = ['#', ...columns];
  const rows = findings.map((finding, index) => [
    String(index + 1),
    ...columns.map((column) => plain(COLUMNS[column](finding)) || '-'),
  ]);
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function headOf({ head, isUncommitted, range }: Target): string | undefined {
  if (!isUncommitted) return head;
  return `uncommitted tree ${range?.[1]}${head ? ` on ${head}` : ''}`;
}

export function writeReport(target: Target, agenda: Agenda, conclusion: Conclusion): Report {
  const { findings, finished } = conclusion;
  const verdict = verdictOf(findings);
  const facts = {
    ...(target.pullRequest && { 'Pull request': target.pullRequest.url }),
    Base: target.base,
    Head: headOf(target),
    Coverage: agenda.coverage.join(' '),
    Tags: agenda.tags.join(', '),
    'Reviewers that finished': finished.join(', '),
  };
  const text = [
    `# Deep review: ${plain(verdict)}`,
    Object.entries(facts)
      .map(([name, value]) => `- ${name}: ${plain(value || 'none')}`)
      .join('\n'),
    ...SECTIONS.flatMap(([kind, title, columns]) => [
      `## ${title}`,
      table(
        findings.filter((finding) => finding.kind === kind),
        columns,
      ),
    ]),
  ].join('\n\n');
  return { text, verdict, findings };
}
