import type { ChildId } from '../contract/vocabulary.ts';
import { charge } from '../core/commands/usage.ts';
import type { Command } from '../core/draft.ts';
import { confirm } from '../core/inbox.ts';
import type { Image } from '../core/model/spec.ts';
import type { StageRef } from '../core/model/stage.ts';
import { isAboutImages } from '../core/sight.ts';
import { addEvidence, setIdle } from '../core/stages/record.ts';
import { beforeRequest, type Ending } from '../core/stages/work.ts';
import { head } from '../core/text/excerpt.ts';
import { priced, type Tokens } from '../core/usage.ts';
import { inboxOf } from '../engine/inbox.ts';
import type { Job } from '../engine/job.ts';
import { describeFailure } from '../engine/models/models.ts';
import { Pacer, withWaitNamed } from '../engine/models/pacer.ts';
import type { BackOff } from '../engine/models/rate-limits.ts';
import { objectionTo } from '../engine/policy/guard.ts';
import type { ToolAction } from '../engine/policy/rules.ts';
import type { Inbox, Model, ModelFailure, RunObserver, Site } from '../engine/ports.ts';
import type { Workplace } from '../engine/site.ts';
import { allowWriting } from '../in-place/changes.ts';
import type { RunModels } from './models.ts';

const MOST_ERROR_CHARACTERS = 400;
/** A fallback may cost more, so a short rate limit is waited out. */
const PATIENCE_BEFORE_FALLBACK_MS = 15_000;

/** Turns what the host sees of one run into commands, and moves to a fallback model when one fails. */
export class Observer implements RunObserver {
  readonly site: Site;
  readonly inbox: Inbox;
  /** Each model that failed, with its error. */
  readonly errors: string[] = [];
  readonly pacing: Pacer;
  readonly images: readonly Image[];
  readonly #job: Job;
  readonly #ref: StageRef;
  readonly #ready?: Promise<unknown>;
  #writingAllowed?: Promise<void>;
  #model: Model;
  #untried: readonly Model[];
  #recordedModel?: Model;
  #silentMs = 0;
  #calls = 0;
  #isIdle = false;

  constructor(job: Job, { chain, images }: RunModels, { site, ready }: Workplace) {
    const inbox = inboxOf(job.boards, job.parent.id, job.ref.id);
    this.site = site;
    this.inbox = {
      ...inbox,
      offer: (messageId) => site.inward(inbox.offer(messageId) ?? '') || undefined,
    };
    this.pacing = new Pacer(job.rateLimits, job.clock);
    this.images = images;
    this.#job = job;
    this.#ref = job.ref;
    this.#ready = ready;
    this.#model = job.models.pick(chain);
    this.#untried = chain.filter((model) => model !== this.#model);
  }

  #report(command: Command): Promise<void> {
    return this.#job.boards.report(this.#job.parent.id, command);
  }

  #recordModel(afterError?: string): void {
    if (this.#recordedModel === this.#model && !afterError) return;
    this.#recordedModel = this.#model;
    const { model, runner } = this.#model;
    void this.#report((draft) =>
      addEvidence(draft, this.#ref, 'work', ({ modelErrors = [] }) =>
        afterError
          ? { model, modelErrors: [...modelErrors, afterError] }
          : { model, ...(runner && { runner }) },
      ),
    );
  }

  objectionTo(action: ToolAction): string | undefined {
    const { task, settings } = this.#job;
    return objectionTo(action, {
      ...this.site,
      task,
      deniedCommands: settings.config.deniedCommands,
    });
  }

  async beforeTool(mayWrite: boolean): Promise<void> {
    await this.#ready;
    if (!mayWrite || this.#job.task.access === 'read') return;
    this.#writingAllowed ??= this.#report((draft) => allowWriting(draft, this.#ref));
    await this.#writingAllowed;
  }

  briefed(childId: ChildId, messageId?: string): Promise<void> {
    const { id } = this.#ref;
    return this.#report((draft) => {
      draft.emit({ type: 'child_bound', id, childId });
      if (messageId) confirm(draft, id, messageId);
    });
  }

  beforeRequest(): Ending | undefined {
    const { boards, parent } = this.#job;
    const ending = boards.execute(parent.id, (draft) => beforeRequest(draft, this.#ref));
    if (!ending) this.#recordModel();
    return ending;
  }

  /** Waiting for a provider is neither a stall nor time at work. */
  async #idling<Result>(wait: Promise<Result>): Promise<Result> {
    this.#isIdle = true;
    void this.#report((draft) => setIdle(draft, this.#ref, true));
    const result = await wait;
    this.#isIdle = false;
    this.#silentMs = 0;
    void this.#report((draft) => setIdle(draft, this.#ref, false));
    return result;
  }

  async beforeSend(signal: AbortSignal): Promise<Ending | undefined> {
    const { seats, rateLimits } = this.#job;
    const model = this.#model;
    if (!seats.take(this.#job, model.provider))
      await this.#idling(seats.waitFor(this.#job, model.provider, signal));
    const givesWay = ({ since, until }: BackOff): boolean =>
      until - since > PATIENCE_BEFORE_FALLBACK_MS &&
      this.#untried.some((each) => !rateLimits.backOffOn(each));
    const isHeld = rateLimits.backOffOn(model) !== undefined;
    const admitted = this.pacing.admit(model, signal, givesWay);
    const failure = await (isHeld ? this.#idling(admitted) : admitted);
    if (!failure) return undefined;
    return this.modelFailed(failure)
      ? this.beforeSend(signal)
      : { kind: 'model_error', reason: failure.message };
  }

  async wantsToSee(): Promise<Ending | 'switched' | undefined> {
    const { models, task } = this.#job;
    const all = [this.#model, ...this.#untried];
    const [first, ...others] = await models.thatSee(all);
    // A writer's gates judge its work, whatever it has seen.
    if (!first)
      return task.access === 'read' && !task.reviewer && isAboutImages(task)
        ? { kind: 'refused', reason: await models.blindness(task.agent, all) }
        : undefined;
    const isSwitch = first !== this.#model;
    this.#model = first;
    this.#untried = others;
    return isSwitch ? 'switched' : undefined;
  }

  model(): Model {
    return this.#model;
  }

  modelFailed(failure: ModelFailure): boolean {
    const { models } = this.#job;
    const error = head(describeFailure(this.#model, withWaitNamed(failure)), MOST_ERROR_CHARACTERS);
    const next = models.failed(this.#model, failure) ? models.pick(this.#untried) : undefined;
    this.errors.push(error);
    this.#model = next ?? this.#model;
    this.#untried = this.#untried.filter((model) => model !== next);
    this.#recordModel(error);
    return next !== undefined;
  }

  used(tokens: Tokens, model = this.#model): void {
    const usage = priced(tokens, this.#job.models.priceOf(model));
    void this.#report((draft) => charge(draft, this.#ref.id, usage, model.model));
  }

  active(calls: number): void {
    this.#calls = calls;
    this.#silentMs = 0;
  }

  /** Counts timer ticks instead of reading the clock, so that a machine's sleep is not a stall. */
  silentSecondsAfter(tickMs: number): number {
    if (this.#calls === 0 && !this.#isIdle) this.#silentMs += tickMs;
    return this.#silentMs / 1000;
  }
}
