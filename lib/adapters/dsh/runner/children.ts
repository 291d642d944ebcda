import { untilAborted } from '../../../core/abort.ts';
import type { Image } from '../../../core/model/spec.ts';
import { attemptOf, type Task } from '../../../core/model/task.ts';
import { isRecord } from '../../../core/records.ts';
import { head } from '../../../core/text/excerpt.ts';
import { type ChildRun, HostBusy, type RunObserver } from '../../../engine/ports.ts';
import type { Bridge } from '../bridge.ts';
import { isNudge, NUDGE, RELAY, textBlocks } from '../conversation/delivery.ts';
import type { Agent, ImageBlock, SessionId, UserMessage } from '../host-types.ts';
import { selectModel } from '../models/model-choice.ts';
import { AgentRun } from './child-run.ts';

const LABEL_CHARACTERS = 60;

const UNSEEN =
  '\n(The user attached an image, which your model cannot see. If you need it, call need_help with intent look_image.)';

// Only the brands of the host's own reference were lost in the ledger.
const imageBlock = (image: Image): ImageBlock => ({
  type: 'image',
  attachment: image as ImageBlock['attachment'],
});

const labelOf = ({ agent, id, prompt }: Task): string =>
  `${agent} · ${id}: ${head(prompt.slice(0, 400).replace(/\s+/g, ' ').trim(), LABEL_CHARACTERS)}`;

/** Starts and resumes children, and knows which run each live child is doing. */
export class Children {
  readonly #bridge: Bridge;
  /** Runs whose agent has not shown up yet: new ones by ticket, resumed ones by child id. */
  readonly #expected = new Map<string, AgentRun>();
  readonly #runs = new WeakMap<Agent, AgentRun>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  runOf(agent: Agent): AgentRun | undefined {
    return this.#runs.get(agent);
  }

  /** The checkout of the child that is being started with this ticket. */
  folderOf(ticket: string): string | undefined {
    const site = this.#expected.get(ticket)?.observer.site;
    return site?.isCheckout ? site.directory : undefined;
  }

  async start(
    parent: Agent,
    task: Task,
    observer: RunObserver,
    signal: AbortSignal,
  ): Promise<ChildRun> {
    const run = new AgentRun(this.#bridge, task, observer);
    const key = attemptOf(task).childId ?? crypto.randomUUID();
    this.#expected.set(key, run);
    try {
      // A start that hangs may ignore its signal.
      await untilAborted(this.#ask(parent, run, key, signal), signal);
      if (this.#expected.has(key))
        throw new Error('the host started a child that the plugin never saw');
      return run;
    } catch (error) {
      // The child is at work, and only the host's reply is late. Starting again would double it.
      if (run.hasBegun) return run;
      run.stop({ kind: 'start_failed', reason: 'The start was given up.' });
      const isFull = isRecord(error) && error.code === 'ACTIVATION_LIMIT_REACHED';
      throw isFull ? new HostBusy(String(error.message)) : error;
    } finally {
      this.#expected.delete(key);
    }
  }

  #ask(
    parent: Agent,
    { task, observer }: AgentRun,
    key: string,
    signal: AbortSignal,
  ): Promise<unknown> {
    const { abilities } = this.#bridge;
    if (attemptOf(task).childId) {
      const source = abilities.source(RELAY);
      return abilities.resume({
        parent,
        childId: key as SessionId,
        content: NUDGE,
        source,
        signal,
      });
    }
    const agentOptions = { ...observer.model(), sisyphusTicket: key };
    return abilities.start({
      label: labelOf(task),
      parent,
      prompt: [
        ...textBlocks(observer.site.inward(task.prompt)),
        ...(task.images && observer.images.length === 0 ? textBlocks(UNSEEN) : []),
        ...observer.images.map(imageBlock),
      ],
      cwd: observer.site.isCheckout ? observer.site.directory : parent.session.header.cwd,
      agentOptions,
      signal,
    });
  }

  #bind(key: string | undefined, agent: Agent): void {
    const run = key === undefined ? undefined : this.#expected.get(key);
    if (key === undefined || !run) return;
    this.#expected.delete(key);
    run.bind(agent);
    this.#runs.set(agent, run);
    void run.ended.then(() => this.#runs.get(agent) === run && this.#runs.delete(agent));
  }

  created(agent: Agent): void {
    const ticket = agent.options.sisyphusTicket;
    // A child that is loaded to be resumed has no ticket, and may be due another model than its last.
    const run = this.#expected.get(ticket ?? agent.id);
    if (run) selectModel(agent, run.observer.model());
    this.#bind(ticket, agent);
  }

  /** The nudge's arrival tells which agent resumes: the resident one, or one loaded afresh. */
  inserted(agent: Agent, message: UserMessage): void {
    if (isNudge(message)) this.#bind(agent.id, agent);
  }
}
