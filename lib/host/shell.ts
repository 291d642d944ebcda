/** Runs a task's check so that it can do nothing that the parent's own shell tool could not. */

import type { CallId } from '@deepseek-ai/dsh-llm';
import { Refusal } from '../core/refusal.ts';
import type { Shell } from '../core/text/item.ts';
import type { CommandResult } from '../engine/ports.ts';
import { getsPort, ownPorts } from '../jobs/other-servers.ts';
import { callTool } from './abilities/execution.ts';
import type { Bridge } from './bridge.ts';
import { callerFor } from './bundles.ts';
import { textBlocks } from './delivery.ts';
import type { Agent, Context, ShellRunResult, ToolExecution } from './host-types.ts';
import { scratchFolders } from './scratch-folders.ts';
import { freePort } from './sealing/free-port.ts';
import { MARK } from './strays.ts';

export const SHELL_TOOLS = ['bash', 'pwsh'];

export const shellOfTool = (name?: string): Shell => (name === 'pwsh' ? 'powershell' : 'posix');

const shellTool = (ctx: Context, agent: Agent): string | undefined =>
  SHELL_TOOLS.find((tool) => ctx.tools.get(tool, agent));

export const shellOf = (ctx: Context, agent: Agent): Shell => shellOfTool(shellTool(ctx, agent));

const DRY_RUN = 'sisyphus-dry-run-';
const STOPPED_IN_TIME = 'Permitted. It runs later, as part of the task.';

export const isDryRun = (exec: ToolExecution): boolean => exec.callId.startsWith(DRY_RUN);

/**
 * Puts the command through the host's guards, hooks and approvals as the parent's own shell call,
 * and stops it just before it would run. That happens at dispatch, while the user can be asked.
 */
export async function vetCommand(
  ctx: Context,
  agent: Agent,
  { command, purpose }: { command: string; purpose: string },
  signal: AbortSignal,
): Promise<void> {
  const refuse = (why: string): never => {
    throw new Refusal(
      'not_allowed',
      `The ${purpose} is refused, as your own shell call would be: ${why}`,
    );
  };
  const name = shellTool(ctx, agent) ?? refuse('you have no shell tool.');
  const callId = (DRY_RUN + crypto.randomUUID()) as CallId;
  let isPermitted = false;
  const stopListening = ctx.on(
    'tools/execute',
    async (exec, next) => {
      if (exec.callId !== callId) return next();
      isPermitted = true;
      return {
        isError: true,
        error: { message: STOPPED_IN_TIME },
        content: textBlocks(STOPPED_IN_TIME),
      };
    },
    { prepend: true },
  );
  try {
    const args = { command, description: `A task's ${purpose}, which runs later` };
    const call = { callId, name, arguments: args, agent, signal, parent: callerFor(ctx, agent) };
    const result = await callTool(ctx.tools, call);
    if (!isPermitted) refuse(result.error?.message ?? 'the host did not permit it.');
  } finally {
    stopListening();
  }
}

function describeEnding(result: ShellRunResult): string {
  if (result.timedOut) return `a time-out after ${result.timeoutMs / 1000} s`;
  const ending =
    result.exitCode === null ? `signal ${result.signal}` : `exit code ${result.exitCode}`;
  return result.sandbox?.denied
    ? `${ending}, denied by the ${result.sandbox.mode} sandbox`
    : ending;
}

function resultOf(result: ShellRunResult): CommandResult {
  if (result.sandbox?.runnerFailed)
    throw new Error(`the sandbox did not start: ${result.stderr.text}`);
  return {
    // A command may trap the time-out's signal and exit with 0.
    exitCode: result.timedOut || result.aborted ? null : result.exitCode,
    ending: describeEnding(result),
    wasDenied: result.sandbox?.denied,
    stdout: result.stdout.text,
    stderr: result.stderr.text,
  };
}

interface CommandRequest {
  readonly command: string;
  readonly workdir: string;
  readonly timeoutMs: number;
  readonly isSealed: boolean;
  readonly signal: AbortSignal;
}

export async function runCommand(
  { ctx, abilities, app, strays, sealer }: Bridge,
  agent: Agent,
  { isSealed, signal, ...request }: CommandRequest,
): Promise<CommandResult> {
  const { command, workdir: directory } = request;
  const own = ctx.sandboxPolicy.resolve({ session: agent.session });
  const checkoutRoot = app.checkouts.holding(directory)?.root;
  // In a checkout, the command may write there and no longer in the user's tree.
  const sandboxPolicy = { ...own, workspaceRoot: checkoutRoot ?? directory };
  const mark = strays.newMark();
  const folders = scratchFolders(sandboxPolicy, checkoutRoot);
  const port = getsPort(command) && { PORT: await freePort() };
  const env = { ...folders, CI: 'true', ...port, [MARK]: mark };
  const mayWrite = own.mode !== 'read-only';
  const run = { mark, directory, mayWrite, isSealed, ownPorts: ownPorts(command), signal };
  return sealer.run(run, async (stop) => {
    const result = await abilities
      .runShell(ctx.shell.resolve({ ...request, signal: stop, sandboxPolicy, env }))
      .finally(() =>
        app.warnings.unlessDone('A check may have left a process running', () => strays.end(mark)),
      );
    return resultOf(result);
  });
}
