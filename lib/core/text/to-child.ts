/** What children are told. Only the parent's and the user's own words stand outside an envelope. */

import type { Actor } from '../../contract/vocabulary.ts';
import type { Note } from '../board.ts';
import { envelope } from '../envelope.ts';
import { SHOWN } from '../limits.ts';
import { type Finding, fullResult, type Help, type Task } from '../task.ts';
import { lines, listed, page } from './excerpt.ts';
import { findingsEnvelope, restOf, resultEnvelope, resultPage } from './results.ts';
import { checkEnvelope } from './to-parent.ts';

const REPORT_AGAIN = 'Then give your whole report again.';

export const HELPER_BRIEF = 'Answer the forwarded help request. Your report goes to its asker.';

export const RESUME_AFTER_RESTART = 'You were cut off by a restart. Go on with your task.';

export function terms(task: Task): string {
  return lines(
    task.writes && `Write only within: ${task.writes.join(', ')}`,
    task.check && `Your work is accepted when this passes: ${task.check}`,
  );
}

export const input = (upstream: Task): string => resultPage(upstream, 0, SHOWN.resultToTask);

export function message(from: Actor, prompt: string, help?: Help): string {
  const author = from === 'user' ? 'the user' : 'Sisyphus';
  return `${help ? `Answer to ${help.id} from` : 'From'} ${author}:\n${prompt}`;
}

export const forwardedHelp = (asker: Task, help: Help): string =>
  envelope(
    'forwarded-help',
    { from: help.id, intent: help.intent, 'source-child': asker.childId },
    help.content,
  );

/** Only the helper's last answer: anything earlier was for its own task. */
export function helperAnswer(helper: Task, help: Help): string {
  const answer = helper.result ?? '';
  const { text, next } = page(answer, 0, SHOWN.resultToTask);
  const start = fullResult(helper).length - answer.length;
  return lines(
    `Answer to ${help.id}:`,
    resultEnvelope(helper, text, { agent: helper.agent }),
    next !== undefined && restOf(helper, start + next),
  );
}

export const checkRework = (task: Task): string =>
  lines(
    `The check failed: ${task.check}`,
    checkEnvelope(task),
    `Fix the cause, without weakening the check. ${REPORT_AGAIN}`,
  );

export const reviewRework = (from: string, blockers: readonly Finding[]): string =>
  lines(
    'A reviewer blocked your work.',
    findingsEnvelope(from, blockers),
    `Fix each finding, or rebut it with evidence. ${REPORT_AGAIN}`,
  );

/** A reviewer that merely stopped early would approve what it has not read. */
export const budgetWarning = ({ purpose }: Task, budget: string): string =>
  `You have nearly spent ${budget}. Wrap up now: ${
    purpose.kind === 'reviewer'
      ? 'call submit_review, with a gap for whatever you have not reviewed.'
      : 'report what is done and what is not.'
  }`;

export const noteEnvelope = (note: Note): string =>
  envelope('note', { from: note.from ?? 'Sisyphus', to: note.to }, note.text);

export const REVIEWER_BRIEF = 'Review the work below against its brief, then call submit_review.';

/** Without the later instructions, a reviewer would block what the parent has since ruled on. */
export const amendedBrief = ({ prompt, amendments }: Task): string =>
  amendments
    ? lines(prompt, '\nLater instructions, which take precedence:', ...amendments)
    : prompt;

function changesEnvelope(task: Task, diff: string | undefined): string {
  if (task.access === 'read') return 'The task was read-only.';
  if (diff === undefined) return 'No diff is available for this workspace: read the files.';
  if (task.changed.length === 0) return 'The task changed no files.';
  const { text, next } = page(diff, 0, SHOWN.diff);
  return lines(
    envelope('changes', { files: listed(task.changed, 200) }, text),
    next !== undefined && 'The diff is cut short here: read the remaining files.',
  );
}

export function reviewPacket(task: Task, diff: string | undefined): string {
  const last = task.reviews.at(-1);
  const blockers = last?.findings.filter(({ kind }) => kind === 'blocking') ?? [];
  const report = page(fullResult(task), 0, SHOWN.resultToTask);
  return lines(
    envelope('brief', { task: task.id }, amendedBrief(task)),
    envelope('task-result', { id: task.id, status: task.status }, report.text),
    report.next !== undefined && 'The report is cut short here.',
    changesEnvelope(task, diff),
    task.check && `This check passed: ${task.check}`,
    last && blockers.length > 0 && 'The author had to fix or rebut these:',
    last && blockers.length > 0 && findingsEnvelope(last.by, blockers),
  );
}
