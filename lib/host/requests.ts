/** Stands between our agents and their providers: which model, when, and what to do about a failure. */

import { isDeepStrictEqual } from 'node:util';
import { parsedOrKept, retyped } from '../core/retype.ts';
import type { Model, ModelFailure, Pacing } from '../engine/ports.ts';
import type { Bridge } from './bridge.ts';
import type {
  Agent,
  GenerateOptions,
  LlmCallConfig,
  StreamChunk,
  UserMessage,
} from './host-types.ts';
import { routed } from './model-choice.ts';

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
  { ctx }: Bridge,
  requesterOf: (agent: Agent | undefined) => Requester | undefined,
): void {
  // Delivery is recorded before each request, so no model sees a notice that could be sent again.
  ctx.on('llm/stream', async function* (request, next) {
    const requester = requesterOf(request.sessionId && ctx.agents.get(request.sessionId));
    await requester?.checkpoint();
    // A request with a purpose, such as a compaction's, is not one of the agent's steps.
    yield* requester && !request.purpose ? followed(requester, request, next()) : next();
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
