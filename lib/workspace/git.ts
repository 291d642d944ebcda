import { execFile } from 'node:child_process';

export interface GitOptions {
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  readonly signal?: AbortSignal;
  /** Exit codes besides 0 that are no failure. */
  readonly tolerate?: readonly number[];
}

const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;
const TIMEOUT_MS = 120_000;

/** A host started from a git hook inherits variables that point at that hook's repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|PREFIX)$/;

/** Runs git without a shell, so that no argument is ever shell text. */
export function git(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    LC_ALL: 'C',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    ...options.env,
  };
  const { cwd, signal, input, tolerate } = options;
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      ['-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', ...args],
      { cwd, env, signal, encoding: 'buffer', maxBuffer: MOST_OUTPUT_BYTES, timeout: TIMEOUT_MS },
      (error, stdout, stderr) => {
        if (!error || tolerate?.includes(Number(error.code))) resolve(stdout);
        else
          reject(
            new Error(`git ${args[0]} failed: ${stderr.toString().trim() || error.message}`, {
              cause: error,
            }),
          );
      },
    );
    // Git may exit before it reads its input; the callback reports why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export const gitText = async (args: readonly string[], options: GitOptions): Promise<string> =>
  (await git(args, options)).toString().trimEnd();

export const splitZ = (output: Buffer): string[] => output.toString().split('\0').filter(Boolean);
