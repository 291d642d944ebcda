/** Follows what one agent says and calls, for the ways in which real models go wrong. */

import { hash } from 'node:crypto';
import { isRecord } from '../config/validation.ts';
import { Answers, FLAWS } from '../core/answers.ts';
import { REPEAT_WARNING, Repeats } from '../core/repeats.ts';
import type { Tokens } from '../core/usage.ts';
import type { Model } from '../engine/ports.ts';
import type { Bridge } from './bridge.ts';
import { remark, textOf } from './delivery.ts';
import type {
  Agent,
  SessionEvent,
  ToolExecution,
  ToolExecutionResult,
  UserMessage,
} from './host-types.ts';

/** A call that waits this long for a background job is waiting, however little it then learns. */
const WAITING_MS = 5_000;

/** What an event has cost. `model` is given for a compaction, which may have one of its own. */
export function spendingOf(event: SessionEvent): { tokens: Tokens; model?: Model } | undefined {
  if (event.type !== 'assistant/message' && event.type !== 'compaction/summary') return undefined;
  const { usage } = event.data;
  if (!usage) return undefined;
  const tokens = {
    input: usage.inputTokens + (usage.cacheWriteTokens ?? 0),
    cachedInput: usage.cacheReadTokens ?? 0,
    output: usage.outputTokens,
  };
  if (event.type === 'assistant/message') return { tokens };
  return { tokens, model: { provider: event.data.provider, model: event.data.model } };
}

/** A refusal that comes back the same is a repeat, however the call was reworded. */
function fingerprintOf(
  { name, arguments: args }: ToolExecution,
  result: ToolExecutionResult,
): string {
  const fields = isRecord(args) && !result.isError ? Object.entries(args) : [];
  const meant = fields
    .filter(([key]) => key !== 'description')
    .sort(([a], [b]) => a.localeCompare(b));
  return hash('sha1', JSON.stringify([name, meant, result.content]));
}

export class Conduct {
  readonly answers = new Answers();
  readonly #bridge: Bridge;
  #repeats = new Repeats();
  #answeredAt = 0;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  event(event: SessionEvent): void {
    // What it read before is gone, so reading it again is new.
    if (event.type === 'compaction/summary') this.#repeats = new Repeats();
    if (event.type !== 'assistant/message') return;
    const { content } = event.data.message;
    this.#answeredAt = this.#bridge.app.clock.now();
    this.answers.heard(textOf(content), {
      hasCalls: content.some(({ type }) => type === 'tool-call'),
    });
  }

  toolEnded(exec: ToolExecution, result: ToolExecutionResult): void {
    const hasWaited =
      exec.name === 'job_output' && this.#bridge.app.clock.now() - this.#answeredAt >= WAITING_MS;
    if (!hasWaited) this.#repeats.called(exec.name, fingerprintOf(exec, result));
  }

  /** Call once before each step. `loop` is why the step must not be taken. */
  beforeStep(): { warning?: UserMessage; loop?: string } {
    const verdict = this.#repeats.judge();
    if (verdict === 'stop') return { loop: this.#repeats.account };
    return verdict === 'warn' ? { warning: remark(this.#bridge, REPEAT_WARNING) } : {};
  }

  /** Call as the turn is about to end. Returns where the agent is to answer anew, if it is. */
  askAgain(agent: Agent): 'in this turn' | 'in the next turn' | undefined {
    const { flaw } = this.answers;
    if (!flaw || !this.answers.mayAskAgain()) return undefined;
    const message = remark(this.#bridge, FLAWS[flaw].order);
    // Once a turn has met the output limit, the host ends it after every step.
    if (flaw === 'cut') agent.followup(message);
    else agent.steer(message);
    return flaw === 'cut' ? 'in the next turn' : 'in this turn';
  }
}
