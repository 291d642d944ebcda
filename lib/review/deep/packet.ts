/** What a reviewer is told. Whatever the repository or an author wrote goes in an envelope. */

import { unacceptedSpans } from '../../core/model/result.ts';
import { envelope, verbatim } from '../../core/text/envelope.ts';
import { findingsEnvelope } from '../../core/text/evidence.ts';
import { lines, listed } from '../../core/text/excerpt.ts';
import { excerpt, reviewPacket } from '../../core/text/to-reviewer.ts';
import type { Copy } from './copies.ts';
import type { Sourced } from './findings.ts';
import { type Material, MOST_COMMITS } from './material.ts';

/** Where a reviewer finds the files. Without a recorded diff that is the workspace itself. */
export type Place = Omit<Copy, 'diff'> & Partial<Copy>;

const MOST_FILES_LISTED = 300;
const LOG_CHARACTERS = 6_000;

export const briefFor = (name: string): string =>
  `Review as ${name}: examine the change below, then call submit_review.`;

function standardOf({ requirements, rules }: Material): string {
  return lines(
    requirements
      ? `The requirements:\n${envelope('brief', {}, requirements)}`
      : 'No requirements were stated. Do not infer any, and do not report that as a gap.',
    rules.instructions.length > 0 && "The repository's conventions, from before the change:",
    ...rules.instructions.map(({ path, text }) => envelope('brief', { file: path }, text)),
  );
}

function packetOf(material: Material, place: Place, changes?: string): string {
  const { log, target, author } = material;
  const context = lines(
    target.pullRequest && envelope('note', { from: 'pull request' }, target.pullRequest.account),
    log &&
      envelope('note', { from: `commits, up to ${MOST_COMMITS}` }, excerpt(log, LOG_CHARACTERS)),
  );
  return lines(
    whereabouts(material, place),
    reviewPacket({ standard: standardOf(material), context, author }),
    changes,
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
      : `${author && unacceptedSpans(author).length > 0 ? 'The task changed no file that git sees' : 'There is no diff'}: check the report against the files.`,
  );
}

export function reviewerPacket(material: Material, place: Place, share: number): string {
  const { shares, left } = material;
  const text = shares[share]?.text;
  const changes = lines(
    (shares.length > 1 || left.length > 0) &&
      `Below is share ${share + 1} of ${shares.length} of the diff. Judge only that; the rest is no gap of yours. Search the files before you call anything missing.`,
    text && verbatim('diff', text),
  );
  return packetOf(material, place, changes);
}

export function leadPacket(material: Material, place: Place, reported: readonly Sourced[]): string {
  const sourced = reported.map((each) => ({ ...each, issue: `${each.issue} (${each.sources})` }));
  return lines(
    material.shares.length === 1 ? reviewerPacket(material, place, 0) : packetOf(material, place),
    findingsEnvelope('reviewers', sourced),
  );
}
