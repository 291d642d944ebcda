/** Within an agent's state, what it would run or obey the next time that the user starts it, with no sandbox. */

import { join } from 'node:path';
import type { RunnerDefinition } from '../../config/runners.ts';
import { namesAt } from '../../system/entries.ts';

const OBEYED = [
  ...['settings.json', 'settings.local.json', 'settings.yaml', 'config.toml', '.env'],
  ...['opencode.json', 'opencode.jsonc', 'cordis.patch.yml', 'hooks.json'],
  ...['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', 'GEMINI.md', 'QWEN.md'],
  ...['hooks', 'rules', 'policies', 'prompts', 'output-styles', 'extensions', '.agent-presets'],
  ...['agent', 'command', 'plugin', 'skill', 'tool'].flatMap((name) => [name, `${name}s`]),
];

/** dsh writes the rest of a profile whenever it starts with it. */
const IN_OWN_PROFILE = ['cordis.patch.yml', 'package.json', 'node_modules'];

const profilesIn = (state: string, { command }: RunnerDefinition): string[] =>
  namesAt(join(state, 'profiles')).flatMap((name) =>
    (command.includes(name) ? IN_OWN_PROFILE : ['']).map((part) =>
      join(state, 'profiles', name, part),
    ),
  );

export const obeyedBy = (runner: RunnerDefinition): string[] =>
  runner.writable.flatMap((state) => [
    ...OBEYED.map((name) => join(state, name)),
    ...profilesIn(state, runner),
  ]);
