/**
 * What the user types into a child's own transcript. The host would run it as a turn with no slot,
 * budget, checkout or gate. So it is taken out of the step and sent to the task, as from the panel.
 */

import { tell, userContinues } from '../../../app/user.ts';
import type { ParentId, TaskId } from '../../../contract/vocabulary.ts';
import { charge } from '../../../core/commands/usage.ts';
import { SHOWN } from '../../../core/limits.ts';
import { attemptOf } from '../../../core/model/task.ts';
import { messageOf } from '../../../core/refusal.ts';
import { head } from '../../../core/text/excerpt.ts';
import { priced } from '../../../core/usage.ts';
import { type Bridge, isBudgetSpent } from '../bridge.ts';
import { spendingOf } from '../conversation/conduct.ts';
import {
  isNudge,
  NO_STEP,
  remark,
  textOf,
  wake,
  withAdded,
  withoutNudges,
} from '../conversation/delivery.ts';
import { logOf } from '../conversation/log.ts';
import type {
  Agent,
  NextStep,
  PreStepDecision,
  SessionEvent,
  Step,
  UserMessage,
} from '../host-types.ts';
import type { Members } from '../members.ts';
import { unseenAttachments } from './attachments.ts';
import type { AgentRun } from './child-run.ts';
import type { Children } from './children.ts';

const onlyTalk = (why: string): string =>
  `The user's message does not reopen your task: ${why}\n` +
  'You may read files and answer, but change nothing. If they ask for a change, tell them why you cannot.';

const wordsOf = ({ content }: UserMessage): string => textOf(content).trim() || '(See attached.)';

/** A new child's brief comes as a message of the user's too. */
const isBeingBriefed = (run: AgentRun): boolean => !run.hasBegun && !attemptOf(run.task).childId;

/** The run's own step carries what was sent, as an order. */
const withoutSent = (decision: PreStepDecision, sent: ReadonlySet<string>): PreStepDecision =>
  decision.kind === 'reject'
    ? decision
    : { ...decision, messages: decision.messages.filter(({ id }) => !sent.has(id)) };

interface TaskAddress {
  readonly parentId: ParentId;
  readonly id: TaskId;
}

export class Transcripts {
  readonly #bridge: Bridge;
  readonly #members: Members;
  readonly #children: Children;
  /** The children whose latest turn held only the user's message, and so was not run. */
  readonly #dropped = new WeakSet<Agent>();

  constructor(bridge: Bridge, members: Members, children: Children) {
    this.#bridge = bridge;
    this.#members = members;
    this.#children = children;
  }

  #taskOf(agent: Agent): TaskAddress | undefined {
    const member = this.#members.known(agent);
    return member?.kind === 'child' && member.task
      ? { parentId: member.parentId, id: member.task.id }
      : undefined;
  }

  /** Where a child that is in no run reads files, once its checkout is gone. */
  standInFolderFor(agent: Agent): string | undefined {
    const task = this.#children.runOf(agent)?.isWorking ? undefined : this.#taskOf(agent);
    return task && this.#members.parent(task.parentId)?.workspace;
  }

  /** Returns why not, if the task takes no orders. The parent is told either way. */
  async #send(agent: Agent, task: TaskAddress, typed: UserMessage[]): Promise<string | undefined> {
    const { boards, engine } = this.#bridge.app;
    const words = typed.map(wordsOf).join('\n\n');
    try {
      await engine.hold(task.parentId);
      // By the child's id, since a try that has won has handed its child to another task.
      boards.execute(task.parentId, (draft) => userContinues(draft, agent.id, words));
    } catch (error) {
      const text = `The user spoke to the child of ${task.id}: ${head(words, SHOWN.reason)}`;
      void boards.report(task.parentId, (draft) => tell(draft, text));
      return messageOf(error);
    }
    return undefined;
  }

  /** For each step of a child. */
  async preStep(step: Step, next: NextStep): Promise<PreStepDecision> {
    const { agent, messages } = step;
    this.#dropped.delete(agent);
    const task = this.#taskOf(agent);
    const known = this.#children.runOf(agent);
    const run = known?.isWorking ? known : undefined;
    const typed =
      run && isBeingBriefed(run) ? [] : messages.filter(({ source }) => source.kind === 'user');
    const refusal = task && typed.length > 0 ? await this.#send(agent, task, typed) : undefined;
    const sent = new Set(task && refusal === undefined ? typed.map(({ id }) => id) : []);
    if (run) {
      const mayBeDue = sent.size > 0 || (!run.hasBegun && !isBeingBriefed(run));
      const attached = mayBeDue ? unseenAttachments(await logOf(this.#bridge.ctx, agent)) : [];
      return withAdded(withoutSent(await run.preStep(step, next), sent), ...attached);
    }
    if (sent.size > 0 || (step.step === 1 && messages.every(isNudge))) {
      this.#dropped.add(agent);
      return NO_STEP;
    }
    if (task && this.#isSpent(task)) return { kind: 'reject' };
    const why = refusal === undefined ? undefined : remark(this.#bridge, onlyTalk(refusal));
    return withAdded(withoutNudges(await next()), why);
  }

  #isSpent({ parentId, id }: TaskAddress): boolean {
    const isSpent = (): boolean => isBudgetSpent(this.#bridge, parentId);
    if (!isSpent()) return false;
    const message = `The child of ${id} cannot answer you until the budget of session ${parentId} is raised.`;
    this.#bridge.app.warnings.raise(`talk ${parentId}`, message, isSpent);
    return true;
  }

  /**
   * Call when a child goes idle. Returns whether that was only after a dropped turn. The host then
   * leaves its inbox unread, although the task's own nudge may be there by now.
   */
  goesOn(agent: Agent): boolean {
    if (!this.#dropped.delete(agent)) return false;
    queueMicrotask(() => {
      const { nextTurn, nextStep } = agent.inbox;
      if (agent.status === 'idle' && nextTurn.length + nextStep.length > 0)
        wake(this.#bridge, agent);
    });
    return true;
  }

  /** Counts what a child spends outside any run. */
  event(agent: Agent, event: SessionEvent): void {
    const task = this.#taskOf(agent);
    const spending = spendingOf(event);
    if (!task || !spending || this.#children.runOf(agent)?.isWorking) return;
    const { boards, models } = this.#bridge.app;
    const { provider = '', model = '' } =
      spending.model ?? agent.session.requestHeader()?.config ?? agent.options;
    const usage = priced(spending.tokens, models.priceOf({ provider, model }));
    void boards.report(task.parentId, (draft) => charge(draft, task.id, usage, model));
  }
}
