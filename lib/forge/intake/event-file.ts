/** `/sisyphus event NAME FILE`: one event, as GitHub and Gitea Actions supply it. */

import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { App } from '../../app/app.ts';
import type { RunReport } from '../../contract/report.ts';
import { asParentId, type ParentId } from '../../contract/vocabulary.ts';
import { messageOf, Refusal } from '../../core/refusal.ts';
import { NO_USAGE } from '../../core/usage.ts';
import { sleep } from '../../engine/clock.ts';
import { reportOn } from '../../plans/report.ts';
import { wordsOf } from '../../plans/run-arguments.ts';
import { printable, showProgress } from '../../plans/summary.ts';
import type { Finished } from '../../plans/users-run.ts';
import { forgeVariables } from '../../system/forge-variables.ts';
import { type DeskOptions, DeskTaken, ForgeDesk } from '../desk.ts';
import { FORGE_LIMITS } from '../limits.ts';
import type { ForgeJob } from '../records.ts';
import { forgeSettingsOf } from '../settings.ts';
import type { OpenSession } from '../steps/context.ts';
import { stopWork } from '../steps/run.ts';
import { ASKS_NOTHING } from './intake.ts';
import { eventOf } from './payloads.ts';

export const EVENT_USAGE = 'event NAME FILE';

const NOTHING: RunReport = { outcome: 'done', problems: [], tasks: [], usage: NO_USAGE };

export interface EventCommand {
  readonly workspace: string;
  /** What follows the verb. */
  readonly text: string;
  readonly print: (line: string) => void;
  readonly env?: NodeJS.ProcessEnv;
  /** Stops the run. The event stays stored, and the next run in this home begins it anew. */
  readonly signal?: AbortSignal;
  readonly onSession?: (id: ParentId) => void;
}

function readPayload(path: string): string {
  try {
    if (statSync(path).size > FORGE_LIMITS.bodyBytes)
      throw new Error(`it is over ${FORGE_LIMITS.bodyBytes} bytes`);
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new Refusal('bad_argument', `${path} cannot be read: ${messageOf(error)}.`);
  }
}

/** Runs that share a home take turns. */
async function openDesk(app: App, options: DeskOptions, signal?: AbortSignal): Promise<ForgeDesk> {
  for (;;) {
    signal?.throwIfAborted();
    try {
      return new ForgeDesk(app, options);
    } catch (error) {
      if (!(error instanceof DeskTaken)) throw error;
      app.warnings.raise('forge', `${error.message} This run waits for it.`);
      await sleep(app.clock, 1_000);
    }
  }
}

function finishedWith(app: App, { work, outcome, reason, outbox, state }: ForgeJob): Finished {
  const report = work ? reportOn(app, asParentId(work.session)) : NOTHING;
  if (outbox.length > 0 || state === 'queued' || state === 'running') {
    const problems = ['The forge could not be reached. Run this again.'];
    return { report: { ...report, outcome: 'failed', problems } };
  }
  const isExplained = report.outcome === outcome;
  return {
    report: { ...report, outcome: outcome === 'skipped' ? 'done' : (outcome ?? 'done') },
    note: isExplained ? undefined : reason,
  };
}

export async function runEventFile(
  app: App,
  open: OpenSession,
  { workspace, text, print, env = forgeVariables(), signal, onSession }: EventCommand,
): Promise<Finished> {
  const [name, file, more] = wordsOf(text);
  if (!name || !file || more !== undefined)
    throw new Refusal('bad_argument', `Use /sisyphus ${EVENT_USAGE}.`);
  app.settings.requireSound();
  // It takes no deliveries, so it needs no secret.
  const forge = { ...app.settings.config.forge, listen: undefined };
  const settings = forgeSettingsOf({ ...app.settings.config, forge }, env);
  const event = eventOf(name.toLowerCase(), readPayload(resolve(workspace, file)), settings);
  if (!event) return { report: NOTHING, note: ASKS_NOTHING };
  const ended = Promise.withResolvers<void>();
  const stops: (() => void)[] = [];
  let own: ForgeJob | undefined;
  const options: DeskOptions = {
    settings,
    isHeadless: true,
    openSession(request) {
      stops.push(showProgress(app, request.id, (line) => print(printable(line))));
      onSession?.(request.id);
      return open(request);
    },
    onStep(job) {
      if (job.event.key === event.key) own = job;
      if (desk.isIdle || desk.failuresOf(job) >= FORGE_LIMITS.headlessTries) ended.resolve();
    },
  };
  const desk = await openDesk(app, options, signal);
  // The desk closes at once, or it would post the stopped tasks as the event's failure.
  signal?.addEventListener('abort', () => ended.resolve(desk.close()), { once: true });
  try {
    const { message } = desk.take(event);
    desk.advance();
    if (!desk.isIdle) await ended.promise;
    signal?.throwIfAborted();
    own ??= desk.store.open().find((job) => job.event.key === event.key);
    if (own) {
      const finished = finishedWith(app, own);
      stopWork(app, own);
      return finished;
    }
    return { report: NOTHING, note: message };
  } finally {
    for (const stop of stops) stop();
    await desk.close();
  }
}
