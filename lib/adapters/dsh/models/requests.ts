/** Stands between our agents and their providers: which model, when, and what to do about a failure. */

import { isDeepStrictEqual } from 'node:util';
import { parsedOrKept, retyped } from '../../../core/retype.ts';
import type { Model, ModelFailure, Pacing } from '../../../engine/ports.ts';
import type { Bridge } from '../bridge.ts';
import type {
  Agent,
  GenerateOptions,
  LlmCallConfig,
  StreamChunk,
  UserMessage,
} from '../host-types.ts';
import { routed } from './model-choice.ts';

const UNHEARD =
  'This host lacks a way to hear of a failed request (the event agent/request-error). No role moves ' +
  "to its fallbacks, and only the host's own retries meet a rate limit. Update dsh-sisyphus.";

export interface StreamEnd {
  /** It reached the output limit. */
  readonly wasCut: boolean;
  readonly hadCalls: boolean;
}

/** The orchestrator, or a child that is running a task. */
export interface Requester {
  readonly pacing: Pacing;
  /** Settles once the request may be sent, to the model that it must go to if not the proposed one. */
  beforeSend(signal: AbortSignal, proposed: Model): Promise<Model | undefined>;
  checkpoint(): Promise<void>;
  streamEnded(end: StreamEnd): void;
  restatement(): Promise<UserMessage | undefined>;
  /** Whether another model takes over. */
  fallsBack?(failure: ModelFailure): boolean;
}

/** The host's own tools refuse an argument of the wrong type as ours would, so it is mended for all here. */
function withTypedArguments(chunk: StreamChunk, tools: GenerateOptions['tools']): StreamChunk {
  if (chunk.type !== 'block-end' || chunk.block.type !== 'tool-call') return chunk;
  const { block } = chunk;
  const given = parsedOrKept(block.arguments);
  const typed = retyped(given, tools?.find(({ name }) => name === block.name)?.parameters) ?? given;
  return isDeepStrictEqual(typed, given)
    ? chunk
    : { ...chunk, block: { ...block, arguments: JSON.stringify(typed) } };
}

async function* followed(
  requester: Requester,
  { tools }: GenerateOptions,
  stream: AsyncIterable<StreamChunk>,
): AsyncIterable<StreamChunk> {
  let hadCalls = false;
  for await (const chunk of stream) {
    const ending = chunk.type === 'finish' ? chunk.reason.kind : undefined;
    const hasFailed = ending === 'error' || ending === 'aborted';
    hadCalls ||= chunk.type === 'block-start' && chunk.blockType === 'tool-call';
    if (!hasFailed) requester.pacing.answering();
    if (ending && !hasFailed) {
      requester.pacing.answered();
      requester.streamEnded({ wasCut: ending === 'max-tokens', hadCalls });
    }
    yield withTypedArguments(chunk, tools);
  }
}

function sentTo(
  { reasoningEffort: _, ...config }: LlmCallConfig,
  { provider, model, reasoningEffort }: Model,
): LlmCallConfig {
  const effort = reasoningEffort as LlmCallConfig['reasoningEffort'];
  return { ...config, provider, model, ...(effort && { reasoningEffort: effort }) };
}

export function listenToRequests(
  { ctx, app }: Bridge,
  requesterOf: (agent: Agent | undefined) => Requester | undefined,
): void {
  // Host 0.4 is said to replace `agent/request-error`, and no host can be asked which events it has.
  // So this holds the signal of each failed request until that event comes.
  const unheard = new WeakMap<Agent, AbortSignal | undefined>();
  ctx.on('agent/status', ({ agent }) => {
    const wasStopped = unheard.get(agent)?.aborted;
    if (unheard.delete(agent) && !wasStopped) app.warnings.raise('failed requests', UNHEARD);
  });
  // Delivery is recorded before each request, so no model sees a notice that could be sent again.
  ctx.on('llm/stream', async function* (request, next) {
    const agent = request.sessionId && ctx.agents.get(request.sessionId);
    const requester = requesterOf(agent);
    await requester?.checkpoint();
    // A request with a purpose, such as a compaction's, is not one of the agent's steps.
    if (!agent || !requester || request.purpose) return yield* next();
    for await (const chunk of followed(requester, request, next())) {
      if (chunk.type === 'finish' && chunk.reason.kind === 'error')
        unheard.set(agent, request.signal);
      yield chunk;
    }
  });
  ctx.on(
    'agent/request',
    async ({ agent, signal }, next) => {
      const proposed = await next();
      const chosen = await requesterOf(agent)?.beforeSend(signal, proposed);
      return chosen ? routed(agent, proposed, sentTo(proposed, chosen)) : proposed;
    },
    { prepend: true },
  );
  // Outermost, because the host's own retries would have each agent meet a rate limit by itself.
  ctx.on(
    'agent/request-error',
    async ({ agent, failure, signal }, next) => {
      unheard.delete(agent);
      const requester = requesterOf(agent);
      if (!requester) return next();
      if (await requester.pacing.failed(failure, signal)) return { kind: 'retry' };
      const action = await next();
      if (signal.aborted) return action;
      // A conversation that is too long is compacted here, and sent again with no step in between.
      const restated = action && (await requester.restatement());
      if (restated) agent.session.append('user/message', restated, { surfaceOp: 'append' });
      // A fallback takes over only when the host has no retry left. The host counts retries per step and
      // provider, so a fallback on the same provider is tried once.
      return action ?? (requester.fallsBack?.(failure) ? { kind: 'retry' } : undefined);
    },
    { prepend: true },
  );
}
