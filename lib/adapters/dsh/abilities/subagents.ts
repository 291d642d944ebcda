/** The ways in which hosts start a child, resume it, and cap how many are live. */

import type {
  Agent,
  AgentOptions,
  ContentBlock,
  Context,
  MessageSource,
  SessionId,
} from '../host-types.ts';
import { offers } from './offers.ts';

interface ChildRequest {
  readonly parent: Agent;
  readonly prompt: ContentBlock[];
  readonly cwd?: string;
  readonly agentOptions: AgentOptions;
}

export type Start = (
  child: ChildRequest & { readonly label: string; readonly signal: AbortSignal },
) => Promise<unknown>;

export type Resume = (child: {
  readonly parent: Agent;
  readonly childId: SessionId;
  readonly content: ContentBlock[];
  readonly source: MessageSource;
  readonly signal: AbortSignal;
}) => Promise<unknown>;

interface Activations {
  startActivation(
    spec: Parameters<Start>[0] & { provider: string; delivery: 'caller'; request: ChildRequest },
  ): Promise<unknown>;
}

interface Messaging {
  sendMessage(
    sender: Agent,
    to: SessionId,
    content: ContentBlock[],
    options: { signal: AbortSignal },
  ): Promise<unknown>;
}

export function startBy(subagents: object): Start | undefined {
  // Host 0.2.1-rc.2 reads `request`, and later ones read its fields on the spec. Nothing tells them
  // apart, so both are sent. `caller` stops the host from telling the parent of the child's end.
  if (offers<Activations>(subagents, 'startActivation'))
    return ({ label, signal, ...request }) =>
      subagents.startActivation({
        ...request,
        provider: 'spawn',
        label,
        delivery: 'caller',
        signal,
        request,
      });
  if (offers<Context['subagents']>(subagents, 'startContinuable'))
    return ({ label, signal, cwd: _, ...request }) =>
      subagents.startContinuable({ provider: 'spawn', label, signal, request });
  return undefined;
}

export function resumeBy(subagents: object): Resume | undefined {
  if (offers<Messaging>(subagents, 'sendMessage'))
    return ({ parent, childId, content, signal }) =>
      subagents.sendMessage(parent, childId, content, { signal });
  if (offers<Context['subagents']>(subagents, 'followup'))
    return ({ parent, childId, content, source, signal }) =>
      subagents.followup(parent, childId, content, { source, signal });
  return undefined;
}

interface Capped {
  /** A setting that can change while the host runs has a getter. */
  readonly config?: { readonly maxActiveSubagents?: number | { get(): number } };
}

export function childCapOf(subagents: object): number {
  const { config }: Capped = subagents;
  const cap = config?.maxActiveSubagents;
  return (typeof cap === 'object' ? cap.get() : cap) ?? Number.POSITIVE_INFINITY;
}
