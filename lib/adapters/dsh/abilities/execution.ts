/** The ways in which hosts run a command, list and call tools, and list background jobs. */

import type {
  Agent,
  Context,
  ShellExecSpec,
  ShellRunResult,
  ToolExecutionResult,
} from '../host-types.ts';
import { offers } from './offers.ts';

export type RunShell = (spec: ShellExecSpec) => Promise<ShellRunResult>;

interface ExecutingShell {
  execute(spec: ShellExecSpec): Promise<{ result(): Promise<ShellRunResult> }>;
}

export function runShellBy(shell: object): RunShell | undefined {
  if (offers<ExecutingShell>(shell, 'execute'))
    return async (spec) => (await shell.execute(spec)).result();
  if (offers<Context['shell']>(shell, 'run')) return (spec) => shell.run(spec);
  return undefined;
}

export type ListTools = (agent: Agent) => readonly { readonly name: string }[];

export function listToolsBy(tools: object): ListTools | undefined {
  if (offers<Context['tools']>(tools, 'schemas')) return (agent) => tools.schemas(agent);
  if (offers<{ getAll: ListTools }>(tools, 'getAll')) return (agent) => tools.getAll(agent);
  return undefined;
}

export type ToolCall = Parameters<Context['tools']['execute']>[0];

interface Executor {
  execute(
    call: ToolCall & { calls: object[] },
  ): Promise<ToolExecutionResult | { results: { result: ToolExecutionResult }[] }>;
}

/** Hosts after 0.2.1 take a batch of calls under the same method, so both forms are sent. */
export async function callTool(tools: Executor, call: ToolCall): Promise<ToolExecutionResult> {
  const { callId: id, name } = call;
  const calls = [{ type: 'tool-call', id, name, arguments: JSON.stringify(call.arguments) }];
  const reply = await tools.execute({ ...call, calls });
  const result = 'results' in reply ? reply.results[0]?.result : reply;
  if (!result) throw new Error(`the host gave no result for the call of ${name}`);
  return result;
}

interface Jobs {
  list(caller: Agent | string): { id: string; status: string }[];
}

/**
 * Older hosts take the agent and newer ones its id. Given the other, each lists only the jobs that
 * have no owner, so asking both ways is right on both.
 */
export function runningJobs(jobs: object | undefined, agent: Agent): string[] {
  if (!offers<Jobs>(jobs, 'list')) return [];
  const listed = [...jobs.list(agent), ...jobs.list(agent.id)];
  return [...new Set(listed.filter(({ status }) => status === 'running').map(({ id }) => id))];
}
