/** What a child may do, whichever agent it is. Nothing here looks at the disk. */

import { resolve, sep } from 'node:path';
import { holderOf } from '../../core/model/isolation.ts';
import type { TaskSpec } from '../../core/model/spec.ts';
import { quote } from '../../core/refusal.ts';
import type { Shell } from '../../core/text/item.ts';
import { allWithin, slashedPath } from '../../system/paths.ts';
import { deniedPattern } from './denied-commands.ts';
import { protectedIn } from './path-rules.ts';

/** A tool call, as an adapter describes it. */
export type ToolAction<Path = string> =
  | { readonly kind: 'read' | 'write'; readonly path: Path }
  | { readonly kind: 'run'; readonly command: string; readonly shell: Shell };

interface ResolvedPath {
  readonly given: string;
  /** Where it leads: with links followed before `..` is applied, and after. A tool may do either. */
  readonly readings: readonly [string, string];
}

export interface Confines {
  /** Absent for an agent that no task has started. */
  readonly task?: TaskSpec;
  /** Where the child works, and the root of the repository or the checkout that holds that folder. */
  readonly directory: string;
  readonly root: string;
  /** Turns a path into the user's tree into the same path in the checkout. */
  readonly inward: (text: string) => string;
  readonly deniedCommands: readonly string[];
}

/** Whether the child's sandbox must take no writes at all. */
export const isReadOnly = ({ access }: Pick<TaskSpec, 'access'>): boolean => access === 'read';

function objectionToWrite(
  task: TaskSpec,
  { given, readings }: ResolvedPath,
  { directory, root, inward }: Confines,
): string | undefined {
  if (isReadOnly(task))
    return 'Your task is read-only. If a file must change, say so in your report.';
  const [reached] = readings;
  // A link in the checkout may lead to a folder beside the user's project, which no diff would show.
  const leavesByLink =
    holderOf(task) !== undefined &&
    resolve(directory, given).startsWith(root + sep) &&
    !allWithin(root, ['.'], readings);
  if (leavesByLink || inward(reached) !== reached)
    return `${quote(given)} is outside your checkout. Give a path relative to it.`;
  if (protectedIn(task, directory, root)(slashedPath(directory, reached)))
    return `${quote(given)} is protected. If it must change, say so in your report.`;
  if (!task.writes || allWithin(directory, task.writes, readings)) return undefined;
  return `${quote(given)} is outside this task's writes (${task.writes.join(', ')}). If it must change, call need_help with intent replan.`;
}

export function applyRules(
  action: ToolAction<ResolvedPath>,
  confines: Confines,
): string | undefined {
  const { task, inward, deniedCommands } = confines;
  if (action.kind === 'run') {
    const pattern = deniedPattern(action.command, deniedCommands, action.shell);
    return (
      pattern &&
      `Children may not run ${quote(pattern)}. If the task needs it, call need_help with intent execute.`
    );
  }
  if (action.kind === 'write') return task && objectionToWrite(task, action.path, confines);
  const copy = task?.reviewer?.root && inward(task.reviewer.root);
  if (!copy || allWithin(copy, ['.'], action.path.readings)) return undefined;
  return `The reviewed version is in ${copy}. Give an absolute path within it.`;
}
