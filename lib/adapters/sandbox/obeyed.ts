/** Within an agent's state, what it would run or obey the next time that the user starts it, with no sandbox. */

import { existsSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { RunnerDefinition } from '../../config/runners.ts';
import { EMPTY_FOLDER, listWithin } from '../../git/snapshots/ignored.ts';
import { namesAt, type Raw, readable, toRaw, under } from '../../system/entries.ts';

const OBEYED = [
  ...['settings.json', 'settings.local.json', 'settings.yaml', 'config.toml', '.env'],
  ...['opencode.json', 'opencode.jsonc', 'cordis.patch.yml', 'hooks.json'],
  ...['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', 'GEMINI.md', 'QWEN.md'],
  ...['hooks', 'rules', 'policies', 'prompts', 'output-styles', 'extensions', '.agent-presets'],
  ...['agent', 'command', 'plugin', 'skill', 'tool'].flatMap((name) => [name, `${name}s`]),
];

/** dsh writes the rest of a profile whenever it starts with it. */
const IN_OWN_PROFILE = ['cordis.patch.yml', 'package.json', 'node_modules'];

/** Claude Code keeps its built-in plugins' data in the first. */
const IS_HARMLESS = /^plugins\/store\/|\.off-\d+$/;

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

/** The sandbox can protect only what is there. So what appears in the other places is switched off afterwards. */
export class Unprotected {
  readonly #paths: readonly string[];
  #before?: Map<Raw, string>[];

  /** Call before the agent starts. */
  constructor(runner: RunnerDefinition) {
    this.#paths = obeyedBy(runner).filter(
      (path) => !existsSync(path) && !runner.writable.includes(path),
    );
  }

  #list(): Promise<Map<Raw, string>[]> {
    return Promise.all(
      this.#paths.map((path) => listWithin(dirname(path), [toRaw(basename(path))])),
    );
  }

  /** Call before its model is asked. Up to then, it has written only what it ships with. */
  async watch(): Promise<void> {
    this.#before = await this.#list();
  }

  /** Call once the agent has ended. Renames each new file, since it may be the user's, and returns the new paths. */
  async switchOff(): Promise<string[]> {
    const before = this.#before;
    if (!before) return [];
    const ending = `.off-${Date.now()}`;
    return (await this.#list()).flatMap((now, index) => {
      const folder = dirname(this.#paths[index] ?? '');
      return [...now].flatMap(([file, signature]) => {
        const isNew = signature !== EMPTY_FOLDER && signature !== before[index]?.get(file);
        if (!isNew || IS_HARMLESS.test(file)) return [];
        renameSync(under(folder, file), under(folder, file + ending));
        return join(folder, readable(file + ending));
      });
    });
  }
}
