import { setTimeout as delay } from 'node:timers/promises';
import { asChildId } from '../../../contract/vocabulary.ts';
import { attemptOf, type Task } from '../../../core/model/task.ts';
import type { Ending } from '../../../core/stages/work.ts';
import type { ChildRun, Model, ModelFailure, Pacing, RunObserver } from '../../../engine/ports.ts';
import type { Bridge } from '../bridge.ts';
import { Conduct, spendingOf } from '../conversation/conduct.ts';
import {
  Delivery,
  isNudge,
  mayBeBrief,
  RELAY,
  remark,
  withAdded,
  withoutNudges,
} from '../conversation/delivery.ts';
import type {
  Agent,
  ContentBlock,
  NextStep,
  PreStepDecision,
  SessionEvent,
  Step,
  UserMessage,
} from '../host-types.ts';
import type { Requester, StreamEnd } from '../models/requests.ts';
import {
  DISPOSED,
  endingOfAbort,
  endingOfTurn,
  STOPPED_IN_QUEUE,
  storedEnding,
} from './endings.ts';
import { restatementFor } from './restate.ts';

/** How long a stopped child may take to let go of a tool call. */
const STOP_MS = 10_000;

/** Frozen, because fetch adds a stack to an abort reason, and the log then rejects the turn's end. */
const STOP_CAUSE = Object.freeze({ kind: 'parent' } as const);

const SKILL_CATALOG = 'skill-catalog';

/** The change under a deep review may have edited these, so its reviewers are not shown them. */
const WORKSPACE_SOURCES = ['agent-instructions', SKILL_CATALOG];

const admits = ({ reviewer, role }: Task, { source }: UserMessage): boolean =>
  !(reviewer?.root && WORKSPACE_SOURCES.includes(source.kind)) &&
  // A role that names its skills is told of those alone.
  !(role?.skills && String(source.kind) === SKILL_CATALOG);

const holdsImage = ({ content }: { content: readonly ContentBlock[] }): boolean =>
  content.some(
    (block) => block.type === 'image' || (block.type === 'tool-result' && holdsImage(block)),
  );

const jobsStillRun = (ids: readonly string[]): string =>
  `Background jobs end with your turn, and these still run: ${ids.join(', ')}. ` +
  'Wait with job_output for any that you need, then give your whole report again.';

/**
 * One run of one child. It follows the child's own turn, not the host's start and end events: those
 * span whatever the user adds to the child's queue, and give no reason.
 */
export class AgentRun implements ChildRun, Requester {
  readonly task: Task;
  readonly observer: RunObserver;
  readonly conduct: Conduct;
  readonly #bridge: Bridge;
  readonly #outcome = Promise.withResolvers<Ending>();
  /** `queued` while a turn that the user began with the child goes first. `over` once its turn ends. */
  #phase: 'queued' | 'working' | 'over' = 'queued';
  #child?: { agent: Agent; delivery: Delivery };
  #isBriefed: boolean;
  #hasConcluded = false;
  #isToldOfJobs = false;
  #ending?: Ending;
  #step?: Pick<Step, 'turn' | 'signal'>;
  #carrying?: UserMessage;
  /** The turn that is ending is not the run's last. */
  #goesOn = false;
  /** After a compaction: how many characters may be restated. */
  #roomToRestate?: number;
  #calls = 0;

  constructor(bridge: Bridge, task: Task, observer: RunObserver) {
    this.#bridge = bridge;
    this.task = task;
    this.observer = observer;
    this.conduct = new Conduct(bridge);
    this.#isBriefed = attemptOf(task).childId !== undefined;
  }

  get ended(): Promise<Ending> {
    return this.#outcome.promise;
  }

  get isWorking(): boolean {
    return this.#phase === 'working';
  }

  get hasBegun(): boolean {
    return this.#step !== undefined;
  }

  get isStopping(): boolean {
    return this.isWorking && this.#ending !== undefined;
  }

  bind(agent: Agent): void {
    this.#child = { agent, delivery: new Delivery(this.#bridge, agent, this.observer.inbox) };
    if (!this.#isBriefed) this.#phase = 'working';
  }

  claimed(message: UserMessage): void {
    if (this.#phase === 'queued' && isNudge(message)) this.#phase = 'working';
  }

  async preStep({ turn, signal }: Step, next: NextStep): Promise<PreStepDecision> {
    const isFirst = !this.hasBegun;
    this.#step = { turn, signal };
    this.active();
    // A child that has opened an image goes on with a model that can see, if it has one.
    if (isFirst && this.#child?.agent.session.deriveMessages().some(holdsImage))
      await this.observer.wantsToSee();
    await this.#child?.delivery.reconcile();
    const { warning, loop } = this.conduct.beforeStep();
    this.#ending ??= this.observer.beforeRequest();
    if (loop) this.#ending ??= { kind: 'looping', reason: loop };
    if (this.#ending) return { kind: 'reject' };
    const proposed = await next();
    if (proposed.kind === 'reject') return proposed;
    const decision = {
      ...proposed,
      messages: proposed.messages.filter((message) => admits(this.task, message)),
    };
    const restated = await this.restatement();
    this.#carrying = this.#child?.delivery.take(RELAY);
    // With no notice to take its place the nudge stays, or the turn would be empty.
    return withAdded(
      this.#carrying ? withoutNudges(decision) : decision,
      restated,
      this.#carrying,
      warning,
    );
  }

  get pacing(): Pacing {
    return this.observer.pacing;
  }

  /** Settles to the model of the request, once that may be sent. */
  async beforeSend(signal: AbortSignal): Promise<Model> {
    const ending = await this.observer.beforeSend(signal);
    if (ending) this.stop(ending);
    return this.observer.model();
  }

  fallsBack(failure: ModelFailure): boolean {
    return this.observer.modelFailed(failure);
  }

  streamEnded({ wasCut }: StreamEnd): void {
    this.conduct.answers.finished({ wasCut });
  }

  /** What the child must be told again, if it has been compacted since it was last asked. */
  async restatement(): Promise<UserMessage | undefined> {
    const [room, agent] = [this.#roomToRestate, this.#child?.agent];
    this.#roomToRestate = undefined;
    return agent && room !== undefined ? restatementFor(this.#bridge, agent, room) : undefined;
  }

  /**
   * Returns why a `read_image` call must not run. The host allows it by the model of the previous
   * request, so after a switch to a model that can see, the child has to call again.
   */
  async beforeReadingImage(): Promise<string | undefined> {
    const outcome = await this.observer.wantsToSee();
    if (outcome === 'switched') return 'You are now on a model that can see. Call again.';
    this.#ending ??= outcome;
    return undefined;
  }

  async checkpoint(): Promise<void> {
    await this.#child?.delivery.checkpoint();
  }

  active(): void {
    this.observer.active(this.#calls);
  }

  #logged(message: UserMessage): void {
    if (!this.#child) return;
    const { agent, delivery } = this.#child;
    if (this.#isBriefed) {
      delivery.logged(message);
    } else if (this.#carrying ? message.id === this.#carrying.id : mayBeBrief(message)) {
      // The notices' message is logged after the brief, so once it is there the brief is too.
      this.#isBriefed = true;
      const messageId = this.#carrying?.id;
      delivery.afterFlush(() => this.observer.briefed(asChildId(agent.id), messageId));
    }
  }

  event(event: SessionEvent): void {
    if (event.type === 'tool/call') this.#calls += 1;
    if (event.type === 'tool/result') this.#calls = Math.max(0, this.#calls - 1);
    this.active();
    if (!this.isWorking) return;
    if (event.type === 'user/message') this.#logged(event.data);
    this.conduct.event(event);
    const spending = spendingOf(event);
    if (spending) this.observer.used(spending.tokens, spending.model);
    // At most one character is restated for each token that was removed, so that restating does not
    // fill the context and set off the next compaction.
    if (event.type === 'compaction/summary') this.#roomToRestate = event.data.shadowedTokenCount;
    if (event.type !== 'turn/end') return;
    if (!this.#goesOn) this.#settle(() => endingOfTurn(event.data.reason, this.conduct.answers));
    this.#goesOn = false;
  }

  turnStopping(): void {
    const agent = this.#child?.agent;
    if (!agent || this.#hasConcluded || this.#ending) return;
    const askedAgain = this.conduct.askAgain(agent);
    this.#goesOn = askedAgain === 'in the next turn';
    if (askedAgain || this.#isToldOfJobs) return;
    // The host ends a child's background jobs with its turn, so a child that has some is warned once.
    const jobs = this.#bridge.abilities.runningJobs(agent);
    if (jobs.length === 0) return;
    this.#isToldOfJobs = true;
    agent.steer(remark(this.#bridge, jobsStillRun(jobs)));
  }

  /** The child has asked for help, or handed in its review. */
  concluded(): void {
    this.#hasConcluded = true;
  }

  idle(): void {
    if (this.#phase === 'queued') this.#ending ??= STOPPED_IN_QUEUE;
    const { signal, turn } = this.#step ?? {};
    if (signal?.aborted) this.#ending ??= endingOfAbort(signal.reason);
    const id = this.#child?.agent.id;
    if (id) this.#settle(() => storedEnding(this.#bridge.ctx, id, turn, this.conduct.answers));
  }

  disposed(): void {
    this.#settle(() => DISPOSED);
  }

  stop(ending: Ending): void {
    if (this.#phase === 'over') return;
    this.#ending ??= ending;
    const agent = this.#child?.agent;
    agent?.cancel(STOP_CAUSE);
    const patience = delay(STOP_MS, undefined, { ref: false });
    void Promise.race([agent?.whenIdle(), patience]).then(() => this.#settle(() => ending));
  }

  #settle(otherwise: () => Ending | Promise<Ending>): void {
    if (this.#phase === 'over') return;
    this.#phase = 'over';
    const finish = async (): Promise<Ending> => {
      const ending = this.#ending ?? (await otherwise());
      await this.checkpoint();
      return ending.kind === 'completed' ? ending : { ...ending, text: this.conduct.answers.said };
    };
    this.#outcome.resolve(finish());
  }
}
