/** The `work` stage: one run of a child, from its place in the queue to its report. */

import { say, type Words } from '../../contract/messages.ts';
import type { Cause, TaskId } from '../../contract/vocabulary.ts';
import {
  describePressure,
  isParentSpent,
  overBudget,
  pressuresOn,
  shareOf,
  tightest,
} from '../budget.ts';
import { notesFor, shareNotes } from '../commands/notes.ts';
import { fail } from '../commands/outcome.ts';
import { pauseOverPrice } from '../commands/usage.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../inbox.ts';
import { traitsOf } from '../model/kinds.ts';
import { isOrder } from '../model/notice.ts';
import type { StageRef } from '../model/stage.ts';
import {
  attemptOf,
  hasOrders,
  hasRun,
  isAsking,
  reworksOf,
  stageOf,
  type Task,
} from '../model/task.ts';
import { turnOf } from '../model/turns.ts';
import { envelope } from '../text/envelope.ts';
import { lines, listed } from '../text/excerpt.ts';
import { budgetWarning, input, RESUME_AFTER_HOLD, terms } from '../text/to-child.ts';
import { WARN_AT } from '../usage.ts';
import { endStage, type StageEnd } from './flow.ts';
import { startTries } from './race.ts';

/** How the host saw a run end. */
export type Ending =
  | { readonly kind: 'completed'; readonly text: string }
  /** `unpriced` says which price a cost budget lacks, if that is why. */
  | { readonly kind: 'held'; readonly unpriced?: string; readonly text?: string }
  | { readonly kind: Cause; readonly reason: Words; readonly text?: string };

/** What a fresh child gets beside its prompt. Empty when there is nothing to say. */
export function opening(draft: Draft, task: Task, lessons: readonly string[] = []): string {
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
  // The opening waits in the inbox until a child has it, however many starts that takes.
  const isPosted = hasRun(task) || task.inbox.some(({ topic }) => topic === topics.opening);
  const text = isPosted ? '' : opening(draft, task, lessons);
  if (text) post(draft, id, { text, wake: 'never', topic: topics.opening });
  draft.emit({ type: 'stage_started', id });
  if (turnOf(task) === 'wanted') draft.emit({ type: 'turn_set', id, turn: 'held' });
  if (stageOf(task).kind === 'race') startTries(draft, draft.task(id));
}

/** Whether the child has asked for help or handed in its review, either of which ends its turn. */
export const hasConcluded = (task: Task): boolean =>
  isAsking(task) || attemptOf(task).findings !== undefined;

/** Runs before each of the child's model requests. Returns the ending, if it must not be made. */
export function beforeRequest(draft: Draft, ref: StageRef): Ending | undefined {
  const task = draft.taskAt(ref);
  if (!task) return { kind: 'interrupted', reason: 'The run had already ended.' };
  if (hasConcluded(task)) return { kind: 'completed', text: '' };
  const pressures = pressuresOn(draft.board, draft.rules, task, draft.now);
  const reason = overBudget(pressures);
  if (reason) return { kind: 'over_budget', reason };
  if (isParentSpent(draft.board, draft.rules, draft.now)) return { kind: 'held' };
  const pressure = tightest(pressures);
  if (pressure && shareOf(pressure) >= WARN_AT && !attemptOf(task).warned) {
    draft.emit({ type: 'budget_warned', id: task.id });
    post(draft, task.id, { text: budgetWarning(task, describePressure(pressure)), wake: 'never' });
  }
  shareNotes(draft, task);
  const { pagesAsked = [], pagesRead = [] } = attemptOf(task);
  if (pagesAsked.length > pagesRead.length) draft.emit({ type: 'pages_shown', id: task.id });
  return undefined;
}

type RunEnd = Omit<StageEnd<'work'>, 'kind'>;

const ambiguous = (reason: Words): RunEnd => ({ outcome: 'failed', cause: 'ambiguous', reason });

function unfitToLand(task: Task): RunEnd | undefined {
  const { conflicts = [], strayed, forbidden = [] } = attemptOf(task).change;
  if (!task.isolated) {
    // No rework: in the user's tree the edit may be their own, which the child must not put back.
    const reason = say('why.protectedInPlace', { files: listed(forbidden) });
    return forbidden.length > 0 ? { outcome: 'failed', cause: 'refused', reason } : undefined;
  }
  const rounds = reworksOf(task);
  if (conflicts.length > 0) {
    const reason = say('why.markers', { files: listed(conflicts), rounds });
    return { outcome: 'unresolved', cause: 'conflict', reason };
  }
  const reason = say(forbidden.length > 0 ? 'why.protected' : 'why.strayed', { rounds });
  return strayed.length + forbidden.length > 0
    ? { outcome: 'strayed', cause: 'refused', reason }
    : undefined;
}

function judge(task: Task, ending: Ending): RunEnd {
  if (isAsking(task)) return { outcome: 'asked', report: undefined };
  // Findings that were handed in stand, however the reviewer's turn then ended.
  if (attemptOf(task).findings) return { outcome: 'completed' };
  if (ending.kind === 'held') return { outcome: 'held', report: undefined };
  if (ending.kind !== 'completed') {
    const outcome = task.help && ending.kind === 'start_failed' ? 'answer_undelivered' : 'failed';
    return { outcome, cause: ending.kind, reason: ending.reason };
  }
  if (task.inbox.some((notice) => isOrder(notice) && notice.offeredAs)) {
    return ambiguous(
      "The child's log lacks the last message sent to it: its answer is either to that message " +
        'or to an earlier one.',
    );
  }
  const { submitsFindings } = traitsOf(task);
  if (hasOrders(task)) return { outcome: 'completed' };
  if (!submitsFindings && ending.text.trim()) return unfitToLand(task) ?? { outcome: 'completed' };
  return ambiguous(
    submitsFindings
      ? 'The child ended its turn without calling submit_review: it either finished or gave up.'
      : say('why.noReport'),
  );
}

export function endRun(draft: Draft, ref: StageRef, ending: Ending, until?: number): void {
  const task = draft.taskAt(ref);
  if (!task) return;
  const report = ending.text?.trim() ? ending.text : undefined;
  const unpriced = ending.kind === 'held' && ending.unpriced;
  if (unpriced) pauseOverPrice(draft, unpriced, task.plan);
  const end = judge(task, ending);
  if (end.outcome === 'held' && !unpriced && attemptOf(task).childId) {
    withdraw(draft, task.id, topics.held);
    post(draft, task.id, { text: RESUME_AFTER_HOLD, wake: 'now', topic: topics.held });
  }
  endStage(draft, ref, { kind: 'work', report, until, ...end });
}

/** Whether the only order that waits for its child is to resolve a conflict, which code may settle in its place. */
export function onlyResolves({ inbox }: Task): boolean {
  const orders = inbox.filter(isOrder);
  return (
    orders.length > 0 &&
    orders.every(({ topic, offeredAs }) => topic === topics.conflict && !offeredAs)
  );
}

/** The conflict has gone, or code has settled it. */
export function endWithoutChild(draft: Draft, ref: StageRef): void {
  if (!draft.taskAt(ref)) return;
  withdraw(draft, ref.id, topics.conflict);
  endStage(draft, ref, { kind: 'work', outcome: 'merged' });
}
