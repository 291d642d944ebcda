/** Starts a command as the user's terminal would. */

import { posixWord, type Shell } from '../../core/text/item.ts';

export const withoutVariable = (name: string, command: string, shell: Shell): string =>
  `${shell === 'posix' ? `unset ${name}` : `$env:${name} = $null`}; ${command}`;

/** With a terminal for its input too, Vitest would wait for changes. The user's shell runs this, be it fish. */
const START = `'bash -c "$SISYPHUS_COMMAND" </dev/null'`;
/** With the options of util-linux, and with those of BSD. */
const withScript = (start: string): string =>
  process.platform === 'linux'
    ? `script -qec ${start} /dev/null`
    : `script -q /dev/null sh -c ${start}`;

/** Its output goes to a terminal where `script` can open one. */
export function inTerminal(command: string, shell: Shell): string {
  if (shell !== 'posix') return withoutVariable('NO_COLOR', command, shell);
  const { TERM: term = 'dumb', NO_COLOR: isPlain } = process.env;

  return [
    `export TERM=${posixWord(term === 'dumb' ? 'xterm-256color' : term)}`,
    `export SISYPHUS_COMMAND=${posixWord(`stty -onlcr cols 120 rows 40 2>/dev/null <&1; ${command}`)}`,
    ...(isPlain ? [] : ['unset NO_COLOR']),
    `if ${withScript('true')} >/dev/null 2>&1; then ${withScript(START)}; else bash -c "$SISYPHUS_COMMAND"; fi`,
  ].join('; ');
}
