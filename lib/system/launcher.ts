/**
 * Starts short programs cheaply. On Linux, Node starts one by forking the whole host, which stops every
 * session for 10 to 20 ms, and a task takes some forty runs of git. A waiting `sh` forks in under 1 ms.
 */

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Socket } from 'node:net';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { untilAborted } from '../core/abort.ts';
import { posixWord } from '../core/text/item.ts';
import { hasCode } from './entries.ts';

export interface Launch {
  /** An absolute path. */
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The environment that most launches share. */
  readonly inherited: NodeJS.ProcessEnv;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: Buffer;
  readonly signal: AbortSignal;
  /** For each stream. */
  readonly mostBytes: number;
  /** It then stays in the host's process group, so that a signal to that ends it too. */
  readonly mayTakeLong?: boolean;
}

export interface Exit {
  /** Null if it was killed. */
  readonly code: number | null;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
}

export class TooMuchOutput extends Error {}

const NO_FOLDER = 127;
/** Where `sh` is bash, these would change how it runs a script. */
const SHELL_SETTING = /^(SHELLOPTS|BASHOPTS|BASH_FUNC_.*)$/;
const IDLE_MS = 60_000;
const MOST_IDLE = 16;
/** Input travels as text, which a shell is slower to read than a fork is to make. */
const MOST_INPUT_BYTES = 16_384;

/** Reads until the stream closes, or until its latest bytes match `ending`. */
function collect(stream: Readable, mostBytes: number, ending?: RegExp): Promise<Buffer> {
  const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
  const chunks: Buffer[] = [];
  let [size, latest] = [0, ''];
  const finish = (): void => resolve(Buffer.concat(chunks));
  const take = (chunk: Buffer): void => {
    chunks.push(chunk);
    size += chunk.length;
    latest = (latest + chunk.subarray(-64).toString('latin1')).slice(-64);
    if (size > mostBytes) reject(new TooMuchOutput());
    else if (ending?.test(latest)) finish();
  };
  stream.on('data', take).on('close', finish);
  return promise.finally(() => stream.off('data', take).off('close', finish));
}

type Child = ChildProcessWithoutNullStreams;

/** A process that could not start, as for lack of file descriptors, may not even have its streams. */
async function started(child: Child): Promise<Child> {
  await once(child, 'spawn');
  // A program may exit before it reads its input, or before it is killed. Its exit says why.
  for (const emitter of [child, child.stdin]) emitter.on('error', () => {});
  return child;
}

async function launchDirectly(request: Launch): Promise<Exit> {
  const { program, args, cwd, inherited, env, input, signal, mostBytes } = request;
  const options = { cwd, env: { ...inherited, ...env }, windowsHide: true };
  const child = await started(spawn(program, args, options));
  const exit = Promise.all([
    new Promise<number | null>((exited) => child.on('exit', exited)),
    collect(child.stdout, mostBytes),
    collect(child.stderr, mostBytes),
  ]);
  child.stdin.end(input);
  try {
    const [code, stdout, stderr] = await untilAborted(exit, signal);
    return { code, stdout, stderr };
  } finally {
    child.kill();
  }
}

/** Only the shell's own commands see the environment and the input, so neither shows in `ps`. */
function scriptOf({ program, args, cwd, env = {}, input }: Launch, token: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const feed = input && `printf '${input.toString('latin1').replace(/[^\w ./]/g, octal)}' |`;
  const command = [
    `cd -P ${posixWord(resolve(cwd))} || exit ${NO_FOLDER};`,
    ...Object.entries(env).map(([name, value]) => `export ${posixWord(`${name}=${value}`)};`),
    `exec ${[program, ...args].map(posixWord).join(' ')}`,
  ].join(' ');
  if (command.includes('\0')) throw new Error('an argument holds a NUL character');
  const run = feed ? `${feed} (${command})` : `(${command}) </dev/null`;
  return `${run}; printf '${token}%03d' $?; printf ${token} >&2\n`;
}

const idle = new Set<Shell>();

/** Runs one program at a time. It ends with its input, so it never outlives the host by more than that one. */
class Shell {
  readonly inherited: string;
  readonly #child: Child;
  #expiry?: NodeJS.Timeout;

  private constructor(child: Child, inherited: NodeJS.ProcessEnv) {
    this.inherited = JSON.stringify(inherited);
    this.#child = child.on('exit', () => idle.delete(this));
  }

  static async start(inherited: NodeJS.ProcessEnv): Promise<Shell> {
    const variables = Object.entries(inherited).filter(([name]) => !SHELL_SETTING.test(name));
    // In a process group of its own, so that a program can be stopped along with it.
    const options = { cwd: '/', env: Object.fromEntries(variables), detached: true };
    return new Shell(await started(spawn('/bin/sh', options)), inherited);
  }

  /** An idle shell must not keep a headless host from exiting. */
  #hold(how: 'ref' | 'unref'): void {
    this.#child[how]();
    for (const stream of this.#child.stdio) if (stream instanceof Socket) stream[how]();
  }

  end(): void {
    idle.delete(this);
    clearTimeout(this.#expiry);
    const { pid, exitCode, signalCode } = this.#child;
    try {
      if (pid && exitCode === null && signalCode === null) process.kill(-pid);
    } catch (error) {
      if (!hasCode(error, 'ESRCH')) throw error;
    }
    for (const stream of this.#child.stdio) stream?.destroy();
  }

  #rest(): void {
    this.#hold('unref');
    this.#expiry = setTimeout(() => this.end(), IDLE_MS).unref();
    idle.add(this);
    if (idle.size > MOST_IDLE) this.end();
  }

  async run(request: Launch): Promise<Exit> {
    idle.delete(this);
    clearTimeout(this.#expiry);
    this.#hold('ref');
    const { stdin, stdout, stderr } = this.#child;
    const token = randomUUID().replaceAll('-', '');
    const mostBytes = request.mostBytes + token.length + 3;
    try {
      stdin.write(scriptOf(request, token));
      const [output, errors] = await untilAborted(
        Promise.all([
          collect(stdout, mostBytes, new RegExp(`${token}\\d{3}$`)),
          collect(stderr, mostBytes, new RegExp(`${token}$`)),
        ]),
        request.signal,
      );
      const [outputEnd, errorsEnd] = [output.lastIndexOf(token), errors.lastIndexOf(token)];
      if (outputEnd < 0 || errorsEnd < 0) throw new Error('the shell that ran it was killed');
      const code = Number(output.subarray(outputEnd + token.length).toString());
      if (code === NO_FOLDER && !existsSync(request.cwd))
        throw Object.assign(new Error(String(errors)), { code: 'ENOENT' });
      this.#rest();
      return { code, stdout: output.subarray(0, outputEnd), stderr: errors.subarray(0, errorsEnd) };
    } catch (error) {
      this.end();
      throw error;
    }
  }
}

/** Rejects with the code `ENOENT` if the folder is missing, and with the signal's reason. */
export async function launch(request: Launch): Promise<Exit> {
  const { inherited, input, signal, mayTakeLong } = request;
  signal.throwIfAborted();
  if (process.platform !== 'linux' || mayTakeLong || (input?.length ?? 0) > MOST_INPUT_BYTES)
    return launchDirectly(request);
  const wanted = JSON.stringify(inherited);
  const shell = idle.values().find((each) => each.inherited === wanted);
  return (shell ?? (await Shell.start(inherited))).run(request);
}

export function endIdleShells(): void {
  for (const shell of idle) shell.end();
}
