import type { ChildId } from '../contract/vocabulary.ts';
import { charge } from '../core/commands/outcome.ts';
import { beforeRequest, currentTask, type Ending, type RunRef } from '../core/commands/runs.ts';
import type { Command } from '../core/draft.ts';
import { confirm } from '../core/letters.ts';
import { head } from '../core/text/excerpt.ts';
import { costOf, type Tokens } from '../core/usage.ts';
import { mailboxOf } from '../engine/inbox.ts';
import type { Job } from '../engine/job.ts';
import { type Chain, describeFailure } from '../engine/models.ts';
import type { Mailbox, Model, ModelFailure, RunObserver } from '../engine/ports.ts';

const MOST_ERROR_CHARACTERS = 400;

/** Turns what the host sees of one run into commands, and walks down the model chain. */
export class Observer implements RunObserver {
  readonly mailbox: Mailbox;
  readonly ready: Promise<unknown>;
  /** Each model that failed, with its error. */
  readonly errors: string[] = [];
  readonly #job: Job;
  readonly #ref: RunRef;
  #model: Model;
  #untried: readonly Model[];
  #recordedModel?: Model;
  #silentMs = 0;
  #calls = 0;

  constructor(job: Job, ref: RunRef, chain: Chain, ready: Promise<unknown>) {
    this.mailbox = mailboxOf(job.boards, job.parent.id, ref.id);
    this.ready = ready;
    this.#job = job;
    this.#ref = ref;
    this.#model = job.models.pick(chain);
    this.#untried = chain.filter((model) => model !== this.#model);
  }

  #report(command: Command): Promise<void> {
    return this.#job.boards.report(this.#job.parent.id, command);
  }

  #recordModel(afterError?: string): void {
    if (this.#recordedModel === this.#model && !afterError) return;
    this.#recordedModel = this.#model;
    const { model } = this.#model;
    void this.#report((draft) => {
      if (!currentTask(draft, this.#ref)) return;
      draft.emit({ type: 'model_chosen', id: this.#ref.id, model, afterError });
    });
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

  model(): Model {
    return this.#model;
  }

  modelFailed(failure: ModelFailure): boolean {
    const { models } = this.#job;
    const error = head(describeFailure(this.#model, failure), MOST_ERROR_CHARACTERS);
    const next = models.failed(this.#model, failure) ? models.pick(this.#untried) : undefined;
    this.errors.push(error);
    this.#model = next ?? this.#model;
    this.#untried = this.#untried.filter((model) => model !== next);
    this.#recordModel(error);
    return next !== undefined;
  }

  used(tokens: Tokens): void {
    const usage = { ...tokens, cost: costOf(tokens, this.#job.models.priceOf(this.#model)) };
    const { model } = this.#model;
    void this.#report((draft) => charge(draft, this.#ref.id, usage, model));
  }

  active(calls: number): void {
    this.#calls = calls;
    this.#silentMs = 0;
  }

  /** Silence is counted in ticks of the watch, so a machine that sleeps stalls nobody. */
  silentSecondsAfter(tickMs: number): number {
    if (this.#calls === 0) this.#silentMs += tickMs;
    return this.#silentMs / 1000;
  }
}
