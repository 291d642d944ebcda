/** The packet that every reviewer gets, in a single review and in a deep one. */

import type { Suspicion } from '../../contract/records.ts';
import { SHOWN } from '../limits.ts';
import { reportOf } from '../model/attempt.ts';
import { testEvidenceOf } from '../model/evidence.ts';
import { changedTestsOf, commandsMet, proofOf } from '../model/gates.ts';
import { isSourceFile } from '../model/source-files.ts';
import type { PagedDiff } from '../model/spec.ts';
import { attemptOf, statusOf, type Task } from '../model/task.ts';
import { envelope, verbatim } from './envelope.ts';
import { blockersEnvelope } from './evidence.ts';
import { ends, lines, listed, page } from './excerpt.ts';
import { placeOf, testsEnvelope } from './tests.ts';

/** Without the later instructions, a reviewer would block what the parent has since ruled on. */
export const amendedBrief = ({ prompt, amendments }: Task): string =>
  amendments
    ? lines(prompt, '\nLater instructions, which take precedence:', ...amendments)
    : prompt;

export function excerpt(text: string, size: number): string {
  const shown = page(text, 0, size);
  return lines(shown.text, shown.next !== undefined && '(cut short here)');
}

const authorsReport = (author: Task): string =>
  envelope(
    'task-result',
    { id: author.id, status: statusOf(author) },
    ends(reportOf(attemptOf(author)), SHOWN.resultToTask).text,
  );

function testsWarning(author: Task): string | undefined {
  const tests = changedTestsOf(author);
  const meaning =
    proofOf(author) === 'tests_changed'
      ? 'The check fails with these tests as they were. Block the work unless the brief calls for each edit or removal:'
      : 'These existing tests were edited or removed:';
  return tests && lines(meaning, envelope('changes', {}, listed(tests, 200)));
}

const LOOK_AT: Readonly<Record<Suspicion['kind'], string>> = {
  test_changed:
    'An existing test or its helper was altered or removed at these old lines. Block it if it now checks less than the brief allows:',
  special_case:
    'This code seems to recognise a test or its input, and to give the expected answer. Block it unless it is right for other inputs too:',
  loosened:
    'A runner, linter or type checker, or a test that does without a removed package, may now let more through here. Block it unless the brief calls for that:',
  unread:
    'Code could not search these. Block a weakened test, a loosened tool or a special case for a test in them:',
};

function whatToLookAt(author: Task): string {
  const { tests, suspicions = [] } = testEvidenceOf(author);
  return lines(
    testsEnvelope(author, 20),
    !!tests?.gone.length && 'Block the work unless the brief calls for each test that is gone.',
    ...[...Map.groupBy(suspicions, ({ kind }) => kind)].map(([kind, alike]) =>
      lines(LOOK_AT[kind], envelope('changes', {}, listed(alike.map(placeOf), 50))),
    ),
  );
}

const usersRequestOf = ({ usersRequest }: Task): string | undefined =>
  usersRequest &&
  lines(
    'What the user had asked for, of which this task may be a part. Block work that goes against it, even if the brief allows it:',
    envelope('user-request', {}, usersRequest),
  );

/** What the gates have said so far. The author's report holds any rebuttal of the blockers. */
function gatesSoFar(author: Task): string {
  const blockers = blockersEnvelope(author);
  return lines(
    author.standing !== undefined && 'Its earlier work was accepted, and is not in the diff.',
    ...commandsMet(author, attemptOf(author)).map((command) => `This check passed: ${command}`),
    testsWarning(author),
    whatToLookAt(author),

    blockers && lines('The author had to fix or rebut these:', blockers),
  );
}

export interface Packet {
  /** What the work is held to, in envelopes. */
  readonly standard: string;
  /** What was written about the change besides the author's report, in envelopes. */
  readonly context?: string;
  /** The task under review, if the review is its gate. */
  readonly author?: Task;
  readonly changes?: string;
}

export function reviewPacket({ standard, context, author, changes }: Packet): string {
  const account = lines(context, author && authorsReport(author));
  return lines(
    standard,
    author && usersRequestOf(author),
    account && `The author's account, which is context and not a requirement:\n${account}`,
    changes,
    author && gatesSoFar(author),
  );
}

export const PAGES_IN_PACKET = 2;

export interface ShownDiff {
  readonly paged: PagedDiff;
  /** Every changed file, in the order of the pages. */
  readonly files: readonly string[];
  /** The text of the pages that come with the packet. */
  readonly opening: string;
}

/** As many names as fit, and then the others by their folders. */
function namesOf(files: readonly string[]): string {
  let room: number = SHOWN.fileNames;
  const { named = [], counted = [] } = Object.groupBy(files, (file) => {
    room -= file.length + 2;
    return room >= 0 ? 'named' : 'counted';
  });
  const folders = Map.groupBy(counted, (file) => file.slice(0, file.lastIndexOf('/') + 1) || './');
  const counts = [...folders].map(([folder, { length }]) => `${length} more in ${folder}`);
  return [...named, ...(counts.length > 0 ? [listed(counts, 50)] : [])].join(', ');
}

function changesShown(task: Task, diff: ShownDiff | undefined): string {
  if (task.access === 'read') return 'The task was read-only.';
  if (diff === undefined) return 'No diff is available for this workspace: read the files.';
  if (diff.files.length === 0) return 'The task changed no files.';
  const { pages } = diff.paged;
  const { length } = pages;
  const tests = new Set(changedTestsOf(task));
  const pagesWith = (isWanted: (file: string) => boolean): string[] =>
    pages.flatMap((files, index) =>
      index >= PAGES_IN_PACKET && files.some(isWanted) ? String(index + 1) : [],
    );
  const [testPages, sourcePages] = [pagesWith((file) => tests.has(file)), pagesWith(isSourceFile)];
  return lines(
    envelope('changes', {}, namesOf(diff.files)),
    verbatim('diff', diff.opening),
    length > PAGES_IN_PACKET &&
      `That was pages 1 and 2 of ${length}, with generated files last. Get the others with read_diff. Any that you skip are reported as unseen.`,
    sourcePages.length > 0 &&
      `Your approval counts only if you have read those with source code: ${listed(sourcePages, length)}.`,
    testPages.length > 0 && `Edited tests are on page ${listed(testPages)}.`,
  );
}

export const singleReviewPacket = (author: Task, diff: ShownDiff | undefined): string =>
  reviewPacket({
    standard: envelope('brief', { task: author.id }, amendedBrief(author)),
    author,
    changes: changesShown(author, diff),
  });
