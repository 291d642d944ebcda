/** The packet that every reviewer gets, in a single review and in a deep one. */

import { SHOWN } from '../limits.ts';
import { reportOf } from '../model/attempt.ts';
import { filesOf, unacceptedAttempts } from '../model/result.ts';
import type { Task } from '../model/task.ts';
import { attemptOf, statusOf } from '../model/task.ts';
import { envelope } from './envelope.ts';
import { blockersEnvelope } from './evidence.ts';
import { lines, listed, page } from './excerpt.ts';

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
    excerpt(reportOf(attemptOf(author)), SHOWN.resultToTask),
  );

/** What the gates have said so far. The author's report holds any rebuttal of the blockers. */
function gatesSoFar(author: Task): string {
  const blockers = blockersEnvelope(author);
  return lines(
    author.standing !== undefined && 'Its earlier work was accepted, and is not in the diff.',
    author.gates.check && `This check passed: ${author.gates.check}`,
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

function changesEnvelope(task: Task, diff: string | undefined): string {
  if (task.access === 'read') return 'The task was read-only.';
  if (diff === undefined) return 'No diff is available for this workspace: read the files.';
  const files = filesOf(unacceptedAttempts(task), 'files');
  if (files.length === 0) return 'The task changed no files.';
  const { text, next } = page(diff, 0, SHOWN.diff);
  return lines(
    envelope('changes', { files: listed(files, 200) }, text),
    next !== undefined && 'The diff is cut short here: read the remaining files.',
  );
}

export const singleReviewPacket = (author: Task, diff: string | undefined): string =>
  reviewPacket({
    standard: envelope('brief', { task: author.id }, amendedBrief(author)),
    author,
    changes: changesEnvelope(author, diff),
  });
