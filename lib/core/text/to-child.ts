/** What children are told. Only the parent's and the user's own words stand outside an envelope. */

import { inEnglish } from '../../contract/messages.ts';
import type { Help } from '../../contract/records.ts';
import type { NoteView } from '../../contract/views.ts';
import type { Actor } from '../../contract/vocabulary.ts';
import { SHOWN } from '../limits.ts';
import type { CheckResult } from '../model/check.ts';
import { traitsOf } from '../model/kinds.ts';
import { resultOf } from '../model/result.ts';
import { commandsOf } from '../model/spec.ts';
import { attemptOf, type Task } from '../model/task.ts';
import { envelope } from './envelope.ts';
import { conflictsEnvelope, openFindings } from './evidence.ts';
import { ends, lines } from './excerpt.ts';
import { changesLine, restOf, resultEnvelope, resultInShort } from './results.ts';

export const HELPER_BRIEF = 'Answer the forwarded help request. Your report goes to its asker.';

export const RESUME_AFTER_HOLD =
  'You were paused, which ended any background job of yours. Go on, and end with your whole report.';

export const RESUME_AFTER_RESTART = 'You were cut off by a restart. Go on with your task.';

const acceptance = ({ gates }: Task): string =>
  lines(
    ...commandsOf(gates).map((command) =>
      gates.areFound && command !== gates.check
        ? `This is run for you afterwards, and must show no newly broken test: ${command}`
        : `Your work is accepted when this passes: ${command}`,
    ),
  );

export function terms(task: Task): string {
  return lines(
    task.writes && `Write only within: ${task.writes.join(', ')}`,
    task.protected && `Never change: ${task.protected.join(', ')}`,
    acceptance(task),
    task.gates.prove &&
      'A test must fail without your change, and pass with it. Add one if need be.',
  );
}

export const input = (upstream: Task): string =>
  lines(resultInShort(upstream, SHOWN.resultToTask), changesLine(upstream), openFindings(upstream));

export function orderFrom(from: Actor, prompt: string, help?: Help): string {
  const author = from === 'user' ? 'the user' : 'Sisyphus';
  return `${help ? `Answer to ${help.id} from` : 'From'} ${author}:\n${prompt}`;
}

export const forwardedHelp = (asker: Task, help: Help): string =>
  envelope(
    'forwarded-help',
    { from: help.id, intent: help.intent, 'source-child': attemptOf(asker).childId },
    help.content,
  );

/** Only the helper's last answer: anything earlier was for its own task. */
export function helperAnswer(helper: Task, help: Help): string {
  const answer = attemptOf(helper).report ?? '';
  const { text, next } = ends(answer, SHOWN.resultToTask);
  const start = resultOf(helper).length - answer.length;
  return lines(
    `Answer to ${help.id}:`,
    resultEnvelope(helper, text, { agent: helper.agent }),
    next !== undefined && restOf(helper, start + next),
  );
}

/** A reviewer that merely stopped early would approve what it has not read. */
export const budgetWarning = (task: Task, budget: string): string =>
  `You have nearly spent ${budget}. Wrap up now: ${
    traitsOf(task).submitsFindings
      ? 'call submit_review, with a gap for whatever you have not reviewed.'
      : 'report what is done and what is not.'
  }`;

export const noteEnvelope = ({ from, to, state, text }: NoteView): string =>
  envelope('note', { from: from ?? 'Sisyphus', to, state }, text);

export const MERGE_AGAIN =
  'Your change could not land, because others changed the same files. Their work is now merged ' +
  'into yours: make both work. Your report stands, so end with one line, and add only what is new.';

/** What spares the author a look: the conflicts as they stand in the files, and the tasks on the other side. */
export interface ConflictBrief {
  readonly hunks: string;
  readonly rivals: readonly Pick<Task, 'id' | 'prompt'>[];
}

export const conflictsToResolve = (task: Task, { hunks, rivals }: ConflictBrief): string =>
  lines(
    conflictsEnvelope(task),
    hunks && envelope('changes', { state: 'the conflicts, by first line' }, hunks),
    rivals.length > 0
      ? 'The other side is the work of:'
      : "The other side is the user's own, or another session's.",
    ...rivals.map(({ id, prompt }) =>
      envelope('brief', { task: id }, ends(prompt, SHOWN.openPoints).text),
    ),
    "Resolve these, and keep what both sides meant. Between markers, the upper side is others' work " +
      'and the lower yours. HEAD has their version of each file, and ORIG_HEAD yours. A file that cannot be merged by lines holds only a note: choose a version.',
    attemptOf(task).change.conflicts?.some((file) => file.includes('~')) &&
      'A file whose name ends in ~ and an id had to make room. Move it or delete it.',
  );

export const installFailed = (command: string, result: CheckResult): string =>
  lines(
    "The project's packages could not be installed.",
    envelope(
      'check-output',
      { command, ended: 'error' in result ? result.error : inEnglish(result.ending) },
      result.output ?? '',
    ),
  );

export const CHECKOUT_LOST = 'Your edits since your last pause were lost. Look at the files again.';

export const GO_ON = 'Go on with your task.';

export const newTerms = (task: Task): string => lines('Your terms have changed.', terms(task));
