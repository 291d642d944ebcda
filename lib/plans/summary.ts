/** A run's progress and its end, for a person at a terminal. */

import type { Usage } from '../contract/records.ts';
import type { ReportedTask, RunOutcome, RunReport } from '../contract/report.ts';
import { keyOf, type ParentId, type TaskId } from '../contract/vocabulary.ts';
import { amount } from '../core/budget.ts';
import { SHOWN } from '../core/limits.ts';
import { openTask, openTasks } from '../core/model/board.ts';
import { proofOf } from '../core/model/gates.ts';
import { isOpen, stageOf, statusOf, type Task } from '../core/model/task.ts';
import { head, lines, listed } from '../core/text/excerpt.ts';
import { describeTests } from '../core/text/tests.ts';
import { describeTokens } from '../core/usage.ts';
import type { Services } from '../engine/job.ts';

const MOST_LISTED = 50;

/** A child's words must not move the cursor, or pass for a command to a CI runner. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]/gu, ' ').replace(/^(\s*):(?=:)|#(?=#\[)/gm, '$& ');

const indented = (text: string): string => text.replace(/^/gm, '    ');

function lineOf(task: ReportedTask): string {
  const { id, item, status, cause, proof, reason, question } = task;
  const { inPlaceBecause, leftBehind, noLongerIgnored, updatePackages } = task;
  const detail = cause ?? proof;
  const evidence = describeTests(task);
  return lines(
    `${id}${item === undefined ? '' : ` (${head(item, 80)})`}: ${status}${detail ? `, ${detail}` : ''}`,
    status !== 'cancelled' && reason && indented(head(reason, SHOWN.reason)),
    task.output && status !== 'cancelled' && indented(task.output.trimEnd()),
    proof === 'unproven' && task.why && indented(`Unproven, since ${task.why}.`),
    evidence && indented(evidence),
    task.commit && indented(`Committed to ${task.branch}, as ${task.commit.slice(0, 8)}.`),
    task.mergedByCode &&
      indented(`Merged by code, with both sides kept: ${listed(task.mergedByCode)}`),
    question && indented(`It asks: ${question}`),
    inPlaceBecause && indented(`It worked in place, because ${inPlaceBecause}.`),
    leftBehind &&
      indented(`Left behind, as ignored files or copies of them: ${listed(leftBehind)}`),
    noLongerIgnored &&
      indented(`Git no longer ignores these files of yours: ${listed(noLongerIgnored)}`),
    updatePackages && indented(`To update your own packages, run: ${updatePackages}`),
  );
}

const HEADLINES: Readonly<Record<RunOutcome, string>> = {
  done: 'Done',
  invalid: 'Nothing ran',
  failed: 'Failed',
  needs_person: 'A person is needed',
};

function describeSpending(usage: Usage): string {
  const isPart = usage.unpriced || usage.unmetered;
  const cost = usage.cost > 0 ? `, ${isPart ? 'at least ' : ''}$${amount(usage.cost)}` : '';
  return `; ${describeTokens(usage)}${cost}`;
}

export function summaryOfRun({ outcome, problems, tasks, usage }: RunReport): string {
  const counts = [...Map.groupBy(tasks, ({ status }) => status)].map(
    ([status, { length }]) => `${length} ${status}`,
  );
  const urgencyOf = ({ status, question }: ReportedTask): number =>
    question ? 2 : Number(status === 'failed');
  const shown =
    tasks.length > MOST_LISTED
      ? tasks.toSorted((a, b) => urgencyOf(b) - urgencyOf(a)).slice(0, MOST_LISTED)
      : tasks;
  return lines(
    ...shown.map(lineOf),
    tasks.length > shown.length &&
      `… and ${tasks.length - shown.length} more, which --report lists.`,
    ...problems,
    `${HEADLINES[outcome]}${counts.length > 0 ? `: ${counts.join(', ')}${describeSpending(usage)}` : ''}.`,
  );
}

/** Prints a line whenever a task starts, enters another stage or ends. Returns the function that stops it. */
export function showProgress(
  { boards, ledger }: Services,
  parentId: ParentId,
  print: (line: string) => void,
): () => void {
  const shown = new Map<TaskId, string>();
  const show = (task: Task): void => {
    const status = statusOf(task);
    const detail = task.outcome
      ? (task.outcome.cause ?? proofOf(task))
      : status === 'checking' && stageOf(task).kind;
    const state = detail ? `${status} (${detail})` : status;
    if (status !== 'queued' && shown.get(task.id) !== state) print(`${task.id}: ${state}`);
    if (isOpen(task)) shown.set(task.id, state);
    else shown.delete(task.id);
  };
  return boards.onCommit((id) => {
    const board = id === parentId ? boards.held(id) : undefined;
    if (!board) return;
    const ended = [...shown.keys()].filter((each) => !openTask(board, each));
    for (const each of ended) {
      const task = ledger.recall(parentId, keyOf(each));
      if (task) show(task);
    }
    for (const task of openTasks(board)) if (!task.owner) show(task);
  });
}
