/** Why a tool call must not run. Hiding a tool does not stop a model from calling it. */

import { asParentId } from '../../../contract/vocabulary.ts';
import { isRecord } from '../../../core/records.ts';
import { objectionTo } from '../../../engine/policy/guard.ts';
import type { ToolAction } from '../../../engine/policy/rules.ts';
import { physicalPath } from '../../../system/paths.ts';
import type { Bridge } from '../bridge.ts';
import type { Agent, ToolExecution } from '../host-types.ts';
import type { Members } from '../members.ts';
import type { Children } from '../runner/children.ts';
import { shellOf, shellOfTool } from '../shell.ts';
import { isHarmless, READING_TOOLS, SHELL_TOOLS, WRITING_TOOLS } from './names.ts';
import { pathsInPatch } from './patch-paths.ts';

export function argument({ arguments: args }: ToolExecution, name: string): string | undefined {
  const value = isRecord(args) ? args[name] : undefined;
  return typeof value === 'string' ? value : undefined;
}

/** Any tool may write, unless it is known not to: other plugins add tools of their own. */
export const mayWrite = ({ name }: ToolExecution, members: Members): boolean =>
  !READING_TOOLS.includes(name) && !members.toolNamed(name);

/** The call in the engine's terms. Empty if none of its rules is about such a call. */
export function actionsOf({ ctx }: Bridge, exec: ToolExecution, agent: Agent): ToolAction[] {
  const { name } = exec;
  if (name === 'apply_patch')
    return pathsInPatch(argument(exec, 'input') ?? '').map((path) => ({ kind: 'write', path }));
  const path = argument(exec, 'file_path') ?? argument(exec, 'path') ?? '.';
  const isEdit = name === 'str_replace_editor' && argument(exec, 'command') !== 'view';
  if (isEdit || WRITING_TOOLS.includes(name)) return [{ kind: 'write', path }];
  if (READING_TOOLS.includes(name) || name === 'str_replace_editor')
    return [{ kind: 'read', path }];
  if (SHELL_TOOLS.includes(name))
    return [{ kind: 'run', command: argument(exec, 'command') ?? '', shell: shellOfTool(name) }];
  // A terminal runs the machine's usual shell, which on Windows is PowerShell.
  return name === 'terminal_send'
    ? [{ kind: 'run', command: argument(exec, 'text') ?? '', shell: shellOf(ctx, agent) }]
    : [];
}

/** Another plugin's tool has started it from one of our sessions, perhaps under another preset. */
function hasNoTask(members: Members, agent: Agent): boolean {
  const member = members.known(agent);
  if (member) return member.kind === 'child' && !member.task;
  const { origin, parentSession = '' } = agent.session.header;
  return origin === 'subagent' && members.parent(asParentId(parentSession)) !== undefined;
}

export function guard(
  bridge: Bridge,
  members: Members,
  children: Children,
  exec: ToolExecution,
): string | undefined {
  if (!exec.agent) return undefined;
  if (hasNoTask(members, exec.agent) && !isHarmless(exec.name) && !members.isTrusted(exec.name))
    return `${exec.name} is not available to you. You have no task from go_work, so you can only read and answer.`;
  const member = members.known(exec.agent);
  if (!member) return undefined;
  if (members.hides(member, exec.name)) {
    const instead = {
      parent: 'Delegate with go_work.',
      worker: 'Use need_help, or say so in your report.',
    };
    const next =
      member.audience === 'parent' || member.audience === 'worker'
        ? instead[member.audience]
        : 'Note it as a gap.';
    return `${exec.name} is not available to you. ${next}`;
  }
  if (member.kind === 'parent') return undefined;
  const skills = exec.name === 'skill' ? member.task?.role?.skills : undefined;
  if (skills && !skills.includes(argument(exec, 'name') ?? ''))
    return `Your skills are only: ${skills.join(', ')}.`;
  const run = children.runOf(exec.agent);
  if (run?.isStopping) return 'This task has been stopped.';
  // Without a run, the user is talking to a child whose task takes no orders. No gate would see a change.
  if (member.task && !run?.isWorking && mayWrite(exec, members))
    return 'You are not running a task now, so you can only read files and answer.';
  const actions = actionsOf(bridge, exec, exec.agent);
  if (exec.name === 'apply_patch' && actions.length === 0)
    return 'No file is named in that patch. Use write or edit.';
  const { cwd = '.' } = exec.agent.session.header;
  const { deniedCommands } = bridge.app.settings.config;
  const objection = (action: ToolAction): string | undefined => {
    if (run) return run.observer.objectionTo(action);
    const directory = physicalPath(process.cwd(), cwd);
    return objectionTo(action, { task: member.task, directory, inward: String, deniedCommands });
  };
  return actions.values().map(objection).find(Boolean);
}
