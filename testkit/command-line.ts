/** The packed `sisyphus` command, in a scratch home, with no dsh on the PATH. */

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AGENTS_BIN, signIn } from './agents.ts';
import { writeFiles } from './dsh.ts';
import { scratchEnv } from './hosts.ts';
import { scratch, templateHome } from './install.ts';

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  readonly child: ChildProcess;
  /** Grows as it prints. */
  readonly printed: Omit<Ended, 'code'>;
  readonly ended: Promise<Ended>;
}

const running = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

export class CommandLine {
  readonly home: string = scratch('user');
  /** On the PATH, ahead of all else. */
  readonly bin: string = scratch('bin');
  readonly program: string;
  readonly env: Record<string, string | undefined>;

  constructor(modelUrl = 'http://127.0.0.1:9', program?: string) {
    symlinkSync(process.execPath, join(this.bin, 'node'));
    const others = (process.env.PATH ?? '')
      .split(delimiter)
      .filter((folder) => !folder.includes('node_modules'));
    const inherited = Object.entries(scratchEnv(join(this.home, '.dsh'), modelUrl)).filter(
      ([name]) => !/^(GITHUB|XDG|ANTHROPIC|CLAUDE|OPENAI)/.test(name),
    );
    this.program =
      program ?? join(templateHome(), 'profiles/headless/node_modules/dsh-sisyphus/dist/bin.js');
    this.env = {
      ...Object.fromEntries(inherited),
      ...signIn(this.home, modelUrl),
      PATH: [this.bin, ...others].join(delimiter),
    };
  }

  withAgents(): this {
    this.env.PATH = [this.env.PATH, AGENTS_BIN].filter(Boolean).join(delimiter);
    return this;
  }

  set(settings: object): this {
    writeFiles(this.home, { '.dsh/dsh-sisyphus/settings.yaml': JSON.stringify(settings) });
    return this;
  }

  start(cwd: string, args: readonly string[], env: object = {}): Started {
    const child = spawn(this.program, args, {
      cwd,
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const printed = { stdout: '', stderr: '' };
    running.add(child);
    for (const stream of ['stdout', 'stderr'] as const)
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        printed[stream] += text;
        if (process.env.SISYPHUS_VERBOSE) process.stderr.write(text);
      });
    const ended = once(child, 'close').then(([code]) => {
      running.delete(child);
      return { code, ...printed };
    });
    return { child, printed, ended };
  }

  run(cwd: string, ...args: string[]): Promise<Ended> {
    return this.start(cwd, args).ended;
  }
}
