/** The answers of `orchestration_status` and `list_subagents`. */

import type { Usage } from '../../contract/records.ts';
import type { BoardView, TaskPreview, Wait } from '../../contract/views.ts';
import { MEASURES } from '../../contract/vocabulary.ts';
import { amount } from '../budget.ts';
import { SHOWN } from '../limits.ts';
import { filesOf, reviewsOf } from '../model/result.ts';
import { attemptOf, runsOf, type Task } from '../model/task.ts';
import { Refusal } from '../refusal.ts';
import { describeTokens, measured, totalTokens, usageBy } from '../usage.ts';
import { previewOf } from '../views.ts';
import { envelope } from './envelope.ts';
import { caveats, checkEnvelope, findingsEnvelope } from './evidence.ts';
import { head, lines, listed } from './excerpt.ts';
import { fullReport, resultPage } from './results.ts';
import { noteEnvelope } from './to-child.ts';
import { errorEnvelope, helpEnvelope } from './to-parent.ts';

const MOST_ROWS = 50;

function describeUsage(usage: Usage): string {
  const figure = usage.unpriced
    ? `at least ${amount(usage.cost)} (${usage.unpriced} tokens have no price)`
    : amount(usage.cost);
  const cost =
    usage.cost > 0
      ? `, cost ${usage.unmetered && !usage.unpriced ? 'at least ' : ''}${figure}`
      : '';
  return `${describeTokens(usage)}, ${Math.round(usage.seconds)} s${cost}`;
}

/** Holds nothing that a child wrote, so it needs no envelope. */
export function taskLine(task: TaskPreview): string {
  const detail = task.wait
    ? task.reason
    : (task.cause ?? task.verdict ?? task.gates ?? (task.undone && 'undone'));
  const { size, done, failed } = task.progress ?? {};
  const progress = size ? `, ${done} of ${size} done, ${failed} failed` : '';
  const proof = task.proof && task.proof !== detail ? `, ${task.proof}` : '';
  const usage =
    totalTokens(task.usage) > 0 || task.usage.unmetered ? `; ${describeUsage(task.usage)}` : '';
  return `${task.id} (${task.agent}): ${task.status}${detail ? `, ${detail}` : ''}${proof}${progress}${usage}`;
}

function section(title: string, rows: readonly string[]): string | false {
  const rest = rows.length - MOST_ROWS;
  return (
    rows.length > 0 && lines(`${title}:`, ...rows.slice(0, MOST_ROWS), rest > 0 && `… ${rest} more`)
  );
}

function usageLines(view: BoardView): string[] {
  if (view.usageRows.length === 0) return [];
  const by = (field: 'role' | 'model'): string =>
    usageBy(view.usageRows, field)
      .map(([name, usage]) => `${name} ${describeUsage(usage)}`)
      .join('; ');
  const limits = MEASURES.filter((measure) => view.budget[measure] !== undefined).map(
    (measure) =>
      `Budget: ${amount(measured(view.usage, measure))} of ${view.budget[measure]} ${measure}`,
  );
  return [
    `Total: ${describeUsage(view.usage)}`,
    `By role: ${by('role')}`,
    `By model: ${by('model')}`,
    ...limits,
  ];
}

export const helpLines = ({ helpRequests }: BoardView): string[] =>
  helpRequests.map((request) =>
    envelope(
      'need_help',
      {
        id: request.id,
        intent: request.intent,
        child: request.childId,
        task: request.taskId,
        state: request.answered ? 'answered' : request.helperId && `with ${request.helperId}`,
      },
      head(request.content, SHOWN.preview),
    ),
  );

export function overview(view: BoardView, history: readonly TaskPreview[]): string {
  const hasTasks = view.active.length + view.queue.length + history.length > 0;
  return lines(
    !hasTasks && 'No tasks yet.',
    view.paused && 'The queue is paused until the user resumes it.',
    section('Help requests', helpLines(view)),
    section('Active', view.active.map(taskLine)),
    section('Queued', view.queue.filter(({ group }) => !group).map(taskLine)),
    section(
      'Latest finished',
      history.filter(({ group, status }) => !group || status === 'failed').map(taskLine),
    ),
    section('Latest notes', view.notes.slice(-10).map(noteEnvelope)),
    hasTasks && section('Usage', usageLines(view)),
  );
}

/** `withBrief` is for a reader that did not write the brief itself. */
export function taskStatus(
  task: Task,
  wait: Wait | undefined,
  offset: number,
  withBrief = false,
): string {
  const { length } = fullReport(task);
  if (offset > 0) {
    if (offset < length) return resultPage(task, offset, SHOWN.page);
    throw new Refusal(
      'bad_argument',
      `offset ${offset} is past the end of the result, which has ${length} characters.`,
    );
  }
  const preview = previewOf(task, wait);
  const review = reviewsOf(task).at(-1);
  const findings = preview.verdict ? undefined : (attemptOf(task).findings ?? review?.findings);
  const changed = filesOf(task.attempts, 'files');
  return lines(
    taskLine(preview),
    preview.childId &&
      `Child ${preview.childId}, model ${preview.model}, ${runsOf(task).length} run(s).`,
    withBrief && envelope('brief', { task: task.id }, head(task.prompt, SHOWN.reason)),
    task.help && helpEnvelope(task, task.help),
    task.outcome?.reason && errorEnvelope(task, task.outcome.reason),
    checkEnvelope(task),
    caveats(task),
    !!findings?.length && findingsEnvelope(review?.by ?? task.id, findings),
    changed.length > 0 && envelope('changes', { task: task.id }, listed(changed, 100)),
    length > 0 && resultPage(task, 0, SHOWN.page),
  );
}

export function children(tasks: readonly TaskPreview[]): string {
  const rows = tasks
    .filter((task) => task.childId)
    .map(
      (task) => `${task.childId}: task ${task.id} (${task.agent}), ${task.status}, ${task.model}`,
    );
  return section('Children, open ones first', rows) || 'No children yet.';
}
