import { existsSync, realpathSync } from 'node:fs';
import type { Origin } from '../app/call.ts';
import { userReturned, userStoppedParent } from '../app/user.ts';
import { isRecord } from '../config/validation.ts';
import { asParentId, type ParentId } from '../contract/vocabulary.ts';
import type { Task } from '../core/model/task.ts';
import { inboxOf } from '../engine/inbox.ts';
import type { ChildRun, CommandResult, LiveParent, Model, RunObserver } from '../engine/ports.ts';
import type { Bridge } from './bridge.ts';
import { isOneShot } from './bridge.ts';
import { CallOrder } from './call-order.ts';
import type { Children } from './children.ts';
import {
  Delivery,
  isNudge,
  NO_STEP,
  noticeSource,
  textOf,
  userMessage,
  withoutNudges,
} from './delivery.ts';
import type {
  Agent,
  NextStep,
  PreStepDecision,
  SessionEvent,
  Step,
  ToolExecution,
  ToolExecutionResult,
} from './host-types.ts';
import { runCommand, vetCommand } from './shell.ts';
import { Waker } from './waker.ts';

const NEWS = noticeSource('Task updates');
const REFUSED = 'A call in that step was refused, so your turn goes on.';

/** Steps in a row that may run into `maxDispatches` before the turn is ended for the model. */
const STEPS_AT_LIMIT = 2;

interface StepState {
  readonly plan: string;
  waits: boolean;
  hadError: boolean;
  hitLimit: boolean;
}

const newStep = (): StepState => ({
  plan: crypto.randomUUID(),
  waits: false,
  hadError: false,
  hitLimit: false,
});

/** An orchestrating agent: its steps carry the notices, and it starts the children. */
export class ParentAgent implements LiveParent {
  readonly id: ParentId;
  readonly workspace: string;
  readonly givenWorkspace: string;
  readonly agent: Agent;
  readonly waker: Waker;
  readonly calls = new CallOrder();
  readonly #bridge: Bridge;
  readonly #children: Children;
  readonly #delivery: Delivery;
  #step = newStep();
  #stepsAtLimit = 0;
  #turnSignal?: AbortSignal;

  constructor(bridge: Bridge, children: Children, agent: Agent) {
    const cwd = agent.session.header.cwd ?? process.cwd();
    this.id = asParentId(agent.id);
    this.workspace = existsSync(cwd) ? realpathSync(cwd) : cwd;
    this.givenWorkspace = cwd;
    this.agent = agent;
    this.#bridge = bridge;
    this.#children = children;
    this.#delivery = new Delivery(bridge, agent, inboxOf(bridge.app.boards, this.id, undefined));
    this.waker = new Waker(bridge, agent);
  }

  get origin(): Origin {
    return { plan: this.#step.plan, workspace: this.workspace };
  }

  model(): Model {
    const header = this.agent.session.requestHeader();
    const { provider = '', model = '' } = header?.config ?? this.agent.options;
    const isChosen = !header?.adapterDefaults?.reasoningEffort;
    return {
      provider,
      model,
      reasoningEffort: isChosen ? header?.config.reasoningEffort : undefined,
    };
  }

  runChild(task: Task, observer: RunObserver, signal: AbortSignal): Promise<ChildRun> {
    return this.#children.start(this.agent, task, observer, signal);
  }

  runCommand(
    command: string,
    seconds: number,
    signal: AbortSignal,
    directory = this.workspace,
  ): Promise<CommandResult> {
    return runCommand(this.#bridge, this.agent, {
      command,
      workdir: directory,
      timeoutMs: seconds * 1000,
      signal,
    });
  }

  vetCommand(command: string, signal: AbortSignal, purpose = 'check'): Promise<void> {
    return vetCommand(this.#bridge.ctx, this.agent, { command, purpose }, signal);
  }

  changed(): void {
    this.waker.check();
  }

  /** Trouble with the ledger must not cost the user their turn; the tools will name it. */
  #tolerating<Result>(
    what: string,
    work: () => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    return this.#bridge.app.warnings.unlessDone(`Session ${this.id} could not ${what}`, work);
  }

  /** Takes over the board, and reads in the log whether notices offered before a crash arrived. */
  async catchUp(): Promise<boolean> {
    if (!(await this.#bridge.app.engine.tryToHold(this.id))) return false;
    const isSettled = await this.#tolerating('read its log', async () => {
      await this.#delivery.reconcile();
      return true;
    });
    return isSettled ?? false;
  }

  #aborted(cause: unknown): void {
    const { boards } = this.#bridge.app;
    if (isRecord(cause) && cause.kind === 'user' && boards.held(this.id))
      void boards.report(this.id, userStoppedParent);
  }

  async preStep({ messages, step, signal }: Step, next: NextStep): Promise<PreStepDecision> {
    const { boards, settings, roles } = this.#bridge.app;
    if (signal !== this.#turnSignal) {
      signal.addEventListener('abort', () => this.#aborted(signal.reason));
    }
    this.#turnSignal = signal;
    this.#stepsAtLimit = step > 1 && this.#step.hitLimit ? this.#stepsAtLimit + 1 : 0;
    this.#step = newStep();
    const isCaughtUp = await this.catchUp();
    const { headless } = this.#bridge;
    const goal = isOneShot(this.#bridge) && messages.find(({ source }) => source.kind === 'user');
    if (goal) await headless.begin(this, textOf(goal.content), signal);
    if (headless.isCommand) return NO_STEP;
    if (messages.some(({ source }) => source.kind === 'user')) {
      settings.reload();
      roles.reload();
      if (isCaughtUp)
        await this.#tolerating('record your message', () => boards.execute(this.id, userReturned));
    } else if (this.#stepsAtLimit >= STEPS_AT_LIMIT) {
      this.#bridge.app.warnings.raise(
        `dispatches ${this.id}`,
        `Session ${this.id} kept dispatching past maxDispatches, so its turn was ended.`,
        () => (boards.held(this.id)?.head.dispatches ?? 0) >= settings.config.maxDispatches,
      );
      return { kind: 'reject' };
    }
    const isOnlyNudged = messages.length > 0 && messages.every(isNudge);
    if (isOnlyNudged) await this.waker.beforeNudgedStep(signal);
    const decision = await next();
    if (decision.kind === 'reject') return decision;
    const news = isCaughtUp
      ? await this.#tolerating('deliver its notices', () => this.#delivery.take(NEWS))
      : undefined;
    if (news || !isOnlyNudged) return withoutNudges(decision, news);
    this.waker.turnCutShort();
    return NO_STEP;
  }

  checkpoint(): Promise<void> {
    return this.#delivery.checkpoint();
  }

  event(event: SessionEvent): void {
    if (event.type === 'user/message') this.#delivery.logged(event.data);
    if (event.type !== 'turn/end') return;
    const { reason } = event.data;
    if (reason.kind === 'aborted') this.#aborted(reason.reason);
    if (reason.kind === 'blocked' || reason.kind === 'error') this.waker.turnCutShort();
    void this.checkpoint();
  }

  toolEnded(exec: ToolExecution, result: ToolExecutionResult): void {
    this.calls.leave(exec);
    if (result.isError) this.#step.hadError = true;
  }

  waits(): void {
    this.#step.waits = true;
  }

  hitLimit(): void {
    this.#step.hitLimit = true;
  }

  async turnStopping(signal: AbortSignal): Promise<void> {
    if (this.#step.waits && this.#step.hadError) {
      this.agent.steer(userMessage(this.#bridge, REFUSED, noticeSource('A call was refused')));
    } else await this.waker.beforeIdle(signal);
  }
}
