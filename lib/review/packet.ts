/** What a reviewer is told. Whatever the repository or an author wrote goes in an envelope. */

import { envelope } from '../core/envelope.ts';
import { SHOWN } from '../core/limits.ts';
import { fullResult, type Task } from '../core/task.ts';
import { lines, listed, page } from '../core/text/excerpt.ts';
import { findingsEnvelope } from '../core/text/results.ts';
import type { Copy } from './copies.ts';
import type { Sourced } from './findings.ts';
import { type Material, MOST_COMMITS } from './material.ts';

/** Where a reviewer finds the files. Without a recorded diff that is the workspace itself. */
export type Place = Omit<Copy, 'diff'> & Partial<Copy>;

const MOST_FILES_LISTED = 300;
const LOG_CHARACTERS = 6_000;

export const briefFor = (name: string): string =>
  `Review as ${name}: examine the change below, then call submit_review.`;

function excerpt(text: string, size: number): string {
  const shown = page(text, 0, size);
  return lines(shown.text, shown.next !== undefined && '(cut short here)');
}

function authorsReport(author: Task): string {
  const last = author.reviews.at(-1);
  const blockers = last?.findings.filter(({ kind }) => kind === 'blocking') ?? [];
  const { id, status, check } = author;
  return lines(
    envelope('task-result', { id, status }, excerpt(fullResult(author), SHOWN.resultToTask)),
    check && `This check passed: ${check}`,
    last &&
      blockers.length > 0 &&
      lines('The author had to fix or rebut these:', findingsEnvelope(last.by, blockers)),
  );
}

function context({ requirements, rules, log, target, author }: Material): string {
  const account = lines(
    target.pullRequest && envelope('note', { from: 'pull request' }, target.pullRequest.account),
    log &&
      envelope('note', { from: `commits, up to ${MOST_COMMITS}` }, excerpt(log, LOG_CHARACTERS)),
    author && authorsReport(author),
  );
  return lines(
    requirements
      ? `The requirements:\n${envelope('brief', {}, requirements)}`
      : 'No requirements were stated. Do not infer any, and do not report that as a gap.',
    rules.instructions.length > 0 && "The repository's conventions, from before the change:",
    ...rules.instructions.map(({ path, text }) => envelope('brief', { file: path }, text)),
    account && `The author's account, which is context and not a requirement:\n${account}`,
  );
}

function whereabouts({ target, changes, author }: Material, { files, diff }: Place): string {
  const named = changes.map(
    ({ path, from, status }) => `${path} (${status}${from ? ` from ${from}` : ''})`,
  );
  const ends = { base: target.base, head: target.isUncommitted ? 'uncommitted' : target.head };
  return lines(
    `The reviewed version is in ${files}. Give your tools absolute paths within it, and report locations relative to it.`,
    diff && 'It is a copy from the root of the repository, without .git or ignored files.',
    changes.length > 0
      ? `${envelope('changes', ends, listed(named, MOST_FILES_LISTED))}\nThe whole diff is in ${diff}.`
      : `${author?.baseline ? 'The task changed no file that git sees' : 'There is no diff'}: check the report against the files.`,
  );
}

export function reviewerPacket(material: Material, place: Place, share: number): string {
  const { shares, left } = material;
  const text = shares[share]?.text;
  return lines(
    whereabouts(material, place),
    context(material),
    (shares.length > 1 || left.length > 0) &&
      `Below is share ${share + 1} of ${shares.length} of the diff. Judge only that; the rest is no gap of yours. Search the files before you call anything missing.`,
    text && envelope('changes', { format: 'diff' }, text),
  );
}

export function leadPacket(material: Material, place: Place, reported: readonly Sourced[]): string {
  const sourced = reported.map((each) => ({ ...each, issue: `${each.issue} (${each.sources})` }));
  return lines(
    material.shares.length === 1
      ? reviewerPacket(material, place, 0)
      : lines(whereabouts(material, place), context(material)),
    findingsEnvelope('reviewers', sourced),
  );
}
