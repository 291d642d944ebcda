/** The answers of `orchestration_status` and `list_subagents`. */

import { amount, MEASURES, measured } from '../budget.ts';
import { envelope } from '../envelope.ts';
import { SHOWN } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import type { Wait } from '../schedule.ts';
import { fullResult, type Task } from '../task.ts';
import { totalTokens, type Usage, usageBy } from '../usage.ts';
import { type BoardView, type NoteView, previewOf, type TaskPreview } from '../views.ts';
import { head, lines, listed } from './excerpt.ts';
import { findingsEnvelope, resultPage } from './results.ts';
import { checkEnvelope, errorEnvelope, helpEnvelope } from './to-parent.ts';

const MOST_ROWS = 50;

function describeUsage(usage: Usage): string {
  const cost = usage.cost > 0 ? `, cost ${amount(usage.cost)}` : '';
  return `${totalTokens(usage)} tokens, ${Math.round(usage.seconds)} s${cost}`;
}

/** Holds nothing that a child wrote, so it needs no envelope. */
export function taskLine(task: TaskPreview): string {
  const detail = task.wait ? task.reason : (task.cause ?? task.verdict ?? task.gates);
  const usage = totalTokens(task.usage) > 0 ? `; ${describeUsage(task.usage)}` : '';
  return `${task.id} (${task.agent}): ${task.status}${detail ? `, ${detail}` : ''}${usage}`;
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

const noteLine = ({ from, to, state, text }: NoteView): string =>
  envelope('note', { from: from ?? 'Sisyphus', to, state }, text);

export function overview(view: BoardView, history: readonly TaskPreview[]): string {
  const help = view.helpRequests.map((request) =>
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
  return (
    lines(
      view.paused && 'The queue is paused until the user resumes it.',
      section('Help requests', help),
      section('Active', view.active.map(taskLine)),
      section('Queued', view.queue.map(taskLine)),
      section('Latest finished', history.map(taskLine)),
      section('Latest notes', view.notes.slice(-10).map(noteLine)),
      section('Usage', usageLines(view)),
    ) || 'No tasks yet.'
  );
}

export function taskStatus(task: Task, wait: Wait | undefined, offset: number): string {
  const { length } = fullResult(task);
  if (offset > 0) {
    if (offset < length) return resultPage(task, offset, SHOWN.page);
    throw new Refusal(
      'bad_argument',
      `offset ${offset} is past the end of the result, which has ${length} characters.`,
    );
  }
  const preview = previewOf(task, wait);
  const findings = task.verdict ? undefined : (task.findings ?? task.reviews.at(-1)?.findings);
  return lines(
    taskLine(preview),
    task.childId && `Child ${task.childId}, model ${preview.model}, ${task.runs.length} run(s).`,
    envelope('brief', { task: task.id }, head(task.prompt, SHOWN.reason)),
    task.help && helpEnvelope(task, task.help),
    task.reason && errorEnvelope(task, task.reason),
    checkEnvelope(task),
    !!findings?.length && findingsEnvelope(task.reviews.at(-1)?.by ?? task.id, findings),
    task.changed.length > 0 && envelope('changes', { task: task.id }, listed(task.changed, 100)),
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
