/** Opens an agent's session, new or as it was, on the model that the settings name. */

import type {
  ClientContext,
  McpServer,
  NewSessionResponse,
  SessionConfigOption,
  SessionConfigSelectOption,
} from '@agentclientprotocol/sdk';
import { keyOf } from '../../contract/vocabulary.ts';
import { SHOWN } from '../../core/limits.ts';
import { isRecord } from '../../core/records.ts';
import { messageOf, quote } from '../../core/refusal.ts';
import { head, listed } from '../../core/text/excerpt.ts';
import type { Agent } from './agent.ts';
import { AgentLost } from './agent.ts';

const ACP_VERSION = 1;
const AUTH_REQUIRED = -32_000;
const SIGNED_OUT = /authenticat|unauthori[sz]ed|\b401\b|api.?key|(log|sign)(ged|ed)? ?in\b/i;

interface Wanted {
  readonly cwd: string;
  readonly mcpServers: McpServer[];
  readonly resumes?: string;
  readonly model?: string;
  readonly effort?: string;
}

export interface Session {
  readonly id: string;
  /** False if the agent remembers nothing. */
  readonly isResumed: boolean;
  readonly version?: string;
}

/** An agent's error as the user should read it. */
export function explain(agent: Agent, error: unknown): { reason: string; isSignedOut: boolean } {
  if (error instanceof AgentLost || !isRecord(error) || typeof error.code !== 'number')
    return { reason: messageOf(error), isSignedOut: false };
  const said = head(
    [
      messageOf(error),
      isRecord(error.data)
        ? [error.data.details, error.data.message].find((each) => typeof each === 'string')
        : '',
    ]
      .join(' ')
      .trim(),
    SHOWN.preview * 2,
  );
  const { name, signIn } = agent.runner;
  const isSignedOut = error.code === AUTH_REQUIRED || SIGNED_OUT.test(said);
  const how = `${signIn ? `Sign in (\`${signIn}\`)` : 'Sign in'}, or name the variable with its key in runners.${name}.env, or a cloud's login such as ~/.aws in its \`writable\`, then retry.`;
  return {
    isSignedOut,
    reason: isSignedOut
      ? `The runner ${name} is not signed in (${said}). ${how}`
      : `The runner ${name} failed: ${said}`,
  };
}

async function choose(
  agent: Agent,
  sessionId: string,
  options: readonly SessionConfigOption[],
  category: string,
  wanted: string,
): Promise<SessionConfigOption[]> {
  const option = options.find((each) => each.category === category);
  const all = option?.type === 'select' ? option.options : [];
  const choices = all.flatMap((each): SessionConfigSelectOption[] =>
    'group' in each ? each.options : [each],
  );
  // A value may hold a provider beside the model.
  const isNamed = ({ value, name }: { value: string; name: string }): boolean =>
    [name, value, ...value.split(/["/]/)].map(keyOf).includes(keyOf(wanted));
  const choice = choices.find(({ value }) => value === wanted) ?? choices.find(isNamed);
  if (!option || !choice) {
    const offered =
      choices.length > 0
        ? `It offers ${listed(choices.map(({ value }) => value))}`
        : 'It offers no such choice';
    throw new Error(
      `The runner ${agent.runner.name} cannot be set to ${quote(wanted)}. ${offered}. Correct the role's settings.`,
    );
  }
  const params = { sessionId, configId: option.id, value: choice.value };
  const asked: Promise<{ configOptions: SessionConfigOption[] }> = agent.peer.request(
    'session/set_config_option',
    params,
  );
  return (await agent.answerTo(asked)).configOptions;
}

export async function openSession(
  agent: Agent,
  { resumes, model, effort, ...place }: Wanted,
): Promise<Session> {
  const peer: ClientContext = agent.peer;
  const {
    protocolVersion,
    agentCapabilities: can,
    agentInfo,
  } = await agent.answerTo(
    peer.request('initialize', { protocolVersion: ACP_VERSION, clientCapabilities: {} }),
  );
  if (protocolVersion !== ACP_VERSION)
    throw new Error(
      agent.account(`speaks version ${protocolVersion} of ACP, and not ${ACP_VERSION}`),
    );
  const method = can?.sessionCapabilities?.resume
    ? 'session/resume'
    : can?.loadSession && 'session/load';
  // An agent may have lost its session, as in a crash. A new one is then told all again.
  const resumed =
    resumes && method
      ? await agent.answerTo(peer.request(method, { ...place, sessionId: resumes })).then(
          (answer) => ({ ...answer, sessionId: resumes }),
          () => undefined,
        )
      : undefined;
  const open = (): Promise<NewSessionResponse> => peer.request('session/new', place);
  const { sessionId: id, configOptions } = resumed ?? (await agent.answerTo(open()));
  let options = configOptions ?? [];
  if (model) options = await choose(agent, id, options, 'model', model);
  if (effort) await choose(agent, id, options, 'thought_level', effort);
  return { id, isResumed: !!resumed, version: agentInfo?.version };
}
