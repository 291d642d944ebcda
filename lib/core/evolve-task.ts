import type { TaskEvent } from './events.ts';
import { LIMITS } from './limits.ts';
import type { Run, Task, TaskSpec } from './task.ts';
import { NO_USAGE } from './usage.ts';

const union = (a: readonly string[], b: readonly string[]): string[] => [...new Set([...a, ...b])];

const without = (a: readonly string[], b: readonly string[]): string[] =>
  a.filter((item) => !b.includes(item));

export function newTask(
  spec: TaskSpec,
  start: Pick<Task, 'createdAt' | 'batch' | 'place' | 'awaiting'>,
): Task {
  return {
    ...spec,
    ...start,
    status: spec.purpose.kind === 'deep_review' ? 'reviewing' : 'queued',
    parts: [],
    claimed: false,
    runs: [],
    mail: [],
    earlier: [],
    checks: [],
    reviews: [],
    rework: 0,
    changed: [],
    strayed: [],
    neighbours: [],
    usage: NO_USAGE,
    spent: NO_USAGE,
    warned: false,
    notesSeen: 0,
  };
}

export function withLastRun(task: Task, change: (run: Run) => Partial<Run>): Task {
  const last = task.runs.at(-1);
  return last ? { ...task, runs: task.runs.with(-1, { ...last, ...change(last) }) } : task;
}

/** What an event does to the task that it names. */
export function evolveTask(task: Task, event: TaskEvent, at: number, revision: number): Task {
  switch (event.type) {
    case 'task_requeued':
      return {
        ...task,
        status: 'queued',
        claimed: task.claimed && event.keepsClaim,
        rework: task.rework + (event.rework ? 1 : 0),
      };
    case 'task_reopened':
      return {
        ...task,
        status: 'queued',
        cause: undefined,
        reason: undefined,
        endedAt: undefined,
        batch: event.batch,
        place: revision,
        lent: event.lent,
        earlier: event.lent ? task.earlier : [],
        result: undefined,
        rework: 0,
        spent: NO_USAGE,
        warned: false,
      };
    case 'task_rebatched':
      return { ...task, batch: event.batch, lent: false };
    case 'task_waiting':
      return { ...task, status: 'waiting', claimed: false };
    case 'brief_amended':
      return {
        ...task,
        amendments: [...(task.amendments ?? []), event.text].slice(-LIMITS.amendmentsKept),
      };
    case 'task_finished':
      return {
        ...task,
        status: event.outcome,
        cause: event.cause,
        reason: event.reason,
        // A lent task's own result is in `earlier`.
        result: event.restored ? undefined : task.result,
        endedAt: at,
        claimed: false,
        help: undefined,
      };
    case 'run_started':
      return {
        ...task,
        status: 'running',
        claimed: task.access === 'write',
        neighbours: task.mark ? task.neighbours : [],
        runs: [...task.runs, { startedAt: at }],
      };
    case 'run_ended':
      return {
        ...withLastRun(task, () => ({ endedAt: at, ending: event.ending })),
        result: event.text ?? task.result,
      };
    case 'child_bound':
      return { ...task, childId: event.childId };
    case 'model_chosen':
      return withLastRun(task, (run) => ({
        model: event.model,
        modelErrors: event.afterError
          ? [...(run.modelErrors ?? []), event.afterError]
          : run.modelErrors,
      }));
    case 'result_kept':
      return task.result
        ? { ...task, earlier: [...task.earlier, task.result], result: undefined }
        : task;
    case 'usage_recorded':
      // Charged to the whole lineage, which only the board can see.
      return task;
    case 'budget_warned':
      return { ...task, warned: true };
    case 'help_asked':
      return { ...task, help: event.help };
    case 'help_assigned':
      return { ...task, help: task.help && { ...task.help, helperId: event.helperId } };
    case 'help_resolved':
      return { ...task, help: undefined };
    case 'check_started':
      return { ...task, status: 'checking', checkingSince: at };
    case 'check_stopped':
      return { ...task, checkingSince: undefined };
    case 'check_ended':
      return { ...task, checkingSince: undefined, checks: [...task.checks, event.record] };
    case 'review_started':
      return { ...task, status: 'reviewing' };
    case 'review_ended':
      return { ...task, reviews: [...task.reviews, event.record] };
    case 'findings_submitted':
      return { ...task, findings: event.findings };
    case 'memo_saved':
      return { ...task, memo: event.memo };
    case 'report_written':
      return { ...task, result: event.report, verdict: event.verdict, findings: event.findings };
    case 'workspace_marked':
      return { ...task, baseline: task.baseline ?? event.mark, mark: event.mark };
    case 'files_changed':
      return {
        ...task,
        mark: undefined,
        changed: union(task.changed, event.changed),
        strayed: union(task.strayed, event.strayed),
      };
    case 'files_reverted':
      return {
        ...task,
        changed: without(task.changed, event.files),
        strayed: without(task.strayed, event.files),
      };
    case 'notes_seen':
      return { ...task, notesSeen: event.upTo };
  }
}
