/** What came of a run, for a script to read. */

import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { pagesOfFinished } from '../app/views/finished-tasks.ts';
import { inEnglish } from '../contract/messages.ts';
import type { Plan } from '../contract/records.ts';
import type { ReportedTask, RunReport } from '../contract/report.ts';
import type { Wait } from '../contract/views.ts';
import type { ParentId, Proof } from '../contract/vocabulary.ts';
import { topics } from '../core/inbox.ts';
import { type Board, emptyBoard, lineage, openTasks } from '../core/model/board.ts';
import { testEvidenceOf } from '../core/model/evidence.ts';
import { proofOf, unprovenBecause } from '../core/model/gates.ts';
import { memberId } from '../core/model/group.ts';
import { brokenInEarnest } from '../core/model/labels.ts';
import { aftermathOf, checksOf, filesOf, resultAttemptOf, resultOf } from '../core/model/result.ts';
import { isKind } from '../core/model/stage.ts';
import {
  isOpen,
  stageOf,
  statusOf,
  type Task,
  unansweredHelp,
  usageOf,
} from '../core/model/task.ts';
import { isRecord } from '../core/records.ts';
import { isRefusal, messageOf } from '../core/refusal.ts';
import { waitsById } from '../core/schedule.ts';
import { listed } from '../core/text/excerpt.ts';
import { describeWait } from '../core/text/to-parent.ts';
import { addUsage, NO_USAGE, totalUsage } from '../core/usage.ts';
import type { Services } from '../engine/job.ts';
import { cutSecrets } from '../system/known-secrets.ts';
import { writeWhole } from '../system/write-whole.ts';

function tasksOf({ ledger }: Services, board: Board): Task[] {
  const finished = pagesOfFinished(ledger, board.parentId, ({ owner }) => !owner);
  const tasks = [openTasks(board), ...finished].flat();
  return tasks.sort((a, b) => a.createdAt - b.createdAt || a.place - b.place);
}

const WHY: Readonly<Partial<Record<Proof, string>>> = {
  tests_changed: 'the check passes only because existing tests were edited or removed',
  unchanged: 'no file changed',
  unverified: 'no check has passed on its files as they are',
};

function failedOutputOf(task: Task): string | undefined {
  if (statusOf(task) === 'done') return resultAttemptOf(task).finalFailure?.output;
  const stage = stageOf(task);
  if (isKind(stage, 'hooks')) return stage.evidence.output;
  const last = checksOf(task).at(-1);
  return last && !last.passed ? last.output : undefined;
}

function reported(task: Task, wait: Wait | undefined, question: string | undefined): ReportedTask {
  const { id, item, outcome } = task;
  const [proof, because] = [proofOf(task), unprovenBecause(task)];
  return {
    id,
    item,
    question,
    status: statusOf(task),
    cause: outcome?.cause,
    proof,
    why: because ? inEnglish(because) : proof && WHY[proof],
    ...testEvidenceOf(task),
    output: failedOutputOf(task),
    // Secrets are cut here, since a provider's error or the orchestrator's own report never went
    // through `Site.outward`.
    reason: wait ? describeWait(wait) : outcome?.reason && cutSecrets(outcome.reason),
    changed: filesOf(task.attempts, 'files'),
    ...aftermathOf(task),
    result: cutSecrets(resultOf(task)),
    usage: usageOf(task),
  };
}

/** The items of a group that no task was made for. */
function notBegun(group: Task, made: ReadonlySet<string>): ReportedTask[] {
  const status = isOpen(group) ? 'queued' : 'cancelled';
  return (group.fanOut?.items ?? [])
    .map(
      (entry): ReportedTask => ({
        id: memberId(group.id, entry),
        item: entry.item,
        status,
        changed: [],
        result: '',
        usage: NO_USAGE,
      }),
    )
    .filter(({ id }) => !made.has(id));
}

/**
 * A failure counts unless it was cancelled afterwards, or a later task with the same brief is done.
 * The same check shows nothing, since unrelated tasks share one such as `npm test`.
 */
function unresolved(tasks: readonly Task[]): Task[] {
  const briefOf = ({ access, prompt }: Task): string => `${access} ${prompt}`;
  const doneAt = new Map(
    tasks
      .filter((task) => statusOf(task) === 'done')
      .map((task) => [briefOf(task), task.createdAt]),
  );
  const dismissed = new Set<string | undefined>(
    tasks.filter((task) => task.isDismissed || statusOf(task) === 'cancelled').map(({ id }) => id),
  );
  return tasks.filter((task) => {
    if (
      // A group's failure is that of its tasks, if any of them failed.
      task.tally?.failed.length ||
      task.outcome?.status !== 'failed' ||
      dismissed.has(task.id) ||
      dismissed.has(task.group)
    )
      return false;
    return (doneAt.get(briefOf(task)) ?? 0) < task.outcome.at;
  });
}

function finalCheckProblems({ ledger }: Services, board: Board, tasks: readonly Task[]): string[] {
  const plans = [...new Set(tasks.map(({ plan }) => plan))].flatMap(
    (id) => ledger.recallPlan(board.parentId, id) ?? [],
  );
  const broken = brokenInEarnest(board.head).filter((id) => tasks.some((task) => task.id === id));
  const last = plans.toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0)).at(-1);
  const hasPassedSince = ({ check, endedAt = 0 }: Plan): boolean =>
    plans.some(
      (plan) => plan.check === check && plan.finalCheck === 'passed' && plan.startedAt >= endedAt,
    ) ||
    tasks.some(
      (task) =>
        !task.fanOut &&
        task.gates.check === check &&
        task.outcome?.status === 'done' &&
        task.outcome.at >= endedAt,
    );
  const failsOwnCheck = plans.some(
    (plan) =>
      plan.failsOwnCheck &&
      !hasPassedSince(plan) &&
      (plan.branches || board.head.brokenChecks?.includes(plan.check ?? '')),
  );
  if (!last?.finalFailure?.error && broken.length === 0 && !failsOwnCheck) return [];
  const told = board.inbox.findLast(({ topic }) => topic === topics.finalCheck);
  if (told) return [told.line ?? told.text];
  if (broken.length > 0) return [`The final check failed, for ${listed(broken)}.`];
  const error = last?.finalFailure?.error;
  return [error ? `The final check could not run: ${error}` : 'The final check failed.'];
}

/** Of all the session's tasks, or only of one plan's. */
export function reportOn(app: Services, parentId: ParentId, plan?: string): RunReport {
  const board = app.boards.peek(parentId) ?? emptyBoard(parentId);
  const { rules, now } = app.boards.draft(board);
  const tasks = tasksOf(app, board).filter(
    (task) => !task.owner && (plan === undefined || task.plan === plan),
  );
  const waits = waitsById(board, rules, now);
  const askers = openTasks(board).filter(unansweredHelp);
  const questions = new Map(
    askers.map((asker) => [lineage(board, asker).at(-1)?.id, asker.help?.content]),
  );
  const made = new Set(tasks.map(({ id }) => id));
  const rows = tasks.flatMap((task) =>
    task.fanOut ? notBegun(task, made) : reported(task, waits.get(task.id), questions.get(task.id)),
  );
  const failed = unresolved(tasks);
  const problems = finalCheckProblems(app, board, tasks);
  const needsPerson = tasks.some(isOpen) || (plan === undefined && board.head.awaitsBudget);
  return {
    outcome: failed.length + problems.length > 0 ? 'failed' : needsPerson ? 'needs_person' : 'done',
    problems,
    tasks: rows,
    // The session's total has the orchestrator's own tokens too.
    usage:
      plan === undefined
        ? totalUsage(board.head.usage)
        : rows.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE),
  };
}

export const reportOfRefusal = (error: unknown): RunReport => ({
  outcome: isRefusal(error, 'over_budget') ? 'needs_person' : 'invalid',
  problems: [messageOf(error)],
  tasks: [],
  usage: NO_USAGE,
});

/** Writes `null` for a count of 0 when a run was unmetered, since the count is then unknown. */
const unknownAsNull = (key: string, value: unknown): unknown =>
  key === 'usage' && isRecord(value) && value.unmetered
    ? Object.fromEntries(
        Object.entries(value).map(([name, count]) => [
          name,
          count === 0 && name !== 'seconds' ? null : count,
        ]),
      )
    : value;

/** It appears whole or not at all. Synchronous, because a signal may be about to end the process. */
export function writeRunReport(path: string, report: RunReport): void {
  mkdirSync(dirname(path), { recursive: true });
  writeWhole(path, `${JSON.stringify(report, unknownAsNull, 2)}\n`, { mode: 0o666 });
}
