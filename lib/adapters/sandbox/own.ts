/** The `Sandbox` port where there is no host. */

import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type { Settings } from '../../config/settings.ts';
import { say } from '../../contract/messages.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import type { Shell } from '../../core/text/item.ts';
import { deniedPattern } from '../../engine/policy/denied-commands.ts';
import type { CommandRequest, CommandResult, Sandbox } from '../../engine/ports.ts';
import { programPath } from '../../system/programs.ts';
import type { Surroundings } from './check-run.ts';
import { MOST_PRINTED_BYTES, runCommand } from './check-run.ts';
import type { Confiner } from './confiner.ts';
import { endGroup } from './confiner.ts';

const shell: Shell = process.platform === 'win32' ? 'powershell' : 'posix';

const argvOf = (command: string): string[] =>
  shell === 'posix'
    ? [programPath('bash'), '-c', command]
    : [programPath('pwsh'), '-NoProfile', '-NonInteractive', '-Command', command];

function endOf(stream: Readable): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    while (bytes > MOST_PRINTED_BYTES) bytes -= chunks.shift()?.length ?? 0;
  });
  return () => Buffer.concat(chunks).toString();
}

/** A process that has left the group may hold the pipes open for good. */
const DRAIN_MS = 1_000;

async function run(
  confiner: Confiner,
  { command, directory, seconds }: CommandRequest,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const child = confiner.start({ argv: argvOf(command), directory, mayWrite: true, env });
  child.stdin.end();
  const [out, err] = [endOf(child.stdout), endOf(child.stderr)];
  const closed = new Promise((resolve) => child.on('close', resolve));
  const end = (): void => endGroup(child);
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    end();
  }, seconds * 1000);
  signal.addEventListener('abort', end);
  await once(child, 'exit').finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', end);
  });
  end();
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  const [stdout, stderr, { exitCode }] = [out(), err(), child];
  if (exitCode === 1 && stdout === '' && stderr.startsWith('bwrap: '))
    throw new Error(`the sandbox did not start: ${stderr}`);
  if (isLate) return { exitCode: null, ending: say('end.timeOut', { seconds }), stdout, stderr };
  const ending =
    exitCode === null
      ? say('end.signal', { name: String(child.signalCode) })
      : say('end.exit', { code: exitCode });
  const wasDenied = exitCode !== 0 && !confiner.isOff && /read-only file system/i.test(stderr);
  return {
    exitCode,
    wasDenied,
    stdout,
    stderr,
    ending: wasDenied ? say('end.denied', { ending, mode: 'workspace-write' }) : ending,
  };
}

export const ownSandbox = (
  surroundings: Surroundings,
  confiner: Confiner,
  settings: Settings,
): Sandbox => ({
  shell,
  get showsLoans() {
    return !confiner.isOff;
  },
  get canCutOff() {
    return surroundings.sealer.canCutOff;
  },
  async run(request) {
    await confiner.require();
    const mode = confiner.isOff ? 'danger-full-access' : 'workspace-write';
    return runCommand(surroundings, request, mode, (env, signal) =>
      run(confiner, request, env, signal),
    );
  },
  async vet(command, purpose) {
    const denied = deniedPattern(command, settings.config.deniedCommands, shell);
    if (denied)
      throw new Refusal(
        'not_allowed',
        `The ${purpose} runs ${quote(denied)}, which deniedCommands forbids.`,
      );
  },
});
