/** The verdict of `sisyphus prove`, in words: for a terminal, and for GitHub Actions. */

import { posix } from 'node:path';
import type { Mutants, Suspicion, TestsView } from '../../contract/records.ts';
import type { ReportedTask, RunOutcome } from '../../contract/report.ts';
import type { Proof } from '../../contract/vocabulary.ts';
import { lines } from '../../core/text/excerpt.ts';
import { placeOf } from '../../core/text/tests.ts';
import { fenceFor } from '../../forge/text/posts.ts';

export interface Judged extends ReportedTask {
  readonly proof: Proof;
  readonly tests: TestsView;
  readonly mutants: Mutants;
  readonly commands: readonly string[];
  /** Remarks for the user, such as which test commands were dropped. */
  readonly notes: readonly string[];
  readonly outcome: RunOutcome;
}

const SUSPICIONS: Readonly<Record<Suspicion['kind'], string>> = {
  test_changed: 'An existing test was changed',
  special_case: "The code seems to single out a test's input",
  loosened: 'A setting of the checks was loosened',
  unread: 'Too much has changed to search this for cheats',
};

const headline = ({ status, proof, why }: Judged): string =>
  `${status === 'done' ? proof : 'failed'}: ${why ?? 'the tests need this change'}`;

function sectionsOf({
  tests,
  mutants,
  newFailures = [],
  suspicions = [],
  oldCode,
}: Judged): [string, readonly string[]][] {
  const all: [string, readonly string[]][] = [
    [
      `Tests that need the change (they ${oldCode === 'unloaded' ? 'do not load' : 'fail'} without it)`,
      tests.fixed,
    ],
    ['Tests that it breaks', tests.broken],
    ['New tests that fail', newFailures],
    ['Tests that went missing', tests.gone],
    ['Lines that no test pins (a planted fault went unnoticed)', mutants.survived.map(placeOf)],
    [
      'Worth a look',
      [...Map.groupBy(suspicions, ({ path, kind }) => `${kind} ${path}`).values()].flatMap(
        ([first, ...more]) =>
          first
            ? `${placeOf(first)}${more.length > 0 ? ` and ${more.length} more` : ''}: ${SUSPICIONS[first.kind]}`
            : [],
      ),
    ],
    ['Tests that failed before too', tests.known.filter((name) => !newFailures.includes(name))],
    ['Flaky tests', tests.flaky],
  ];
  return all.filter(([, names]) => names.length > 0);
}

function counts({ commands, tests, mutants, proof }: Judged): string | false {
  const planted = mutants.killed + mutants.survived.length;
  const ran =
    tests.ran > 0
      ? `${tests.ran} test(s) ran`
      : 'No test could be read, so only the exit code counts';
  return (
    proof !== 'unchanged' &&
    `${ran}${planted > 0 ? `, and noticed ${mutants.killed} of ${planted} planted fault(s)` : ''}: ${commands.join('; ')}`
  );
}

const indented = (text: string): string => text.trimEnd().replace(/^/gm, '  ');

export const verdictText = (judged: Judged): string =>
  lines(
    judged.output && indented(judged.output),
    ...sectionsOf(judged).flatMap(([title, names]) => [`${title}:`, ...names.map(indented)]),
    ...(judged.outcome === 'invalid' ? [] : [...judged.notes, counts(judged)]),
    headline(judged),
  );

const fenced = (text: string): string => `${fenceFor(text)}text\n${text}\n${fenceFor(text)}`;

export const stepSummary = (judged: Judged): string =>
  `${[
    `### sisyphus prove: ${judged.status === 'done' ? `\`${judged.proof}\`` : 'failed'}`,
    fenced(lines(headline(judged), counts(judged))),
    ...sectionsOf(judged).map(([title, names]) => `**${title}**\n\n${fenced(names.join('\n'))}`),
  ].join('\n\n')}\n`;

const escaped = (text: string, special: RegExp): string =>
  text.replace(special, encodeURIComponent);

/** `folder` is the workspace's, from the repository's root. */
export function annotations(judged: Judged, folder: string): string[] {
  const { tests, mutants, suspicions = [], newFailures = [], outcome } = judged;
  const line = (
    level: string,
    message: string,
    place?: Pick<Suspicion, 'path' | 'line'>,
  ): string => {
    const where =
      place &&
      `,file=${escaped(posix.join(folder, place.path), /[%\r\n:,]/g)}${place.line ? `,line=${place.line}` : ''}`;
    return `::${level} title=sisyphus prove${where ?? ''}::${escaped(message, /[%\r\n]/g)}`;
  };
  return [
    ...(outcome === 'done' ? [] : [line('error', headline(judged))]),
    ...[...tests.broken, ...newFailures].map((name) => line('error', `This test fails: ${name}`)),
    ...tests.gone.map((name) => line('warning', `This test went missing: ${name}`)),
    ...suspicions.map((each) => line('warning', `${SUSPICIONS[each.kind]}.`, each)),
    ...mutants.survived.map((place) =>
      line('warning', 'No test pins this line: a fault planted here went unnoticed.', place),
    ),
  ];
}
