/** What the panel and the status tools show: plain data, with long texts cut to previews. */

import type { TaskId } from '../contract/vocabulary.ts';
import { type Board, type Note, openTask, openTasks, type PauseCause } from './board.ts';
import { parentBudget } from './budget.ts';
import type { Rules } from './draft.ts';
import { SHOWN } from './limits.ts';
import { queue, type Wait } from './schedule.ts';
import { type Budget, fullResult, type Help, modelOf, type Purpose, type Task } from './task.ts';
import { head } from './text/excerpt.ts';
import { verification } from './text/results.ts';
import { describeWait } from './text/to-parent.ts';
import { totalUsage, type Usage, type UsageRow } from './usage.ts';

const PREVIEW_FIELDS = [
  'id',
  'agent',
  'access',
  'status',
  'cause',
  'reason',
  'childId',
  'owner',
  'priority',
  'after',
  'review',
  'verdict',
  'createdAt',
  'endedAt',
  'usage',
  'prompt',
  'result',
] as const;

const DETAIL_FIELDS = [
  'prompt',
  'runs',
  'check',
  'checks',
  'reviews',
  'findings',
  'writes',
  'changed',
  'strayed',
  'budget',
  'spent',
  'rework',
  'parts',
  'help',
] as const;

const pick = <Key extends keyof Task>(task: Task, keys: readonly Key[]): Pick<Task, Key> =>
  Object.fromEntries(keys.map((key) => [key, task[key]])) as Pick<Task, Key>;

export interface TaskPreview extends Pick<Task, (typeof PREVIEW_FIELDS)[number]> {
  readonly kind: Purpose['kind'];
  readonly model?: string;
  /** What was verified, or `unverified`. */
  readonly gates?: string;
  readonly wait?: Wait;
  readonly runs: readonly Pick<Task['runs'][number], 'startedAt' | 'endedAt' | 'ending'>[];
}

export interface TaskDetail
  extends Omit<TaskPreview, 'runs'>,
    Pick<Task, (typeof DETAIL_FIELDS)[number]> {}

export interface HelpView extends Pick<Help, 'id' | 'intent' | 'content' | 'askedAt' | 'helperId'> {
  readonly taskId: TaskId;
  readonly agent: string;
  readonly childId?: string;
  /** An answer is on its way to the child. */
  readonly answered: boolean;
}

export interface NoteView extends Omit<Note, 'delivered'> {
  /** For a mention only. */
  readonly state?: 'pending' | 'delivered' | 'undelivered';
}

export interface BoardView {
  readonly active: readonly TaskPreview[];
  readonly queue: readonly TaskPreview[];
  readonly helpRequests: readonly HelpView[];
  /** Notices that the parent's log does not hold yet. */
  readonly undelivered: readonly { id: string; at: number; text: string }[];
  readonly notes: readonly NoteView[];
  readonly paused?: PauseCause;
  /** The user stopped the parent; notices wait for them. */
  readonly stopped: boolean;
  readonly workspace?: string;
  readonly updatedAt: number;
  readonly budget: Budget;
  readonly usage: Usage;
  readonly usageRows: readonly UsageRow[];
}

const preview = (text: string | undefined, size: number = SHOWN.preview): string | undefined =>
  text ? head(text, size) : undefined;

export function previewOf(task: Task, wait?: Wait): TaskPreview {
  return {
    ...pick(task, PREVIEW_FIELDS),
    wait,
    kind: task.purpose.kind,
    reason: wait ? describeWait(wait) : preview(task.reason, SHOWN.reason),
    model: modelOf(task),
    gates: verification(task),
    prompt: head(task.prompt, SHOWN.preview),
    result: preview(fullResult(task)),
    runs: task.runs
      .slice(-20)
      .map(({ startedAt, endedAt, ending }) => ({ startedAt, endedAt, ending })),
  };
}

export function waitOf(board: Board, rules: Rules, now: number, task: Task): Wait | undefined {
  if (task.status !== 'queued') return undefined;
  return queue(board, rules, now).find(([queued]) => queued.id === task.id)?.[1];
}

export function detailOf(task: Task, wait?: Wait): TaskDetail {
  return {
    ...previewOf(task, wait),
    ...pick(task, DETAIL_FIELDS),
    reason: wait ? describeWait(wait) : task.reason,
    result: fullResult(task) || undefined,
  };
}

function helpViews(task: Task): HelpView[] {
  if (!task.help) return [];
  const { id, intent, content, askedAt, helperId, run } = task.help;
  const answered =
    task.status === 'queued' || (task.runs.length > run && task.status !== 'waiting');
  return [
    {
      id,
      intent,
      askedAt,
      helperId,
      answered,
      content: head(content, SHOWN.reason),
      taskId: task.id,
      agent: task.agent,
      childId: task.childId,
    },
  ];
}

function noteView(board: Board, { delivered, ...note }: Note): NoteView {
  if (!note.to) return note;
  if (delivered) return { ...note, state: 'delivered' };
  return { ...note, state: openTask(board, note.to) ? 'pending' : 'undelivered' };
}

export function boardView(board: Board, rules: Rules, now: number): BoardView {
  const open = openTasks(board).sort((a, b) => a.place - b.place);
  const { paused, muted, workspace, updatedAt, usage, notes } = board.head;
  return {
    active: open.filter(({ status }) => status !== 'queued').map((task) => previewOf(task)),
    queue: [...queue(board, rules, now)].map(([task, wait]) => previewOf(task, wait)),
    helpRequests: open.flatMap(helpViews),
    undelivered: board.notices.map(({ id, at, text }) => ({
      id,
      at,
      text: head(text, SHOWN.preview),
    })),
    notes: notes.map((note) => noteView(board, note)),
    paused,
    stopped: muted,
    workspace,
    updatedAt,
    budget: parentBudget(board, rules),
    usage: totalUsage(usage),
    usageRows: usage,
  };
}
