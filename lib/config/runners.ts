/** The agents that speak ACP: those that are built in, and the user's own. */

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Config } from '../contract/settings.ts';
import { needsUser, quote } from '../core/refusal.ts';
import { withHome } from '../system/paths.ts';
import { isProgram, placesOf } from '../system/programs.ts';
import { hostHome } from './data-directory.ts';
import { entryOf } from './layers.ts';

export interface RunnerDefinition {
  readonly name: string;
  readonly command: readonly string[];
  /** The variables that it gets though they look secret. A name may end in `*`. */
  readonly env: readonly string[];
  readonly writable: readonly string[];
  /** State of its own that it must not change, as a list of the servers that it starts. */
  readonly readOnly?: readonly string[];
  /** Environment variables that it gets, unless the user has set them. */
  readonly defaults?: Readonly<Record<string, string>>;
  /** The commands that install it, and that sign in. */
  readonly install?: string;
  readonly signIn?: string;
}

const atHome = (path: string, variable = ''): string =>
  resolve(process.env[variable] || join(homedir(), path));

/** The built-in runners. `writable` names each one's own state, which holds its sign-in too. */
export const readyRunners = (): RunnerDefinition[] => [
  {
    name: 'dsh',
    command: ['dsh', '--profile', 'acp'],
    env: ['DEEPSEEK_*', 'DSH_*'],
    // A host that is one executable unpacks its addons there.
    writable: [hostHome(), atHome('.cache/pkg')],
    install: 'npm install -g --legacy-peer-deps @deepseek-ai/dsh',
    signIn: 'export DEEPSEEK_API_KEY=…',
  },
  {
    name: 'claude',
    command: ['claude-agent-acp'],
    env: ['ANTHROPIC_*', 'CLAUDE_*'],
    writable: [atHome('.claude', 'CLAUDE_CONFIG_DIR')],
    readOnly: [join(atHome('', 'CLAUDE_CONFIG_DIR'), '.claude.json')],
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    // On macOS its usual login is in the keychain, beside those that push.
    signIn:
      process.platform === 'darwin'
        ? 'claude setup-token; export CLAUDE_CODE_OAUTH_TOKEN=…'
        : 'claude auth login',
  },
  {
    name: 'codex',
    command: ['codex-acp'],
    env: ['OPENAI_*', 'CODEX_*'],
    writable: [atHome('.codex', 'CODEX_HOME')],
    // By default a model of its own answers its requests for permission, at a cost and without our rules.
    defaults: { INITIAL_AGENT_MODE: 'workspace-write' },
    install: 'npm install -g @agentclientprotocol/codex-acp',
    signIn: 'codex login',
  },
  {
    name: 'gemini',
    command: ['gemini', '--acp'],
    env: ['GEMINI_*', 'GOOGLE_*'],
    writable: [atHome('.gemini')],
    // It starts no MCP server in a folder that it does not know, and each checkout is new.
    defaults: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    install: 'npm install -g @google/gemini-cli',
    signIn: 'gemini',
  },
  {
    name: 'qwen',
    // As with Codex, a model of its own would otherwise answer in our place.
    command: ['qwen', '--acp', '--approval-mode', 'default'],
    env: ['QWEN_*', 'DASHSCOPE_*'],
    writable: [atHome('.qwen')],
    install: 'npm install -g @qwen-code/qwen-code',
    signIn: 'qwen',
  },
  {
    name: 'opencode',
    command: ['opencode', 'acp'],
    env: ['OPENCODE_*'],
    writable: [
      atHome('.local/share', 'XDG_DATA_HOME'),
      atHome('.local/state', 'XDG_STATE_HOME'),
      atHome('.config', 'XDG_CONFIG_HOME'),
    ].map((folder) => join(folder, 'opencode')),
    // It asks for nothing by default, and so could be refused no command.
    defaults: { OPENCODE_PERMISSION: '{"bash":"ask","edit":"ask"}' },
    install: 'npm install -g opencode-ai',
    signIn: 'opencode auth login',
  },
];

export function allRunners({ runners }: Pick<Config, 'runners'>): RunnerDefinition[] {
  const ready = readyRunners();
  const names = new Set([...ready.map(({ name }) => name), ...Object.keys(runners)]);
  return [...names].map((name) => {
    const usual = ready.find((each) => each.name === name);
    const {
      command = usual?.command ?? [],
      env = [],
      writable = [],
    } = entryOf(runners, name) ?? {};
    return {
      ...usual,
      name,
      command,
      env: [...(usual?.env ?? []), ...env],
      writable: [
        ...(usual?.writable ?? []),
        ...writable.map((path) => resolve(homedir(), withHome(path))),
      ],
    };
  });
}

export function runnerNamed(config: Pick<Config, 'runners'>, name: string): RunnerDefinition {
  const all = allRunners(config);
  const found = all.find((each) => each.name === name);
  if (found?.command.length) return found;
  const known = all
    .filter(({ command }) => command.length > 0)
    .map((each) => each.name)
    .join(', ');
  throw needsUser(
    'bad_binding',
    name
      ? `There is no runner ${quote(name)}. Use one of ${known}, or set runners.${name}.command.`
      : `Without dsh, a role needs a runner. Give --runner, or set roles.<name>.runner, to one of ${known}.`,
  );
}

/** Undefined unless it is installed. A relative path is from the home folder, since a project must not choose the program. */
export function programOfRunner({ command: [program = ''] }: RunnerDefinition): string | undefined {
  const places = /[\\/]/.test(program)
    ? [resolve(homedir(), withHome(program))]
    : placesOf(program, process.env.PATH);
  return places.find(isProgram);
}

export const passesOn = ({ env }: RunnerDefinition, name: string): boolean =>
  env.some((each) => (each.endsWith('*') ? name.startsWith(each.slice(0, -1)) : name === each));
