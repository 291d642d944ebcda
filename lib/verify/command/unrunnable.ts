/** Tells a check that could not run from one that ran and failed. No rework can mend the first. */

import { inEnglish } from '../../contract/messages.ts';
import { lines } from '../../core/text/excerpt.ts';
import type { CommandResult } from '../../engine/ports.ts';

const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;

const COMPLAINT =
  /^(?<by>.*: )?(?<name>[^\s:]+): (?<what>command not found|not found|No such file or directory|Permission denied)$/gm;
/** These look a program up in PATH, and then speak of it as of a file. */
const LAUNCHER = /\b(env|make(\[\d+\])?): $/;
/** Messages that mean a command could not start, whatever its exit code. */
const OTHER_SIGNS = [
  /The term '[^'./\\][^']*' is not recognized/,
  /^\S*python[\d.]*: No module named (pytest|tox|nox|mypy|ruff|flake8|pylint|black)$/m,
  /^error: no such (sub)?command: .*/m,
  /^\S*bash: -c: line \d+: (syntax error|unexpected EOF).*/m,
];

function missingProgram(
  { exitCode, stdout, stderr }: CommandResult,
  command: string,
  directory: string,
): string | undefined {
  const output = lines(stdout, stderr);
  const words = command.split(/[\s;&|()]+/);
  const complaints = [...output.matchAll(COMPLAINT)].map(({ groups = {} }) => groups);
  // Only one of them stopped the command. Others may come from the shell's start-up files.
  const own = complaints.findLast(({ name = '' }) => words.includes(name));
  const { by = '', name = '', what = '' } = own ?? complaints.at(-1) ?? {};
  // `make`, package managers and `runner || exit 1` put another exit code in place of the shell's.
  const didNotStart =
    exitCode === NOT_FOUND ||
    exitCode === NOT_EXECUTABLE ||
    /^(make.*Error|.*failed with exit code) 127\b/m.test(output) ||
    (own !== undefined && what === 'command not found');
  const isProgram = name.includes('/')
    ? name.startsWith('/') && !name.startsWith(`${directory}/`)
    : what.endsWith('not found') || LAUNCHER.test(by);
  return didNotStart && isProgram ? `${name}: ${what}` : undefined;
}

/** `directory` is where the command ran. A file that is missing within it is the task's to write. */
export function whyUnrunnable(
  result: CommandResult,
  command: string,
  directory: string,
): string | undefined {
  const { exitCode, ending, wasDenied, stderr } = result;
  if (exitCode === 0) return undefined;
  if (wasDenied) return `it ended with ${inEnglish(ending)}`;
  return (
    missingProgram(result, command, directory) ??
    OTHER_SIGNS.map((sign) => sign.exec(stderr)?.[0]).find(Boolean)
  );
}
