/** Runs a task's check so that it can do nothing that the parent's own shell tool could not. */

import type { CallId } from '@deepseek-ai/dsh-llm';
import { type Coded, say } from '../../contract/messages.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Shell } from '../../core/text/item.ts';
import type { CommandRequest, CommandResult, Sandbox } from '../../engine/ports.ts';
import { MOST_PRINTED_BYTES, runCommand } from '../sandbox/check-run.ts';
import { requireHiddenSockets } from '../sandbox/login-sockets.ts';
import { callTool } from './abilities/execution.ts';
import type { Bridge } from './bridge.ts';
import { textBlocks } from './conversation/delivery.ts';
import type { Agent, Context, ShellRunResult, ToolExecution } from './host-types.ts';
import { callerFor } from './tools/bundles.ts';
import { SHELL_TOOLS } from './tools/names.ts';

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
async function vetCommand(
  ctx: Context,
  agent: Agent,
  { command, purpose }: { command: string; purpose: string },
  signal: AbortSignal,
): Promise<void> {
  const refuse = (why: string): never => {
    throw new Refusal(
      'not_allowed',
      `The ${purpose} is refused, as a shell call of Sisyphus would be: ${why}`,
      { forModel: `The ${purpose} is refused, as your own shell call would be: ${why}` },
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

function describeEnding({ timedOut, timeoutMs, exitCode, signal, sandbox }: ShellRunResult): Coded {
  if (timedOut) return say('end.timeOut', { seconds: timeoutMs / 1000 });
  const ending =
    exitCode === null
      ? say('end.signal', { name: String(signal) })
      : say('end.exit', { code: exitCode });
  return sandbox?.denied ? say('end.denied', { ending, mode: sandbox.mode }) : ending;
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

async function requireSafe({ ctx, app, sealer }: Bridge, { session }: Agent): Promise<void> {
  if (ctx.sandboxPolicy.resolve({ session }).mode !== 'danger-full-access')
    await requireHiddenSockets(sealer, app.settings.config.checkSecrets);
}

async function runInHost(
  bridge: Bridge,
  agent: Agent,
  request: CommandRequest,
): Promise<CommandResult> {
  await requireSafe(bridge, agent);
  const { ctx, abilities, app } = bridge;
  const { command, directory, seconds } = request;
  const own = ctx.sandboxPolicy.resolve({ session: agent.session });
  // In a checkout, the command may write there and no longer in the user's tree.
  const sandboxPolicy = {
    ...own,
    workspaceRoot: app.checkouts.holding(directory)?.root ?? directory,
  };
  const asked = {
    command,
    workdir: directory,
    timeoutMs: seconds * 1000,
    stdoutMaxBytes: MOST_PRINTED_BYTES,
    sandboxPolicy,
  };
  return runCommand(bridge, request, own.mode, async (env, signal) =>
    resultOf(await abilities.runShell(ctx.shell.resolve({ ...asked, env, signal }))),
  );
}

export const sandboxOf = (bridge: Bridge, agent: Agent): Sandbox => ({
  get shell() {
    return shellOf(bridge.ctx, agent);
  },
  get isReadOnly() {
    return bridge.ctx.sandboxPolicy.resolve({ session: agent.session }).mode === 'read-only';
  },
  // With full access a command may need `sudo`, which the overlays' user namespace would rule out.
  get showsLoans() {
    const { mode } = bridge.ctx.sandboxPolicy.resolve({ session: agent.session });
    return mode !== 'danger-full-access' && bridge.ctx.get('subprocess') !== undefined;
  },
  get canCutOff() {
    return bridge.sealer.canCutOff;
  },
  requireSafe: () => requireSafe(bridge, agent),
  run: (request) => runInHost(bridge, agent, request),
  vet: (command, purpose, signal) => vetCommand(bridge.ctx, agent, { command, purpose }, signal),
});
