/** Turns a format-1 task into attempts and stages. Where row and journal differ, the row is right. */

import type { Usage } from '../../contract/records.ts';
import { keyOf, OUTCOMES } from '../../contract/vocabulary.ts';
import { withChange } from '../../core/evolve-attempt.ts';
import { withAttempt } from '../../core/evolve-task.ts';
import type { Attempt } from '../../core/model/attempt.ts';
import { checksOf, reviewsOf } from '../../core/model/result.ts';
import type { Stage } from '../../core/model/stage.ts';
import { attemptOf, isOpen, runsOf, stageOf, statusOf, type Task } from '../../core/model/task.ts';
import { addUsage, NO_USAGE } from '../../core/usage.ts';
import { readable, readTask } from '../rows.ts';
import { guessEvents } from './guess.ts';
import { memoFrom, noticeFrom, specFrom } from './records.ts';
import type { OldEvent, OldTask } from './shapes.ts';
import { Timeline } from './timeline.ts';
import { withUnpriced } from './usage.ts';

/** The first attempt gets what the others leave, so that the task's total stays as it was. */
function withUsage(row: OldTask, task: Task): Task {
  const spent = withAttempt(task, (latest) => ({
    ...latest,
    usage: withUnpriced(row.spent, latest.usage.unpriced),
  }));
  const later = spent.attempts.slice(1).reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);
  const rest = (measure: Exclude<keyof Usage, 'unpriced' | 'unmetered'>): number =>
    Math.max(0, row.usage[measure] - later[measure]);
  const usage = {
    input: rest('input'),
    cachedInput: rest('cachedInput'),
    output: rest('output'),
    cost: rest('cost'),
    seconds: rest('seconds'),
  };
  return withAttempt(
    spent,
    (first) => ({ ...first, usage: withUnpriced(usage, first.usage.unpriced) }),
    0,
  );
}

/** The row's list of files wins over the journal's, which still names a stray file after it was put back. */
function withFiles(row: OldTask, task: Task, marked: number | undefined): Task {
  const listed = new Set(task.attempts.flatMap(({ change }) => change.files));
  const attempts = task.attempts.map((attempt, index) => {
    const { base, mayHaveWritten } = attempt.change;
    const isLatest = attempt === attemptOf(task);
    const hasMark = marked === undefined ? isLatest : index === marked;
    const own = new Set(attempt.change.files);
    const isOwn = (file: string): boolean => own.has(file) || (isLatest && !listed.has(file));
    const files = row.changed.filter(isOwn);
    return withChange(attempt, {
      base: base ?? (files.length > 0 || hasMark ? row.baseline : undefined),
      unlistedSince: hasMark ? row.mark : undefined,
      files,
      strayed: row.strayed.filter(isOwn),
      neighbours: hasMark || isLatest ? row.neighbours : [],
      mayHaveWritten: mayHaveWritten || files.length > 0,
    });
  });
  return { ...task, attempts };
}

function latestFrom(row: OldTask, attempt: Attempt, isRestored: boolean): Attempt {
  const { childId, claimed, findings, verdict, warned, memo } = row;
  const withMemo = (stage: Stage): Stage =>
    stage.kind === 'conduct' && memo ? { ...stage, evidence: { memo: memoFrom(memo) } } : stage;
  return {
    ...attempt,
    childId,
    claimed,
    findings,
    verdict,
    warned,
    isHelping: attempt.isHelping && row.lent === true,
    earlier: row.earlier,
    // Format 1 wiped the report of an attempt that came to nothing, but its journal has it.
    report: isRestored ? attempt.report : row.result,
    stages: attempt.stages.map(withMemo),
  };
}

function build(row: OldTask, events: readonly OldEvent[]): Task {
  const { attempts, standing, marked } = new Timeline(row, events);
  const { createdAt, place, awaiting, parts, amendments, notesSeen, help, cause, reason } = row;
  const status = OUTCOMES.find((outcome) => outcome === row.status);
  const task: Task = {
    ...specFrom(row),
    createdAt,
    plan: row.batch,
    place,
    awaiting,
    parts,
    amendments,
    attempts,
    standing,
    outcome: status && { status, at: row.endedAt ?? createdAt, cause, reason },
    inbox: row.mail.map(noticeFrom),
    help: help && { ...help, isAwaited: row.status === 'waiting' || undefined },
    notesSeen,
  };
  const isRestored = status === 'done' && standing !== attempts.length - 1;
  const whole = withAttempt(task, (latest) => latestFrom(row, latest, isRestored));
  return withFiles(row, withUsage(row, whole), marked);
}

const agreesWith = (row: OldTask, task: Task): boolean =>
  statusOf(task) === row.status &&
  runsOf(task).length === row.runs.length &&
  runsOf(task).every(({ endedAt }, index) => endedAt === row.runs[index]?.endedAt) &&
  checksOf(task).length === row.checks.length &&
  reviewsOf(task).length === row.reviews.length &&
  stageOf(task).round === row.rework + 1;

/** The task as the ledger would read it back, or undefined if it would be unreadable. */
const asStored = (task: Task): Task | undefined =>
  readable(
    readTask({ key: keyOf(task.id), ended: isOpen(task) ? null : 0, body: JSON.stringify(task) }),
  );

/** Without the journal, the rounds of rework that are used up must still count. */
function guessed(row: OldTask): Task {
  return withAttempt(build(row, guessEvents(row)), (attempt) => ({
    ...attempt,
    stages: attempt.stages.map((stage, index, { length }) =>
      index === length - 1 ? { ...stage, round: row.rework + 1 } : stage,
    ),
  }));
}

/** Nothing if the row contradicts itself, as a done task with no run of its check would. */
export function taskFrom(row: OldTask, events: readonly OldEvent[]): Task | undefined {
  const task = build(row, events);
  return (agreesWith(row, task) && asStored(task)) || asStored(guessed(row));
}
