/** The process's side of a headless run. */

import type { Terminal } from '../../cli/headless.ts';
import type { Undo } from './method.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** The host's own codes for a turn that failed, and for SIGINT. */
const HOSTS_FAILURES = [1, 130];

/** Hears a signal before the host does, which then disposes of everything. */
export function onSignals(listener: (signal: string) => void): Undo {
  for (const signal of SIGNALS) process.prependListener(signal, listener);
  return () => {
    for (const signal of SIGNALS) process.off(signal, listener);
  };
}

export const processTerminal = (): Terminal => ({
  out: (text) => void process.stdout.write(`${text}\n`),
  err: (text) => void process.stderr.write(`${text}\n`),
  reportFile: process.env.SISYPHUS_REPORT || undefined,
  // Asking the host to exit would cut off its printing of the answer, and it exits with 0 on SIGTERM.
  // So the code is set as the process ends, which is after the plugin has unloaded.
  exitWith(code, overrides) {
    process.once('exit', (own) => {
      if (own === 0 || (overrides && HOSTS_FAILURES.includes(own))) process.exitCode = code;
    });
  },
});
