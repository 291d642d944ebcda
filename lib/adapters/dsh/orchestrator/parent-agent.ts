import { existsSync } from 'node:fs';
import type { Origin } from '../../../app/call.ts';
import { userReturned, userStoppedParent } from '../../../app/user.ts';
import { restate } from '../../../app/views/status.ts';
import { asParentId, type ParentId } from '../../../contract/vocabulary.ts';
import { FLAWS } from '../../../core/answers.ts';
import { chargeParent } from '../../../core/commands/usage.ts';
import { topics } from '../../../core/inbox.ts';
import { SHOWN } from '../../../core/limits.ts';
import type { Image } from '../../../core/model/spec.ts';
import { isRecord } from '../../../core/records.ts';
import { head } from '../../../core/text/excerpt.ts';
import { priced } from '../../../core/usage.ts';
import { inboxOf } from '../../../engine/inbox.ts';
import { describeFailure } from '../../../engine/models/models.ts';
import { Pacer } from '../../../engine/models/pacer.ts';
import type { Attention, Model, Orchestrator, Ports } from '../../../engine/ports.ts';
import { physicalPath } from '../../../system/paths.ts';
import { type Bridge, isOneShot } from '../bridge.ts';
import { Conduct, spendingOf } from '../conversation/conduct.ts';
import {
  Delivery,
  isNudge,
  NO_STEP,
  noticeSource,
  textOf,
  userMessage,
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
  ToolExecution,
  ToolExecutionResult,
  UserMessage,
} from '../host-types.ts';
import type { Requester, StreamEnd } from '../models/requests.ts';
import type { Children } from '../runner/children.ts';
import { sandboxOf } from '../shell.ts';
import { Brakes } from './brakes.ts';
import { CallOrder } from './call-order.ts';
import { ForkNotice } from './fork.ts';
import { disarmGoal } from './goal.ts';
import { Questions } from './questions.ts';
import { Waker } from './waker.ts';

const NEWS = noticeSource('Task updates');
const REFUSED = 'A call in that step was refused, so your turn goes on.';

interface StepState {
  readonly plan: string;
  waits: boolean;
  hadError: boolean;
}

const newStep = (): StepState => ({
  plan: crypto.randomUUID(),
  waits: false,
  hadError: false,
});

/** An orchestrating agent, whose steps carry the notices. */
export class ParentAgent implements Orchestrator, Requester {
  readonly id: ParentId;
  readonly workspace: string;
  readonly givenWorkspace: string;
  readonly agent: Agent;
  readonly ports: Ports;
  readonly waker: Waker;
  readonly calls = new CallOrder();
  readonly brakes: Brakes;
  readonly questions: Questions;
  readonly pacing: Pacer;
  readonly #bridge: Bridge;

  readonly #delivery: Delivery;
  readonly #fork: ForkNotice;
  #step = newStep();
  #conduct: Conduct;
  /** Why its latest turn ended before it had finished. */
  #trouble?: string;
  #turnSignal?: AbortSignal;

  constructor(bridge: Bridge, children: Children, agent: Agent) {
    const cwd = agent.session.header.cwd ?? process.cwd();
    this.id = asParentId(agent.id);
    this.workspace = existsSync(cwd) ? physicalPath(process.cwd(), cwd) : cwd;
    this.givenWorkspace = cwd;
    this.agent = agent;
    this.#bridge = bridge;
    this.ports = {
      parent: this,
      runner: { start: (...run) => children.start(agent, ...run) },
      sandbox: sandboxOf(bridge, agent),
    };
    this.#delivery = new Delivery(bridge, agent, inboxOf(bridge.app.boards, this.id, undefined));
    this.#fork = new ForkNotice(bridge, agent);
    this.waker = new Waker(bridge, agent);
    this.brakes = new Brakes(bridge, this.id);
    this.questions = new Questions(bridge, this.id);
    this.pacing = new Pacer(bridge.app.rateLimits, bridge.app.clock);
    this.#conduct = new Conduct(bridge);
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

  images(): Image[] | undefined {
    const imagesIn = (content: readonly ContentBlock[]): Image[] =>
      content.flatMap((block) => (block.type === 'image' ? [{ ...block.attachment }] : []));
    return this.agent.session
      .deriveMessages()
      .filter(({ source }) => source.kind === 'user')
      .map(({ content }) => imagesIn(content))
      .findLast((images) => images.length > 0);
  }

  requests(): string[] {
    return this.agent.session
      .deriveMessages()
      .filter(({ source }) => source.kind === 'user')
      .map(({ content }) =>
        content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n'),
      );
  }

  attention(): Attention {
    const { dialog } = this.questions;
    if (dialog) return { isWorking: false, need: dialog.need };
    const isWorking =
      this.agent.status === 'running' && !this.waker.isHolding && !this.#bridge.headless.isCommand;
    return {
      isWorking,
      need: this.#trouble ? { key: 'trouble', summary: this.#trouble } : undefined,
    };
  }

  changed(): void {
    this.waker.check();
    this.questions.changed();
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
    this.#step = newStep();
    const isCaughtUp = await this.catchUp();
    const { headless } = this.#bridge;
    const goal = isOneShot(this.#bridge) && messages.find(({ source }) => source.kind === 'user');
    if (goal) await headless.begin(this, textOf(goal.content), signal);
    if (headless.isCommand) return NO_STEP;
    const hasSpoken = messages.some(({ source }) => source.kind === 'user');
    if (hasSpoken) {
      settings.reload();
      roles.reload();
      this.#bridge.app.ownEdits.userSpoke(this.id);
      if (isCaughtUp)
        await this.#tolerating('record your message', () => boards.execute(this.id, userReturned));
    }
    if (!hasSpoken && boards.held(this.id)?.head.halted) {
      disarmGoal(this.#bridge.ctx, this.agent);
      return { kind: 'reject' };
    }
    const { warning, loop } = this.#conduct.beforeStep();
    const stop = this.brakes.apply({
      isFresh: step === 1 || hasSpoken,
      loop: hasSpoken ? undefined : loop,
    });
    if (stop) {
      // A spent budget is a need of the board's already.
      this.#trouble = boards.held(this.id)?.head.awaitsBudget ? undefined : stop;
      this.#conduct = new Conduct(this.#bridge);
      if (loop) disarmGoal(this.#bridge.ctx, this.agent);
      return { kind: 'reject' };
    }
    const isOnlyNudged = messages.length > 0 && messages.every(isNudge);
    if (isOnlyNudged) await this.waker.beforeNudgedStep(signal);
    const decision = await next();
    if (decision.kind === 'reject') return decision;
    const forked = await this.#tolerating('read its history', () => this.#fork.take());
    const news = isCaughtUp ? await this.#takeNews() : undefined;
    if (isOnlyNudged && !news) {
      this.waker.turnCutShort();
      return NO_STEP;
    }
    // After news, the same call may well have another meaning.
    if (news || hasSpoken) this.#conduct = new Conduct(this.#bridge);
    this.questions.stepBegins({ isNewTurn: step === 1, news: news && textOf(news.content) });
    return withAdded(withoutNudges(decision), forked, news, warning);
  }

  #takeNews(): Promise<UserMessage | undefined> {
    return this.#tolerating('deliver its notices', () => this.#delivery.take(NEWS));
  }

  async restatement(): Promise<UserMessage | undefined> {
    const { inbox = [] } = this.#bridge.app.boards.held(this.id) ?? {};
    const isDue = inbox.some(({ topic, offeredAs }) => topic === topics.compaction && !offeredAs);
    return isDue && (await this.catchUp()) ? this.#takeNews() : undefined;
  }

  async beforeSend(signal: AbortSignal, proposed: Model): Promise<undefined> {
    const failure = await this.pacing.admit(proposed, signal);
    if (failure) throw new Error(describeFailure(proposed, failure));
  }

  /** A long answer to the user that is cut off is theirs to ask about. A plan that is cut off never starts. */
  streamEnded({ wasCut, hadCalls }: StreamEnd): void {
    this.#trouble = undefined;
    this.#conduct.answers.finished({ wasCut: wasCut && hadCalls });
  }

  checkpoint(): Promise<void> {
    return this.#delivery.checkpoint();
  }

  #account(event: SessionEvent): void {
    const { boards, models, ledger } = this.#bridge.app;
    const spending = spendingOf(event);
    if (spending) {
      const { tokens, model = this.model() } = spending;
      const usage = priced(tokens, models.priceOf(model));
      void boards.report(this.id, (draft) => chargeParent(draft, usage, model.model));
    }
    if (event.type === 'compaction/summary')
      void boards.report(this.id, (draft) => restate(ledger, draft));
  }

  event(event: SessionEvent): void {
    if (event.type === 'user/message') this.#delivery.logged(event.data);
    this.#conduct.event(event);
    this.#account(event);
    if (event.type !== 'turn/end') return;
    void this.#bridge.app.ownEdits.endTurn(this.id);
    const { reason } = event.data;
    if (reason.kind === 'error')
      this.#trouble = `The orchestrator's request failed: ${head(reason.error.message, SHOWN.preview)}`;
    if (reason.kind === 'aborted') this.#aborted(reason.reason);
    if (reason.kind === 'blocked' || reason.kind === 'error') this.waker.turnCutShort();
    void this.checkpoint();
  }

  toolEnded(exec: ToolExecution, result: ToolExecutionResult): void {
    this.calls.leave(exec);
    this.#conduct.toolEnded(exec, result);
    if (result.isError) this.#step.hadError = true;
  }

  waits(): void {
    this.#step.waits = true;
  }

  async turnStopping(signal: AbortSignal): Promise<void> {
    if (this.#step.waits && this.#step.hadError) {
      this.agent.steer(userMessage(this.#bridge, REFUSED, noticeSource('A call was refused')));
      return;
    }
    const { flaw } = this.#conduct.answers;
    // While its tasks are at work, it may well have nothing to say.
    const isLacking = flaw !== undefined && (flaw !== 'empty' || !this.waker.canAdvance());
    if (isLacking && this.#conduct.askAgain(this.agent)) return;
    if (isLacking) this.#trouble = `The orchestrator's answers kept being ${FLAWS[flaw].word}.`;
    await this.#bridge.app.ownEdits.endTurn(this.id);
    await this.waker.beforeIdle(signal);
  }
}
