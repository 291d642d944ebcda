/** One run of a child: start it, watch it, and report how it ended. */

import { setTimeout as delay } from 'node:timers/promises';
import { openTask } from '../core/board.ts';
import { budgetFor, outOfTime, parentBudget } from '../core/budget.ts';
import {
  currentTask,
  type Ending,
  endRun,
  type RunRef,
  recordChanges,
} from '../core/commands/runs.ts';
import { messageOf } from '../core/refusal.ts';
import { lines } from '../core/text/excerpt.ts';
import type { Job } from '../engine/job.ts';
import { type ChildRun, HostBusy } from '../engine/ports.ts';
import { Observer } from './run-observer.ts';

const START_BACK_OFF_MS = [250, 1_000];
const START_SECONDS = 15;
const BUSY_WAIT_MS = 100;
const WATCH_MS = 250;

const STOPPED: Ending = { kind: 'interrupted', reason: 'The run is no longer wanted.' };

async function startOnce(job: Job, observer: Observer): Promise<ChildRun> {
  const seconds = Math.min(START_SECONDS, job.settings.config.stallSeconds);
  const attempt = new AbortController();
  const giveUp = (): void =>
    attempt.abort(new Error(`the host did not start it within ${seconds} s`));
  const timer = setTimeout(giveUp, seconds * 1000);
  job.signal.addEventListener('abort', giveUp);
  try {
    job.signal.throwIfAborted();
    return await job.parent.runChild(job.task, observer, attempt.signal);
  } finally {
    clearTimeout(timer);
    job.signal.removeEventListener('abort', giveUp);
  }
}

/** The task keeps its slot meanwhile, and so its place. */
async function startWithRetries(job: Job, observer: Observer): Promise<ChildRun> {
  const pauses = [...START_BACK_OFF_MS];
  const patientUntil = job.now() + job.settings.config.stallSeconds * 1000;
  for (;;) {
    try {
      return await startOnce(job, observer);
    } catch (error) {
      const isBusy = error instanceof HostBusy && job.now() < patientUntil;
      const pause = isBusy ? BUSY_WAIT_MS : pauses.shift();
      if (pause === undefined) {
        const attempts = START_BACK_OFF_MS.length + 1;
        throw new Error(`The child did not start in ${attempts} attempts: ${messageOf(error)}`);
      }
      await delay(pause, undefined, { signal: job.signal });
    }
  }
}

/** Tokens and cost are checked between requests; silence and time need a clock. */
function overdue(job: Job, observer: Observer): Ending | undefined {
  const { config } = job.settings;
  if (observer.silentSecondsAfter(WATCH_MS) > config.stallSeconds) {
    return {
      kind: 'stalled',
      reason: `The child was silent for ${config.stallSeconds} s (stallSeconds).`,
    };
  }
  const board = job.boards.held(job.parent.id);
  const task = board && openTask(board, job.task.id);
  const reason = task && outOfTime(board, config, task, job.now());
  return reason ? { kind: 'over_budget', reason } : undefined;
}

async function watch(job: Job, observer: Observer, run: ChildRun): Promise<Ending> {
  const stop = (): void => run.stop(STOPPED);
  if (job.signal.aborted) stop();
  job.signal.addEventListener('abort', stop);
  const timer = setInterval(() => {
    const ending = overdue(job, observer);
    if (ending) run.stop(ending);
  }, WATCH_MS);
  const ending = await run.ended;
  clearInterval(timer);
  job.signal.removeEventListener('abort', stop);
  return ending;
}

/** Names every model's error, and says so if the last model may be a typing mistake. */
async function explainModelError(job: Job, observer: Observer, ending: Ending): Promise<Ending> {
  if (ending.kind !== 'model_error' || observer.errors.length === 0) return ending;
  const { model, provider } = observer.model();
  const isListed = (await job.models.catalogue.providersOf(model)).includes(provider);
  const hint = !isListed && `${model} is not in the host's catalogue; check its spelling.`;
  return { ...ending, reason: lines(...observer.errors, hint) };
}

async function runToEnd(job: Job, ref: RunRef, ready: Promise<unknown>): Promise<Ending> {
  const { boards, parent, task, settings } = job;
  try {
    const board = boards.held(parent.id);
    if (!board) return STOPPED;
    const budgets = [budgetFor(board, settings.config, task), parentBudget(board, settings.config)];
    const chain = await job.models.chainFor(task, parent.model(), budgets);
    const observer = new Observer(job, ref, chain, ready);
    const run = await startWithRetries(job, observer);
    return await explainModelError(job, observer, await watch(job, observer, run));
  } catch (error) {
    return { kind: 'start_failed', reason: messageOf(error) };
  }
}

/** A mark left by a run that was cut off still stands, so that its changes are not missed. */
async function markWorkspace(job: Job, ref: RunRef): Promise<string | undefined> {
  const { task, parent } = job;
  if (task.access === 'read') return undefined;
  const mark = task.mark ?? (await job.snapshots.mark(parent.workspace));
  if (mark && !task.mark) {
    await job.boards.report(parent.id, (draft) => {
      if (currentTask(draft, ref)) draft.emit({ type: 'workspace_marked', id: task.id, mark });
    });
  }
  return mark;
}

export async function childJob(job: Job): Promise<void> {
  const { task, parent } = job;
  const ref = { id: task.id, run: task.runs.length };
  // Taken while the child's first request is under way; its tools wait for it.
  const marking = markWorkspace(job, ref);
  const ending = await runToEnd(job, ref, marking);
  const mark = await marking;
  const since = async (from: string | undefined): Promise<string[] | undefined> =>
    from ? job.snapshots.filesSince(parent.workspace, from) : undefined;
  const files = await since(mark);
  const sinceBaseline = task.strayed.length > 0 ? await since(task.baseline) : undefined;
  await job.boards.report(parent.id, (draft) => {
    if (files) recordChanges(draft, task.id, files, sinceBaseline);
    endRun(draft, ref, ending);
  });
}
