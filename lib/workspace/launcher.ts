/**
 * Starts short programs cheaply. On Linux, Node starts one by forking the whole host, which stops every
 * session for 10 to 20 ms, and a task takes some fifty runs of git. A waiting `sh` forks in under 1 ms.
 */

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { Socket } from 'node:net';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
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
}

export interface Exit {
  /** Null if it was killed. */
  readonly code: number | null;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
}

export class TooMuchOutput extends Error {}

/** The shell's code for a program that is not there. It is given for a missing folder too. */
const NOT_FOUND = 127;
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

/** Settles as `work` does, unless the process cannot start or the signal aborts. */
function whileWanted<Result>(
  child: ChildProcessWithoutNullStreams,
  signal: AbortSignal,
  work: Promise<Result>,
): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const abort = (): void => reject(signal.reason);
  signal.addEventListener('abort', abort);
  child.on('error', reject);
  work.then(resolve, reject);
  return promise.finally(() => {
    signal.removeEventListener('abort', abort);
    child.off('error', reject);
  });
}

/** A program may exit before it reads its input. Its exit code then says why. */
const ignore = (): void => {};

async function launchDirectly(request: Launch): Promise<Exit> {
  const { program, args, cwd, inherited, env, input, signal, mostBytes } = request;
  const child = spawn(program, args, { cwd, env: { ...inherited, ...env }, windowsHide: true });
  const exit = Promise.all([
    new Promise<number | null>((exited) => child.on('exit', exited)),
    collect(child.stdout, mostBytes),
    collect(child.stderr, mostBytes),
  ]);
  child.stdin.on('error', ignore).end(input);
  try {
    const [code, stdout, stderr] = await whileWanted(child, signal, exit);
    return { code, stdout, stderr };
  } finally {
    child.on('error', ignore).kill();
  }
}

/** Only the shell's own commands see the environment and the input, so neither shows in `ps`. */
function scriptOf({ program, args, cwd, env = {}, input }: Launch, token: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const feed = input && `printf '${input.toString('latin1').replace(/[^\w ./]/g, octal)}' |`;
  const command = [
    `cd -P ${posixWord(resolve(cwd))} || exit ${NOT_FOUND};`,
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
  readonly #child: ChildProcessWithoutNullStreams;
  #expiry?: NodeJS.Timeout;

  constructor(inherited: NodeJS.ProcessEnv) {
    this.inherited = JSON.stringify(inherited);
    // In a process group of its own, so that a program can be stopped along with it.
    this.#child = spawn('/bin/sh', { cwd: '/', env: inherited, detached: true });
    this.#child.on('exit', () => idle.delete(this)).on('error', ignore);
    this.#child.stdin.on('error', ignore);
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
      const [output, errors] = await whileWanted(
        this.#child,
        request.signal,
        Promise.all([
          collect(stdout, mostBytes, new RegExp(`${token}\\d{3}$`)),
          collect(stderr, mostBytes, new RegExp(`${token}$`)),
        ]),
      );
      const [outputEnd, errorsEnd] = [output.lastIndexOf(token), errors.lastIndexOf(token)];
      if (outputEnd < 0 || errorsEnd < 0) throw new Error('the shell that ran it was killed');
      const code = Number(output.subarray(outputEnd + token.length).toString());
      if (code === NOT_FOUND) throw Object.assign(new Error(String(errors)), { code: 'ENOENT' });
      this.#rest();
      return { code, stdout: output.subarray(0, outputEnd), stderr: errors.subarray(0, errorsEnd) };
    } catch (error) {
      this.end();
      throw error;
    }
  }
}

/** Rejects with the code `ENOENT` if the program or the folder is missing, and with the signal's reason. */
export async function launch(request: Launch): Promise<Exit> {
  request.signal.throwIfAborted();
  if (process.platform !== 'linux' || (request.input?.length ?? 0) > MOST_INPUT_BYTES)
    return launchDirectly(request);
  const inherited = JSON.stringify(request.inherited);
  const shell = idle.values().find((each) => each.inherited === inherited);
  return (shell ?? new Shell(request.inherited)).run(request);
}

export function endIdleShells(): void {
  for (const shell of idle) shell.end();
}
