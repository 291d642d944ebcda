/** Resolves the links in a tool call's path, then applies the rules in rules.ts. */

import { repositoryRoot } from '../../git/snapshots/shadow.ts';
import { readingsOf } from '../../system/paths.ts';
import { applyRules, type Confines, type ToolAction } from './rules.ts';

export function objectionTo(action: ToolAction, known: Omit<Confines, 'root'>): string | undefined {
  const { directory } = known;
  const confines = { ...known, root: repositoryRoot(directory) ?? directory };
  if (action.kind === 'run') return applyRules(action, confines);
  const path = { given: action.path, readings: readingsOf(directory, action.path) };
  return applyRules({ kind: action.kind, path }, confines);
}
