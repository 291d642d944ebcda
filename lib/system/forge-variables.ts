/** Takes the forge's token and secret out of the process's environment, where a command could read them. */

import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';

export const isForgeVariable = (name: string): boolean =>
  /^SISYPHUS_FORGE_(TOKEN|SECRET)$/i.test(name);

/** On the process, since a host may load the plugin's code anew. */
const KEPT: unique symbol = Symbol.for('dsh-sisyphus.forge-variables');
const holder: NodeJS.Process & { [KEPT]?: NodeJS.ProcessEnv } = process;

export const forgeVariables = (): NodeJS.ProcessEnv => ({
  ...holder[KEPT],
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => isForgeVariable(name))),
});

export const hasForgeVariables = (): boolean => Object.keys(forgeVariables()).length > 0;

/** `env_start` in proc_pid_stat(5), counted from the field after the program's name. */
const ENVIRONMENT_START = 47;

/** `/proc/PID/environ` shows the memory in which the process was given its variables, whatever it has unset since. */
function wipeFirstEnvironment(): void {
  const entries = readFileSync('/proc/self/environ', 'latin1').matchAll(/([^\0=]*)[^\0]*/g);
  const stat = readFileSync('/proc/self/stat', 'latin1');
  const start = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[ENVIRONMENT_START]);
  for (const { 0: entry, 1: name = '', index } of entries) {
    if (!isForgeVariable(name)) continue;
    if (!start || !Number.isSafeInteger(start)) throw new Error('its place in memory is unknown');
    const memory = openSync('/proc/self/mem', 'r+');
    try {
      writeSync(memory, Buffer.alloc(entry.length), 0, entry.length, start + index);
    } finally {
      closeSync(memory);
    }
  }
}

/** From then on only `forgeVariables` has them. Throws if other processes can still see them. */
export function withdrawForgeVariables(): void {
  const names = Object.keys(process.env).filter(isForgeVariable);
  if (names.length === 0) return;
  holder[KEPT] = forgeVariables();
  for (const name of names) delete process.env[name];
  if (process.platform === 'linux') wipeFirstEnvironment();
}
