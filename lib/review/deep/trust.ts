import { isAbsolute } from 'node:path';
import { isAllowed, physicalPath, withHome } from '../../system/paths.ts';
import type { Target } from './target.ts';

/** Trust in a workspace, or a folder above it, does not extend to code from someone's fork. */
export function allowsShell(
  trusted: readonly string[],
  workspace: string,
  { pullRequest }: Target,
): boolean {
  if (pullRequest?.isFork) return false;
  return trusted
    .map(withHome)
    .some((path) => isAbsolute(path) && isAllowed(physicalPath(path, path), ['.'], workspace));
}
