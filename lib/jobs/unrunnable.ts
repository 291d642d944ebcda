/** Tells a check that could not run from one that ran and failed. No rework can mend the first. */

import { lines } from '../core/text/excerpt.ts';
import type { CommandResult } from '../engine/ports.ts';

const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;

/** A relative path is left out: it names a file that the task may have been meant to write. */
const MISSING_PROGRAM =
  /(?:^|: )([^\s:./][^\s:/]*|\/[^\s:]+)'?: (?:command not found|not found|No such file or directory|Permission denied)$/m;
const MISSING_CMDLET = /The term '[^'./\\][^']*' is not recognized/;
const MISSING_RUNNER =
  /^\S*python[\d.]*: No module named (pytest|tox|nox|mypy|ruff|flake8|pylint|black)$/m;
const BAD_SYNTAX = /^\S*bash: -c: line \d+: (syntax error|unexpected EOF)/m;

export function whyUnrunnable({
  exitCode,
  ending,
  wasDenied,
  stdout,
  stderr,
}: CommandResult): string | undefined {
  if (exitCode === 0) return undefined;
  if (wasDenied) return `it ended with ${ending}`;
  const isMissing = exitCode === NOT_FOUND || exitCode === NOT_EXECUTABLE;
  // `make` and package managers put an exit code of their own in place of the shell's.
  const missing =
    (isMissing || /\b(Error|exit code) 127\b/.test(stderr)) &&
    MISSING_PROGRAM.exec(lines(stderr, stdout));
  const [line] =
    missing ||
    (MISSING_CMDLET.exec(stderr) ?? MISSING_RUNNER.exec(stderr) ?? BAD_SYNTAX.exec(stderr) ?? []);
  return line?.replace(/^: /, '');
}
