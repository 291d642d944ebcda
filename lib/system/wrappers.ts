/** Turbo and tox withhold most variables from their tasks, but not the PATH. So a script there sets those that git must have. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { posixWord } from '../core/text/item.ts';
import { isProgram, placesOf } from './programs.ts';

/**
 * Makes `folder`, with a `git` that runs `lines` first, and returns the PATH that has it. A test may wrap that one,
 * and the next may be a wrapper that looks further. So it names the next, and takes itself off the PATH.
 */
export function wrapGit(folder: string, lines: string, searchPath = ''): string {
  const next = placesOf('git', searchPath).find(isProgram);
  if (!next) return searchPath;
  const script = `#!/bin/sh
${lines}
own=\${0%/*}:
case $PATH in *"$own"*) PATH=\${PATH%%"$own"*}\${PATH#*"$own"} ;; esac
exec ${posixWord(next)} "$@"
`;
  mkdirSync(folder);
  writeFileSync(join(folder, 'git'), script, { flag: 'wx', mode: 0o755 });
  return folder + delimiter + searchPath;
}
