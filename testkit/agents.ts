/** Real agents of several vendors, each with a scratch home and the scripted model as its only endpoint. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolCall } from '../lib/adapters/dsh/doctor/wire.ts';
import { writeFiles } from './dsh.ts';
import { WHEEL } from './hosts.ts';
import { call, type Request } from './model.ts';
import { CURRENT_WHEEL, wheelProgram } from './wheels.ts';

/** A folder into which npm has installed some of them. */
export const AGENTS_BIN =
  process.env.SISYPHUS_AGENTS && join(process.env.SISYPHUS_AGENTS, 'node_modules/.bin');

const PROGRAMS = {
  claude: 'claude-agent-acp',
  codex: 'codex-acp',
  gemini: 'gemini',
  qwen: 'qwen',
  opencode: 'opencode',
};

export const AGENTS = ['dsh', ...Object.keys(PROGRAMS)];

export function needsAgents(...names: string[]): { skip: string | false } {
  if (WHEEL !== CURRENT_WHEEL) return { skip: 'outside agents are tried beside the current host' };
  const [missing] =
    Object.entries(PROGRAMS).find(
      ([name, program]) => names.includes(name) && !existsSync(join(AGENTS_BIN ?? '/', program)),
    ) ?? [];
  return { skip: missing ? `${missing} is not installed in SISYPHUS_AGENTS` : false };
}

export const KEYS = {
  ANTHROPIC_API_KEY: 'scripted-anthropic-key',
  CODEX_API_KEY: 'scripted-codex-key',
  GEMINI_API_KEY: 'scripted-gemini-key',
  QWEN_SCRIPTED_KEY: 'scripted-qwen-key',
};

/** Signs each agent in under `home`, and returns the environment for that. */
export function signIn(home: string, url: string): Record<string, string> {
  const json = JSON.stringify;
  const quiet = {
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  };
  writeFiles(home, {
    '.codex/config.toml': [
      'model = "scripted"',
      'model_provider = "scripted"',
      'check_for_update_on_startup = false',
      'analytics = { enabled = false }',
      `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "CODEX_API_KEY", wire_api = "responses" }`,
    ].join('\n'),
    '.gemini/settings.json': json({
      ...quiet,
      model: { name: 'gemini-2.5-pro' },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
    '.qwen/settings.json': json({
      ...quiet,
      model: { name: 'scripted' },
      // Each would add a request after a turn.
      memory: {
        enableManagedAutoMemory: false,
        enableManagedAutoDream: false,
        enableAutoSkill: false,
      },
      ui: { enableFollowupSuggestions: false },
      modelProviders: {
        openai: [{ id: 'scripted', baseUrl: `${url}/v1`, envKey: 'QWEN_SCRIPTED_KEY' }],
      },
      security: { auth: { selectedType: 'openai' } },
    }),
  });
  // Whatever else an agent tries to reach finds a closed port.
  const closed = 'http://127.0.0.1:9';
  return {
    ...KEYS,
    HOME: home,
    ...{
      HTTPS_PROXY: closed,
      https_proxy: closed,
      NO_PROXY: '127.0.0.1,localhost',
      no_proxy: '127.0.0.1,localhost',
    },
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    GOOGLE_GEMINI_BASE_URL: url,
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_CONFIG_CONTENT: json({
      model: 'scripted/model',
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'none' },
          models: { model: {} },
        },
      },
    }),
  };
}

/** The settings that point the runner `dsh` at the current host, with its upload of sessions off. */
export function dshRunner(home: string): object {
  writeFiles(home, {
    'quiet.yml': JSON.stringify([{ id: 'session-log-deepseek', disabled: true }]),
  });
  return {
    dsh: {
      command: [
        wheelProgram(CURRENT_WHEEL),
        '--profile',
        'acp',
        '--patch',
        join(home, 'quiet.yml'),
      ],
    },
  };
}

/** A call of whichever shell tool the request offers. */
export function shellCall({ toolNames }: Request, command: string): ToolCall {
  if (toolNames.includes('exec_command')) return call('exec_command', { cmd: command });
  const name = toolNames.find((each) => /^(bash|run_shell_command)$/i.test(each));
  if (!name) throw new Error(`No shell among ${toolNames}`);
  return call(name, {
    command,
    description: 'Run a command',
    ...(name === 'run_shell_command' && toolNames.includes('edit') && { is_background: false }),
  });
}

/** A call of one of our tools, under the name that the agent has given it. */
export function ourCall({ toolNames }: Request, tool: string, args: object): ToolCall {
  const name = toolNames.find((each) => each.includes('sisyphus') && each.endsWith(tool));
  // Qwen keeps the tools of MCP servers behind one of its own.
  if (!name && toolNames.includes('tool_call'))
    return call('tool_call', { name: `mcp__sisyphus__${tool}`, arguments: args });
  if (!name) throw new Error(`No ${tool} among ${toolNames}`);
  return call(name, args);
}
