/** Runs the user's `notify` command: once when a person is needed, and once when a plan ends. */

import { type ExecException, exec } from 'node:child_process';
import { promisify } from 'node:util';
import { coded, say } from '../contract/messages.ts';
import type { Plan } from '../contract/records.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import type { Change, Draft } from '../core/draft.ts';
import { isParentDue } from '../core/inbox.ts';
import { SHOWN } from '../core/limits.ts';
import { type Need, needsOf } from '../core/needs.ts';
import { head, lines, listed } from '../core/text/excerpt.ts';
import type { Engine } from '../engine/engine.ts';
import type { Services } from '../engine/job.ts';
import type { Attention } from '../engine/ports.ts';
import { inheritedEnvironment } from '../system/programs.ts';

const COMMAND_SECONDS = 30;
const FAILED = 'notify';

interface Notification {
  readonly event: 'needs_you' | 'plan_ended';
  readonly parentId: ParentId;
  readonly summary: string;
}

const summaryOfPlan = (
  { outcome, failed, finalCheck, finalFailure }: Plan,
  workspace = '',
): string =>
  lines(
    `A plan in ${workspace} ${outcome === 'done' ? 'is done' : 'has failed'}.`,
    failed.length > 0 && `Failed: ${listed(failed)}.`,
    finalCheck === 'failed' &&
      `The final check ${finalFailure?.error ? 'could not run' : 'failed'}.`,
  );

/** Returns the needs that are new. They are stored first, so that a restart does not repeat them. */
function announce(draft: Draft, { isWorking, need }: Attention): Need[] {
  const { board, rules, now } = draft;
  const { announced = [], muted } = board.head;
  const needs = [...needsOf(board, rules, now), ...(need ? [need] : [])];
  // Not while the orchestrator may still resolve the need, nor after the user has stopped it, since
  // they are present then.
  const mayTell = !isWorking && !muted && (need !== undefined || !isParentDue(board, rules, now));
  const fresh = needs.filter(({ key }) => mayTell && !announced.includes(key));
  const kept = announced.filter((key) => needs.some((each) => each.key === key));
  if (fresh.length > 0 || kept.length < announced.length)
    draft.emit({ type: 'needs_announced', needs: [...kept, ...fresh.map(({ key }) => key)] });
  return fresh;
}

export class Notifier {
  readonly #services: Services;
  readonly #engine: Engine;
  readonly #toLookAt = new Set<ParentId>();
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(services: Services, engine: Engine, isQuiet = false) {
    this.#services = services;
    this.#engine = engine;
    if (isQuiet) return;
    services.boards.onCommit((parentId, change) => {
      if (change) this.#tellOfEnds(change);
      this.look(parentId);
    });
  }

  /** Call when the orchestrator's attention has changed. Deferred, since a commit may be under way. */
  look(parentId: ParentId): void {
    const { settings, warnings } = this.#services;
    if (!settings.config.notify) warnings.clear(FAILED);
    if (!settings.config.notify || this.#toLookAt.has(parentId)) return;
    this.#toLookAt.add(parentId);
    queueMicrotask(() => {
      this.#toLookAt.delete(parentId);
      void warnings.unlessDone('notify was not run', () => this.#tellOfNeeds(parentId));
    });
  }

  #tellOfEnds({ after: { parentId, head }, plans, events }: Change): void {
    for (const { event } of events) {
      const plan =
        event.type === 'plan_ended' ? plans.find(({ id }) => id === event.plan) : undefined;
      // A plan that the same command has opened again has not ended.
      if (plan?.outcome)
        this.#run({ event: 'plan_ended', parentId, summary: summaryOfPlan(plan, head.workspace) });
    }
  }

  #tellOfNeeds(parentId: ParentId): void {
    const { boards } = this.#services;
    const { parent } = this.#engine.live(parentId) ?? {};
    if (!parent || !boards.held(parentId)) return;
    const fresh = boards.execute(parentId, (draft) => announce(draft, parent.attention()));
    const summary = head(lines(...fresh.map((need) => need.summary)), SHOWN.resultToParent);
    if (summary) this.#run({ event: 'needs_you', parentId, summary });
  }

  /** Runs in the data folder, since a task may have left a program of the same name in the workspace. */
  #run(notification: Notification): void {
    const { settings, warnings, dataDirectory: cwd } = this.#services;
    const { notify } = settings.config;
    if (!notify) return;
    const options = {
      cwd,
      env: inheritedEnvironment(),
      timeout: COMMAND_SECONDS * 1000,
      killSignal: 'SIGKILL',
      windowsHide: true,
    } as const;
    const run = async (): Promise<void> => {
      const running = promisify(exec)(notify, options);
      // A command need not read its input.
      running.child.stdin?.on('error', () => {}).end(`${JSON.stringify(notification)}\n`);
      await running;
      warnings.clear(FAILED);
    };
    const done = run()
      .catch(({ killed, code, stderr = '' }: ExecException) => {
        const problem = killed ? `it took over ${COMMAND_SECONDS} s` : `it ended with ${code}`;
        warnings.raise(
          FAILED,
          coded(say('warn.notify', { problem }), head(stderr.trim(), SHOWN.preview)),
        );
      })
      .finally(() => this.#underWay.delete(done));
    this.#underWay.add(done);
  }

  /** A headless run ends with its plan, and must not take the last notification with it. */
  async close(): Promise<void> {
    await Promise.all(this.#underWay);
  }
}
