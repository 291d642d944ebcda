/** What the runtime reports about a run. A report for a run that has ended changes nothing. */

import type { Cause, TaskId } from '../../contract/vocabulary.ts';
import { lineage } from '../board.ts';
import {
  describePressure,
  overBudget,
  pressuresOn,
  shareOf,
  tightest,
  WARN_AT,
} from '../budget.ts';
import type { Draft } from '../draft.ts';
import { envelope } from '../envelope.ts';
import { hasOrders, isOrder, post, topics } from '../letters.ts';
import { SHOWN } from '../limits.ts';
import { inScope } from '../scope.ts';
import { type Help, isCurrentRun, type Task } from '../task.ts';
import { head, lines } from '../text/excerpt.ts';
import { budgetWarning, input, terms } from '../text/to-child.ts';
import { errorEnvelope, helpEnvelope } from '../text/to-parent.ts';
import { enterGates } from './gates.ts';
import { notesFor, shareNotes } from './notes.ts';
import { closeRun, fail } from './outcome.ts';

export interface RunRef {
  readonly id: TaskId;
  /** Counts from 1. */
  readonly run: number;
}

export type Ending =
  | { readonly kind: 'completed'; readonly text: string }
  | { readonly kind: Cause; readonly reason: string; readonly text?: string };

export function currentTask(draft: Draft, { id, run }: RunRef): Task | undefined {
  const task = draft.find(id);
  return task && isCurrentRun(task, run) ? task : undefined;
}

/** What a fresh child gets beside its prompt. Empty when there is nothing to say. */
function opening(draft: Draft, task: Task, lessons: readonly string[]): string {
  // In the session that kept it, a lesson is on the board as well.
  const noted = notesFor(draft.board, task).map(({ text }) => text);
  return lines(
    terms(task),
    ...task.after.map((id) => input(draft.task(id))),
    ...lessons.filter((text) => !noted.includes(text)).map((text) => envelope('lesson', {}, text)),
  );
}

export function startRun(draft: Draft, id: TaskId, lessons: readonly string[] = []): void {
  const task = draft.task(id);
  const reason = overBudget(pressuresOn(draft.board, draft.rules, task, draft.now));
  if (reason) {
    fail(draft, id, 'over_budget', reason);
    return;
  }
  // The opening waits in the mail until a child has it, however many starts that takes.
  const text = task.runs.length === 0 ? opening(draft, task, lessons) : '';
  if (text) post(draft, id, { text, wake: 'never' });
  draft.emit({ type: 'run_started', id });
}

/** Runs before each of the child's model requests. Returns the ending, if it must not be made. */
export function beforeRequest(draft: Draft, ref: RunRef): Ending | undefined {
  const task = currentTask(draft, ref);
  if (!task) return { kind: 'interrupted', reason: 'The run had already ended.' };
  if (task.help?.run === ref.run || task.findings) return { kind: 'completed', text: '' };
  const pressures = pressuresOn(draft.board, draft.rules, task, draft.now);
  const reason = overBudget(pressures);
  if (reason) return { kind: 'over_budget', reason };
  const pressure = tightest(pressures);
  if (pressure && shareOf(pressure) >= WARN_AT && !task.warned) {
    draft.emit({ type: 'budget_warned', id: task.id });
    post(draft, task.id, { text: budgetWarning(task, describePressure(pressure)), wake: 'never' });
  }
  shareNotes(draft, task);
  return undefined;
}

/**
 * Files in a concurrent writer's scope are that writer's; the rest are this task's. `sinceBaseline`
 * lists all that differs from before its first run, so that a stray it has undone can be dropped.
 */
export function recordChanges(
  draft: Draft,
  id: TaskId,
  files: readonly string[],
  sinceBaseline?: readonly string[],
): void {
  const task = draft.task(id);
  const { writes, neighbours } = task;
  const isOwn = (file: string): boolean => !writes || inScope(writes, file);
  const changed = files.filter((file) => isOwn(file) || !inScope(neighbours, file));
  draft.emit({ type: 'files_changed', id, changed, strayed: changed.filter((f) => !isOwn(f)) });
  const reverted = sinceBaseline ? task.strayed.filter((f) => !sinceBaseline.includes(f)) : [];
  if (reverted.length > 0) draft.emit({ type: 'files_reverted', id, files: reverted });
  // What a helper wrote is part of the work that its owner's reviewer must see. An owner with a
  // mark will find those files itself.
  for (const owner of changed.length > 0 ? lineage(draft.board, task).slice(1) : []) {
    if (!owner.mark) draft.emit({ type: 'files_changed', id: owner.id, changed, strayed: [] });
  }
}

/** Parks the task with its request open, and tells the parent. */
function waitForHelp(draft: Draft, task: Task, help: Help, problem?: string): void {
  draft.emit({ type: 'task_waiting', id: task.id });
  const preview = helpEnvelope(task, help, head(help.content, SHOWN.preview));
  post(draft, undefined, {
    text: lines(helpEnvelope(task, help), problem),
    line: lines(preview, problem),
    wake: 'now',
    topic: topics.help(help.id),
  });
}

/** Handles an ending while a help request is open. Returns false if it is an ordinary failure. */
function endWithHelpOpen(draft: Draft, task: Task, help: Help, ending: Ending): boolean {
  if (help.run === task.runs.length) {
    closeRun(draft, task.id, 'asked');
    const isAnswered = task.mail.some(({ topic }) => topic === topics.help(help.id));
    if (isAnswered) draft.emit({ type: 'task_requeued', id: task.id, keepsClaim: false });
    else waitForHelp(draft, task, help);
    return true;
  }
  if (ending.kind !== 'start_failed') return false;
  closeRun(draft, task.id, ending.kind);
  const problem = lines(
    'The answer could not be delivered. It is kept, and continue tries again.',
    errorEnvelope(task, ending.reason),
  );
  waitForHelp(draft, task, help, problem);
  return true;
}

type Failure = Exclude<Ending, { kind: 'completed' }>;

/** Why the run gave nothing to go on with, if it did not. */
function failureOf(task: Task, ending: Ending): Failure | undefined {
  // Findings that were handed in stand, however the reviewer's turn then ended.
  if (task.findings) return undefined;
  if (ending.kind !== 'completed') return ending;
  if (task.mail.some((letter) => isOrder(letter) && letter.offeredAs)) {
    const reason =
      "The child's log lacks the last message sent to it: its answer is either to that message " +
      'or to an earlier one.';
    return { kind: 'ambiguous', reason };
  }
  const isReviewer = task.purpose.kind === 'reviewer';
  if (hasOrders(task) || (!isReviewer && ending.text.trim())) return undefined;
  const lacking = isReviewer ? 'calling submit_review' : 'a report';
  const reason = `The child ended its turn without ${lacking}: it either finished or gave up.`;
  return { kind: 'ambiguous', reason };
}

export function endRun(draft: Draft, ref: RunRef, ending: Ending): void {
  const task = currentTask(draft, ref);
  if (!task || (task.help && endWithHelpOpen(draft, task, task.help, ending))) return;
  const failure = failureOf(task, ending);
  const text = ending.text?.trim() ? ending.text : undefined;
  closeRun(draft, task.id, failure?.kind ?? 'completed', { text });
  if (failure) fail(draft, task.id, failure.kind, failure.reason);
  else enterGates(draft, task.id);
}
