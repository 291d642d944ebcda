/** A guard against accidents, not a security boundary: a script or an alias gets round it. */

import type { Shell } from '../../core/text/item.ts';
import { isOption, programOf, simpleCommands, subcommandOf } from './command-words.ts';

/** `-f` also matches a cluster such as `-fd`. */
const hasWord = (args: readonly string[], wanted: string): boolean =>
  args.some(
    (arg) =>
      arg === wanted ||
      (/^-\w$/.test(wanted) && /^-\w+$/.test(arg) && arg.includes(wanted.slice(1))),
  );

/** A name such as `Remove-Item`, whose parameters ignore case and may be cut short. */
const CMDLET = /^[A-Z][A-Za-z]+-[A-Z][A-Za-z]+$/;

const hasParameter = (args: readonly string[], wanted: string): boolean =>
  args.some((arg) => {
    const [given, whole] = [arg.toLowerCase().replace(/:\$true$/, ''), wanted.toLowerCase()];
    return /^-\w/.test(given) ? whole.startsWith(given) : whole === given;
  });

function matches([program, ...args]: readonly string[], pattern: string): boolean {
  const [wantedProgram = '', first, ...rest] = pattern.split(/\s+/);
  if (program !== programOf(wantedProgram)) return false;
  if (first === undefined) return true;
  if (CMDLET.test(wantedProgram)) return [first, ...rest].every((word) => hasParameter(args, word));
  const subcommand = subcommandOf(args);
  const hasFirst = isOption(first) ? hasWord(args, first) : subcommand === first;
  return hasFirst && rest.every((word) => hasWord(args, word));
}

/** The first pattern that some command in the script matches. */
export function deniedPattern(
  script: string,
  patterns: readonly string[],
  shell: Shell = 'posix',
): string | undefined {
  const commands = simpleCommands(script, shell);
  return patterns.find((pattern) => commands.some((command) => matches(command, pattern)));
}
