/** Carries notices into an agent's step, and confirms them once its log is on disk. */

import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../core/records.ts';
import type { Inbox } from '../../../engine/ports.ts';
import type { Bridge } from '../bridge.ts';
import type {
  Agent,
  ContentBlock,
  PluginSource,
  PreStepDecision,
  UserMessage,
} from '../host-types.ts';
import { logOf } from './log.ts';

const PLUGIN = { kind: 'plugin', plugin: 'dsh-sisyphus' } as const;
const NUDGE_TEXT = '(dsh-sisyphus) Go on.';

export const RELAY: PluginSource = { ...PLUGIN, form: 'relay' };
export const noticeSource = (summary: string): PluginSource => ({
  ...PLUGIN,
  form: 'notice',
  summary,
});

export const textBlocks = (text: string): ContentBlock[] => [{ type: 'text', text }];

export const textOf = (blocks: readonly ContentBlock[]): string =>
  blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');

const newMessageId = (): UserMessage['id'] => crypto.randomUUID() as UserMessage['id'];

export const userMessage = (
  bridge: Bridge,
  text: string,
  source: PluginSource,
  id = newMessageId(),
): UserMessage => ({
  id,
  role: 'user',
  content: textBlocks(text),
  source: bridge.abilities.source(source),
});

/** A remark on what the agent has just done. Unlike a notice, it is not stored or said again. */
export const remark = (bridge: Bridge, text: string): UserMessage =>
  userMessage(bridge, text, noticeSource('Sisyphus'));

/** Whether the plugin has sent this message to a child, with notices in it. */
export const isRelayed = (bridge: Bridge, message: UserMessage): boolean =>
  isDeepStrictEqual(message.source, bridge.abilities.source(RELAY)) && !isNudge(message);

/** A nudge only makes the agent take a step. The notices then take its place in that step. */
export const NUDGE: ContentBlock[] = textBlocks(NUDGE_TEXT);

export const nudge = (bridge: Bridge): UserMessage => userMessage(bridge, NUDGE_TEXT, RELAY);

/** An agent that is closing needs no step. Hosts after 0.2.2 throw for one, although it is still listed. */
export function wake(bridge: Bridge, agent: Agent): void {
  try {
    agent.steer(nudge(bridge));
  } catch (error) {
    if (!isRecord(error) || error.code !== 'AGENT_CLOSED') throw error;
  }
}

/** A child's first such message is its brief. Hosts after 0.2.2 log that as the parent's, not the user's. */
export const mayBeBrief = ({ source }: UserMessage): boolean =>
  ['user', 'agent-message'].includes(source.kind);

/** Newer hosts put a line of their own before it, and replace its source. */
export const isNudge = ({ source, content }: UserMessage): boolean =>
  source.kind !== 'user' && textOf(content.slice(-1)) === NUDGE_TEXT;

export const NO_STEP: PreStepDecision = { kind: 'enter', messages: [] };

export function withAdded(
  decision: PreStepDecision,
  ...added: (UserMessage | undefined)[]
): PreStepDecision {
  if (decision.kind === 'reject') return decision;
  return {
    ...decision,
    messages: [...decision.messages, ...added.filter((each) => each !== undefined)],
  };
}

export function withoutNudges(decision: PreStepDecision): PreStepDecision {
  if (decision.kind === 'reject') return decision;
  return { ...decision, messages: decision.messages.filter((message) => !isNudge(message)) };
}

export class Delivery {
  readonly #bridge: Bridge;
  readonly #agent: Agent;
  readonly #inbox: Inbox;
  readonly #unrecorded: (() => Promise<void>)[] = [];
  #confirming: Promise<void> = Promise.resolve();

  constructor(bridge: Bridge, agent: Agent, inbox: Inbox) {
    this.#bridge = bridge;
    this.#agent = agent;
    this.#inbox = inbox;
  }

  /** Has something recorded at the next `checkpoint`, when the log that proves it is on disk. */
  afterFlush(record: () => Promise<void>): void {
    this.#unrecorded.push(record);
  }

  /**
   * Runs just before a model request, where the host flushes the log anyway, and again when a turn is
   * over. Never rejects: what stays unrecorded is found in the log later.
   */
  checkpoint(): Promise<void> {
    const { ctx, app } = this.#bridge;
    const records = this.#unrecorded.splice(0);
    if (records.length === 0) return this.#confirming;
    this.#confirming = this.#confirming.then(() =>
      app.warnings.unlessDone(`The log of ${this.#agent.id} was not saved`, async () => {
        await ctx.sessions.flush(this.#agent.session);
        for (const record of records) await record();
      }),
    );
    return this.#confirming;
  }

  logged({ id }: UserMessage): void {
    if (this.#inbox.unconfirmed().includes(id)) this.afterFlush(() => this.#inbox.confirm(id));
  }

  /** After a crash or a rejected step, only the log can tell which offers arrived. */
  async reconcile(): Promise<void> {
    await this.checkpoint();
    if (this.#inbox.unconfirmed().length === 0) return;
    const events = await logOf(this.#bridge.ctx, this.#agent);
    const unconfirmed = this.#inbox.unconfirmed();
    const arrived = events.flatMap(({ type, data }) =>
      type === 'user/message' && unconfirmed.includes(data.id) ? [data.id] : [],
    );
    if (arrived.length === 0) return;
    await this.#bridge.ctx.sessions.flush(this.#agent.session);
    for (const id of arrived) await this.#inbox.confirm(id);
  }

  /** Call `reconcile` first, or a notice could be delivered twice. */
  take(source: PluginSource): UserMessage | undefined {
    const id = newMessageId();
    const text = this.#inbox.offer(id);
    return text ? userMessage(this.#bridge, text, source, id) : undefined;
  }
}
