/** Which files are tests, and which are protected. Paths are relative to the workspace. */

import { posix, relative, sep } from 'node:path';
import { matcherOf } from '../../config/globs.ts';
import { PROJECT_FOLDER } from '../../config/project.ts';
import { USUAL_TESTS } from '../../config/usual-tests.ts';
import type { TaskSpec } from '../../core/model/spec.ts';

/**
 * A glob may be written from the workspace, from any folder above it up to the repository's root, or as
 * an absolute path. Case is ignored, since on many file systems `.ENV` is `.env`.
 */
function inWorkspace(
  globs: readonly string[],
  workspace: string,
  root: string,
): (file: string) => boolean {
  const plain = (path: string): string => path.replaceAll('\\', '/').toLowerCase();
  const fromRoot = globs.map((glob) =>
    plain(glob).startsWith(`${plain(root)}/`) ? glob.slice(root.length) : glob,
  );
  const matches = matcherOf(fromRoot, { ignoresCase: true });
  const segments = relative(root, workspace).split(sep).filter(Boolean);
  const prefixes = ['', ...segments.map((_, index) => `${segments.slice(index).join('/')}/`)];
  return (file) => prefixes.some((prefix) => matches(posix.normalize(prefix + file)));
}

/** A link in the place of a protected folder, or of `.dsh`, would replace all that is in it. */
export function protectedIn(
  task: Pick<TaskSpec, 'protected'>,
  workspace: string,
  root = workspace,
): (file: string) => boolean {
  const globs = (task.protected ?? []).map((glob) => glob.replace(/(?<=.)\/$/, ''));
  const matches = inWorkspace([`**/${PROJECT_FOLDER}`, ...globs], workspace, root);
  return (file) =>
    matches(file) || posix.basename(file).toLowerCase() === posix.dirname(PROJECT_FOLDER);
}

/** The usual names count only within the workspace, which may itself lie in a folder named `tests`. */
export const testsIn = (
  { tests }: Pick<TaskSpec, 'tests'>,
  workspace: string,
  root: string,
): ((file: string) => boolean) =>
  tests ? inWorkspace(tests, workspace, root) : matcherOf(USUAL_TESTS);
