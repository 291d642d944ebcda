/** Follows what an agent says and does in its turns, and answers its requests for permission. */

import { hash } from 'node:crypto';
import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { Repeats } from '../../core/repeats.ts';
import { head } from '../../core/text/excerpt.ts';
import type { Shell } from '../../core/text/item.ts';
import type { RunObserver } from '../../engine/ports.ts';
import { actionsOf } from './actions.ts';

const MOST_SAID = 400_000;
const MOST_ACTIVITY = 30;
const TITLE_CHARACTERS = 160;
/** A call that takes longer may be waiting for a background job, and so counts for less as a repeat. */
const WAITED_MS = 1_000;

const defined = (call: ToolCallUpdate): Partial<ToolCallUpdate> =>
  Object.fromEntries(
    Object.entries(call).filter(([, value]) => (value ?? undefined) !== undefined),
  );

export class Turn {
  /** What it has said since its latest tool call. */
  said = '';
  /** Why its tool calls were refused. ACP has no place for a reason, so they go into the next prompt. */
  objections: string[] = [];
  isLooping = false;
  /** In dollars, for its whole session. */
  cost?: number;
  readonly #observer: RunObserver;
  readonly #shell: Shell;
  readonly #calls = new Map<string, ToolCallUpdate & { began: number }>();
  readonly #repeats = new Repeats();

  constructor(observer: RunObserver, shell: Shell) {
    this.#observer = observer;
    this.#shell = shell;
  }

  get activity(): string[] {
    return [...this.#calls.values()].map(({ title, name }) =>
      head(this.#observer.site.outward(title ?? name ?? '').replace(/\s+/g, ' '), TITLE_CHARACTERS),
    );
  }

  knows(toolCallId: string): boolean {
    return this.#calls.has(toolCallId);
  }

  #known(update: ToolCallUpdate): ToolCallUpdate & { began: number } {
    const { toolCallId } = update;
    const call = {
      toolCallId,
      began: performance.now(),
      ...this.#calls.get(toolCallId),
      ...defined(update),
    };
    this.#calls.set(toolCallId, call);
    for (const oldest of this.#calls.keys())
      if (this.#calls.size > MOST_ACTIVITY) this.#calls.delete(oldest);
    return call;
  }

  update(update: SessionUpdate): void {
    if (
      update.sessionUpdate === 'agent_message_chunk' &&
      update.content.type === 'text' &&
      this.said.length < MOST_SAID
    )
      this.said += update.content.text;
    if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD')
      this.cost = update.cost.amount;
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
    if (!this.#calls.has(update.toolCallId)) this.said = '';
    const { title, rawInput, rawOutput, content, began } = this.#known(update);
    if (update.status !== 'completed' && update.status !== 'failed') return;
    const fingerprint = hash('sha1', JSON.stringify([title, rawInput, content ?? rawOutput]));
    this.#repeats.called('', fingerprint, { hasWaited: performance.now() - began > WAITED_MS });
    this.isLooping ||= this.#repeats.judge() === 'stop';
  }

  /** Allows or rejects once, never always: some agents would store that in the user's settings and stop asking. */
  permit(
    { toolCall, options }: RequestPermissionRequest,
    isOver: boolean,
  ): RequestPermissionResponse {
    const objection = actionsOf(this.#known(toolCall), this.#shell)
      .map((action) => this.#observer.objectionTo(action))
      .find(Boolean);
    if (objection) this.objections.push(objection);
    const option = options.find(
      ({ kind }) => kind === (objection || isOver ? 'reject_once' : 'allow_once'),
    );
    return {
      outcome: option
        ? { outcome: 'selected', optionId: option.optionId }
        : { outcome: 'cancelled' },
    };
  }
}
