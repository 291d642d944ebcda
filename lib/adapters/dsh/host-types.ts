/** The host's types, with what it declares on cordis. None of this exists at run time. */

import type { Agent, PreStepDecision } from '@deepseek-ai/dsh-agent';
import type {} from '@deepseek-ai/dsh-agent-presets';
import type {} from '@deepseek-ai/dsh-client-connection';
import type {} from '@deepseek-ai/dsh-commands';
import type {} from '@deepseek-ai/dsh-compaction';
import type {} from '@deepseek-ai/dsh-goal';
import type {} from '@deepseek-ai/dsh-host-webserver';
import type {} from '@deepseek-ai/dsh-jobs';
import type { MessageSource, UserMessage } from '@deepseek-ai/dsh-llm';
import type {} from '@deepseek-ai/dsh-sandbox-policy';
import type {} from '@deepseek-ai/dsh-session-query';
import type {} from '@deepseek-ai/dsh-settings';
import type {} from '@deepseek-ai/dsh-shell';
import type {} from '@deepseek-ai/dsh-subagent';
import type {} from '@deepseek-ai/dsh-subprocess';
import type {} from '@deepseek-ai/dsh-system-prompt';

export type { Context } from '@deepseek-ai/cordis';
export type { Agent, AgentOptions, PreStepDecision } from '@deepseek-ai/dsh-agent';
export type {
  ContentBlock,
  GenerateOptions,
  ImageBlock,
  LlmCallConfig,
  MessageSource,
  StreamChunk,
  UserMessage,
} from '@deepseek-ai/dsh-llm';
export type { SessionEvent, SessionId, TurnEndReason } from '@deepseek-ai/dsh-session';
export type { ShellExecSpec, ShellRunResult } from '@deepseek-ai/dsh-shell';
export type {
  ToolDefinition,
  ToolDispatchExecution,
  ToolExecution,
  ToolExecutionResult,
} from '@deepseek-ai/dsh-tools';

export type PluginSource = Extract<MessageSource, { kind: 'plugin' }>;

export interface Step {
  readonly agent: Agent;
  readonly messages: UserMessage[];
  readonly turn: number;
  readonly step: number;
  readonly signal: AbortSignal;
}

export type NextStep = () => Promise<PreStepDecision>;

declare module '@deepseek-ai/dsh-agent' {
  interface AgentOptions {
    /** Binds a new child to its run before the child can do anything. */
    sisyphusTicket?: string;
  }
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Newer hosts stream here instead of into the session log. */
    'agent/assistant-stream'(payload: { agent: Agent }): void;
  }
}
