/** Follows what one agent says and calls, for the ways in which real models go wrong. */

import { hash } from 'node:crypto';
import { Answers, FLAWS } from '../../../core/answers.ts';
import { isRecord } from '../../../core/records.ts';
import { REPEAT_WARNING, Repeats } from '../../../core/repeats.ts';
import type { Tokens } from '../../../core/usage.ts';
import type { Model } from '../../../engine/ports.ts';
import type { Bridge } from '../bridge.ts';
import type {
  Agent,
  SessionEvent,
  ToolExecution,
  ToolExecutionResult,
  UserMessage,
} from '../host-types.ts';
import { remark, textOf } from './delivery.ts';

/** A call that sleeps, or waits for a background job, for this long is waiting and not spinning. */
const WAITING_MS = 5_000;
const SLEEPS = /\bsleep\b/i;

const isWait = ({ name, arguments: args }: ToolExecution): boolean =>
  name === 'job_output' || (isRecord(args) && SLEEPS.test(String(args.command)));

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
  const content = JSON.stringify(result.content);
  // A status holds times and token counts that change with every request, so its numbers are left out.
  const learnt =
    name === 'orchestration_status' ? content.replace(/\d[\d.,]*[kKM]?/g, '') : content;
  return hash('sha1', JSON.stringify([name, meant, learnt]));
}

export class Conduct {
  readonly answers = new Answers();
  readonly #bridge: Bridge;
  #repeats = new Repeats();
  #answeredAt = 0;
  /** Once a turn has met the output limit, the host ends it after any step, as cut off. */
  #isTurnCut = false;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  event(event: SessionEvent): void {
    // A compaction drops earlier tool results, so a call that fetches one again is no repeat.
    if (event.type === 'compaction/summary' || event.type === 'compaction/prune')
      this.#repeats = new Repeats();
    if (event.type === 'turn/end') this.#isTurnCut = false;
    if (event.type !== 'assistant/message') return;
    const { content } = event.data.message;
    this.#answeredAt = this.#bridge.app.clock.now();
    this.answers.heard(textOf(content), {
      hasCalls: content.some(({ type }) => type === 'tool-call'),
    });
    this.#isTurnCut ||= this.answers.flaw === 'cut';
  }

  toolEnded(exec: ToolExecution, result: ToolExecutionResult): void {
    const hasWaited = isWait(exec) && this.#bridge.app.clock.now() - this.#answeredAt >= WAITING_MS;
    this.#repeats.called(exec.name, fingerprintOf(exec, result), { hasWaited });
  }

  /** Call once before each step. `loop` is why the step must not be taken. */
  beforeStep(): { warning?: UserMessage; loop?: string } {
    const verdict = this.#repeats.judge();
    if (verdict === 'stop') return { loop: this.#repeats.account };
    return verdict === 'warn' ? { warning: remark(this.#bridge, REPEAT_WARNING) } : {};
  }

  /** Call as the turn is about to end. Returns where the agent is to answer anew, if it is. */
  askAgain(agent: Agent): 'in this turn' | 'in the next turn' | undefined {
    const flaw = this.#isTurnCut ? 'cut' : this.answers.flaw;
    if (!flaw || !this.answers.mayAskAgain()) return undefined;
    const message = remark(this.#bridge, FLAWS[flaw].order);
    if (flaw === 'cut') agent.followup(message);
    else agent.steer(message);
    return flaw === 'cut' ? 'in the next turn' : 'in this turn';
  }
}
