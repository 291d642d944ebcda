/** What a command of the command line is. */

import type { Standalone } from './standalone.ts';
import type { ProcessTerminal } from './terminal.ts';

export interface Invocation extends Standalone {
  readonly terminal: ProcessTerminal;
  readonly words: readonly string[];
  /** A switch that is on has the value `true`. */
  readonly options: Readonly<Record<string, string | undefined>>;
  /** Aborts at a signal, with its name. */
  readonly signal: AbortSignal;
  /** Runs a small job through the dsh at this path. Resolves to what it found, and rejects with what is wrong. */
  tryHost(program: string, signal: AbortSignal): Promise<string>;
}

export interface CliCommand {
  /** What follows its name, such as `PLAN`. With `…` it takes several. */
  readonly takes?: string;
  readonly about: string;
  /** Each with the name of its value, which a switch lacks. */
  readonly options?: Readonly<Record<string, { readonly value?: string; readonly about: string }>>;
  /** Resolves to the exit code. */
  run(invocation: Invocation): Promise<number>;
}

export const RUNNER_OPTION = {
  value: 'NAME',
  about: 'The agent for roles that name none. Default: dsh, or the only one installed',
};
export const CHECK_OPTION = {
  value: 'COMMAND',
  about: "Must pass beside the project's tests. It alone can prove the change",
};
export const REPORT_OPTION = { value: 'FILE', about: 'Write the outcome there, as JSON' };
