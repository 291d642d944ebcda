/** Why a tool call must not run. Hiding a tool does not stop a model from calling it. */

import { resolve, sep } from 'node:path';
import { isRecord } from '../config/validation.ts';
import { holderOf } from '../core/model/isolation.ts';
import type { Task } from '../core/model/task.ts';
import { quote } from '../core/refusal.ts';
import type { Site } from '../engine/ports.ts';
import { deniedPattern } from '../workspace/denied-commands.ts';
import { isAllowed, physicalPath, slashedPath } from '../workspace/paths.ts';
import { protectedIn } from '../workspace/rules.ts';
import { repositoryRoot } from '../workspace/shadow.ts';
import type { Bridge } from './bridge.ts';
import type { Children } from './children.ts';
import type { Agent, ToolExecution } from './host-types.ts';
import type { Members } from './members.ts';
import { SHELL_TOOLS, shellOf, shellOfTool } from './shell.ts';

const READING_TOOLS = ['read', 'read_image', 'glob', 'grep'];

function argument({ arguments: args }: ToolExecution, name: string): string | undefined {
  const value = isRecord(args) ? args[name] : undefined;
  return typeof value === 'string' ? value : undefined;
}

const pathOf = (exec: ToolExecution): string | undefined =>
  argument(exec, 'file_path') ?? argument(exec, 'path');

const isFileWrite = (exec: ToolExecution): boolean =>
  exec.name === 'write' ||
  exec.name === 'edit' ||
  (exec.name === 'str_replace_editor' && argument(exec, 'command') !== 'view');

/** Any tool may write, unless it is known not to: other plugins add tools of their own. */
export const mayWrite = ({ name }: ToolExecution, members: Members): boolean =>
  !READING_TOOLS.includes(name) && !members.toolNamed(name);

function outOfScope(
  exec: ToolExecution,
  task: Task,
  { directory: workspace, inward }: Pick<Site, 'directory' | 'inward'>,
): string | undefined {
  const { writes, reviewer } = task;
  const path = pathOf(exec) ?? '.';
  // The sandbox refuses this too, unless the user has switched it off or the tree is in /tmp.
  const reached = physicalPath(workspace, path);
  // A link in the checkout may lead to a folder beside the user's project, which no diff would show.
  const root = repositoryRoot(workspace) ?? workspace;
  const leavesByLink =
    holderOf(task) !== undefined &&
    resolve(workspace, path).startsWith(root + sep) &&
    !isAllowed(root, ['.'], path, workspace);
  if (isFileWrite(exec) && (leavesByLink || inward(reached) !== reached))
    return `${quote(path)} is outside your checkout. Give a path relative to it.`;
  const isProtected = (): boolean =>
    protectedIn(task, workspace, root)(slashedPath(workspace, reached));
  if (isFileWrite(exec) && isProtected())
    return `${quote(path)} is protected. If it must change, say so in your report.`;
  if (writes && isFileWrite(exec) && !isAllowed(workspace, writes, path)) {
    return (
      `${quote(path)} is outside this task's writes (${writes.join(', ')}). ` +
      'If it must change, call need_help with intent replan.'
    );
  }
  const copy = reviewer?.root && inward(reviewer.root);
  if (copy && READING_TOOLS.includes(exec.name) && !isAllowed(copy, ['.'], path, workspace)) {
    return `The reviewed version is in ${copy}. Give an absolute path within it.`;
  }
  return undefined;
}

function commandOf(exec: ToolExecution): string | undefined {
  if (exec.name === 'terminal_send') return argument(exec, 'text');
  return SHELL_TOOLS.includes(exec.name) ? argument(exec, 'command') : undefined;
}

function deniedCommand(
  { ctx, app }: Bridge,
  exec: ToolExecution,
  agent: Agent,
): string | undefined {
  const command = commandOf(exec);
  if (!command) return undefined;
  // A terminal runs the machine's usual shell, which on Windows is PowerShell.
  const shell = SHELL_TOOLS.includes(exec.name) ? shellOfTool(exec.name) : shellOf(ctx, agent);
  const pattern = deniedPattern(command, app.settings.config.deniedCommands, shell);
  return pattern
    ? `Children may not run ${quote(pattern)}. If the task needs it, call need_help with intent execute.`
    : undefined;
}

export function guard(
  bridge: Bridge,
  members: Members,
  children: Children,
  exec: ToolExecution,
): string | undefined {
  const member = members.known(exec.agent);
  if (!member || !exec.agent) return undefined;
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
  const site = run?.observer.site ?? {
    directory: physicalPath(process.cwd(), exec.agent.session.header.cwd ?? '.'),
    inward: String,
  };
  return (
    (member.task && outOfScope(exec, member.task, site)) ?? deniedCommand(bridge, exec, exec.agent)
  );
}
