/** The packet that every reviewer gets, in a single review and in a deep one. */

import { SHOWN } from '../limits.ts';
import { reportOf } from '../model/attempt.ts';
import { changedTestsOf, proofOf } from '../model/gates.ts';
import type { PagedDiff } from '../model/spec.ts';
import { commandsOf } from '../model/spec.ts';
import type { Task } from '../model/task.ts';
import { attemptOf, statusOf } from '../model/task.ts';
import { envelope, verbatim } from './envelope.ts';
import { blockersEnvelope } from './evidence.ts';
import { ends, lines, listed, page } from './excerpt.ts';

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

/** What the gates have said so far. The author's report holds any rebuttal of the blockers. */
function gatesSoFar(author: Task): string {
  const blockers = blockersEnvelope(author);
  return lines(
    author.standing !== undefined && 'Its earlier work was accepted, and is not in the diff.',
    ...commandsOf(author.gates).map((command) => `This check passed: ${command}`),
    testsWarning(author),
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
  const testPages = pages.flatMap((files, index) =>
    index >= PAGES_IN_PACKET && files.some((file) => tests.has(file)) ? String(index + 1) : [],
  );
  return lines(
    envelope('changes', {}, namesOf(diff.files)),
    verbatim('diff', diff.opening),
    length > PAGES_IN_PACKET &&
      `That was pages 1 and 2 of ${length}, with generated files last. Get the others with read_diff. Any that you skip are reported as unseen.`,
    testPages.length > 0 && `Edited tests are on page ${listed(testPages)}.`,
  );
}

export const singleReviewPacket = (author: Task, diff: ShownDiff | undefined): string =>
  reviewPacket({
    standard: envelope('brief', { task: author.id }, amendedBrief(author)),
    author,
    changes: changesShown(author, diff),
  });
