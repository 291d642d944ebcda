/** One run of a child: start it, watch it, and report how it ended. */

import { NoCheckout } from '../checkout/fill/fitness.ts';
import { say } from '../contract/messages.ts';
import { isParentOutOfTime, outOfTime } from '../core/budget.ts';
import { holdStage } from '../core/commands/holds.ts';
import type { Command } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import { openTask } from '../core/model/board.ts';
import { holderOf } from '../core/model/isolation.ts';
import { messageOf, wordsOfError } from '../core/refusal.ts';
import { loseTurn } from '../core/stages/record.ts';
import { type Ending, endRun, endWithoutChild } from '../core/stages/work.ts';
import { lines } from '../core/text/excerpt.ts';
import { every, sleep } from '../engine/clock.ts';
import { holdIn } from '../engine/holds.ts';
import type { Job, Work } from '../engine/job.ts';
import { Unpriced } from '../engine/models/models.ts';
import { type ChildRun, HostBusy } from '../engine/ports.ts';
import type { Workplace } from '../engine/site.ts';
import { beginInPlace } from '../in-place/run.ts';
import { isDiskFull, MARGIN_BYTES, NoRoom } from '../system/disk-space.ts';
import { beginInCheckout } from './in-checkout.ts';
import { modelsFor } from './models.ts';
import { Observer } from './run-observer.ts';

const START_BACK_OFF_MS = [250, 1_000];
const START_SECONDS = 15;
const BUSY_WAIT_MS = 100;
const WATCH_MS = 250;

const STOPPED: Ending = { kind: 'interrupted', reason: 'The run is no longer wanted.' };

async function startOnce(job: Job, observer: Observer): Promise<ChildRun> {
  const seconds = Math.min(START_SECONDS, job.settings.config.stallSeconds);
  const start = new AbortController();
  const giveUp = (): void =>
    start.abort(new Error(`the host did not start it within ${seconds} s`));
  const cancelTimer = job.clock.after(seconds * 1000, giveUp);
  job.signal.addEventListener('abort', giveUp);
  try {
    job.signal.throwIfAborted();
    return await job.runner.start(job.task, observer, start.signal);
  } finally {
    cancelTimer();
    job.signal.removeEventListener('abort', giveUp);
  }
}

/** The task keeps its slot while the start is retried, so that no later task overtakes it. */
async function startWithRetries(job: Job, observer: Observer): Promise<ChildRun> {
  const pauses = [...START_BACK_OFF_MS];
  const patientUntil = job.clock.now() + job.settings.config.stallSeconds * 1000;
  for (;;) {
    try {
      return await startOnce(job, observer);
    } catch (error) {
      const isBusy = error instanceof HostBusy && job.clock.now() < patientUntil;
      const pause = isBusy ? BUSY_WAIT_MS : pauses.shift();
      if (pause === undefined) {
        const starts = START_BACK_OFF_MS.length + 1;
        throw new Error(`The child did not start in ${starts} attempts: ${messageOf(error)}`);
      }
      await sleep(job.clock, pause, { signal: job.signal });
    }
  }
}

/** Tokens and cost are checked between requests; silence and time need a clock. */
function overdue(job: Job, silentSeconds: number): Ending | undefined {
  const { config } = job.settings;
  if (silentSeconds > config.stallSeconds) {
    return {
      kind: 'stalled',
      reason: say('why.stalled', { seconds: config.stallSeconds }),
    };
  }
  const board = job.boards.held(job.parent.id);
  const task = board && openTask(board, job.task.id);
  const reason = task && outOfTime(board, config, task, job.clock.now());
  if (reason) return { kind: 'over_budget', reason };
  return board && isParentOutOfTime(board, config, job.clock.now()) ? { kind: 'held' } : undefined;
}

async function watch(job: Job, observer: Observer, run: ChildRun): Promise<Ending> {
  const stop = (): void => run.stop(STOPPED);
  if (job.signal.aborted) stop();
  job.signal.addEventListener('abort', stop);
  const began = job.clock.now();
  let isSlow = false;
  const stopWatching = every(job.clock, WATCH_MS, () => {
    const silentSeconds = observer.silentSecondsAfter(WATCH_MS);
    if (
      !isSlow &&
      (silentSeconds > LIMITS.turn.silentSeconds ||
        job.clock.now() - began > LIMITS.turn.seconds * 1000)
    ) {
      isSlow = true;
      void job.boards.report(
        job.parent.id,
        (draft) => draft.taskAt(job.ref) && loseTurn(draft, job.ref.id),
      );
    }
    const ending = overdue(job, silentSeconds);
    if (ending) run.stop(ending);
  });
  const ending = await run.ended;
  stopWatching();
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

async function runToEnd(job: Job, workplace: Workplace): Promise<Ending> {
  try {
    const board = job.boards.held(job.parent.id);
    if (!board) return STOPPED;
    const observer = new Observer(job, await modelsFor(job, board), workplace);
    const isOutside = observer.model().runner !== undefined;
    const run = isOutside
      ? job.runners.start(job, observer)
      : await startWithRetries(job, observer);
    return await explainModelError(job, observer, await watch(job, observer, run));
  } catch (error) {
    if (error instanceof Unpriced) return { kind: 'held', unpriced: error.message };
    return { kind: 'start_failed', reason: messageOf(error) };
  }
}

function withoutCheckout({ ref }: Job, error: unknown): Command {
  const hold = holdIn(isDiskFull(error) ? new NoRoom(MARGIN_BYTES) : error);
  if (hold) return (draft) => holdStage(draft, ref, hold);
  const problem =
    error instanceof NoCheckout
      ? say('no.checkout', { reason: error.message })
      : wordsOfError(error);
  const ending = { kind: 'start_failed', reason: say('why.noCheckout', { problem }) } as const;
  return (draft) => endRun(draft, ref, ending);
}

const runInSeat: Work = async (job) => {
  let workplace: Workplace;
  try {
    workplace = holderOf(job.task) ? await beginInCheckout(job) : beginInPlace(job);
  } catch (error) {
    return job.signal.aborted ? undefined : withoutCheckout(job, error);
  }
  const { site } = workplace;
  const ending = workplace.needsNoChild ? undefined : await runToEnd(job, workplace);
  const recordChanges = await workplace.end();
  return (draft) => {
    recordChanges?.(draft);
    if (ending) endRun(draft, job.ref, { ...ending, text: site.outward(ending.text ?? '') });
    else endWithoutChild(draft, job.ref);
  };
};

/** The seat is taken before anything is awaited, since the queue gives it to the next task otherwise. */
export const runChild: Work = (job) => {
  const { seats, models, task, parent } = job;
  seats.take(job, models.likelyProvider(task, parent.model()));
  return runInSeat(job).finally(() => seats.leave(job));
};
