/** Which files are tests, and which are protected. Paths are relative to the workspace. */

import { posix, relative, sep } from 'node:path';
import { matcherOf } from '../config/globs.ts';
import { PROJECT_FOLDER } from '../config/project.ts';
import { USUAL_TESTS } from '../config/usual-tests.ts';
import type { TaskSpec } from '../core/model/spec.ts';

const ALWAYS_PROTECTED = `**/${PROJECT_FOLDER}/`;

/** A glob may be written from the workspace or from any folder above it, up to the repository's root. */
function inWorkspace(
  matches: (path: string) => boolean,
  workspace: string,
  root: string,
): (file: string) => boolean {
  const segments = relative(root, workspace).split(sep).filter(Boolean);
  const prefixes = ['', ...segments.map((_, index) => `${segments.slice(index).join('/')}/`)];
  return (file) => prefixes.some((prefix) => matches(posix.normalize(prefix + file)));
}

/** Ignores case, since on many file systems `.ENV` is `.env`. */
export const protectedIn = (
  task: TaskSpec,
  workspace: string,
  root = workspace,
): ((file: string) => boolean) =>
  inWorkspace(
    matcherOf([ALWAYS_PROTECTED, ...(task.protected ?? [])], { ignoresCase: true }),
    workspace,
    root,
  );

/** The usual names count only within the workspace, which may itself lie in a folder named `tests`. */
export const testsIn = (
  { tests }: TaskSpec,
  workspace: string,
  root: string,
): ((file: string) => boolean) =>
  tests ? inWorkspace(matcherOf(tests), workspace, root) : matcherOf(USUAL_TESTS);
