import { statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { messageOf } from '../core/refusal.ts';
import { hasCode, signatureOf } from '../system/entries.ts';
import { launch, TooMuchOutput } from '../system/launcher.ts';
import { absoluteFolders, inheritedEnvironment, programPath } from '../system/programs.ts';
import {
  FIRST_WITH_CONFIG_HOOKS,
  HOOKS_OFF,
  LIST_HOOKS,
  mayStartHooks,
  switchingOff,
} from './config-hooks.ts';

export interface GitOptions {
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Settings that override every config file. */
  readonly config?: Readonly<Record<string, string>>;
  readonly input?: Buffer;
  /** Give one for any command that may take long, such as a clone. */
  readonly signal?: AbortSignal;
  /** Exit codes besides 0 that are no failure. */
  readonly tolerate?: readonly number[];
  readonly mostOutputMb?: number;
}

const MOST_OUTPUT_MB = 64;
/** The first snapshot of a repository reads every file in it. */
const TIMEOUT_SECONDS = 600;

/** A host started from a git hook inherits variables that point at that hook's repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|PREFIX|DIFF_OPTS|\w+_PATHSPECS)$/;

/** Git's own name for it on every system. Git for Windows cannot open Node's `os.devNull`. */
export const NO_FILE = '/dev/null';

const FIXED_CONFIG = {
  'core.fsmonitor': 'false',
  'core.hooksPath': NO_FILE,
  // A checkout lies deeper than the project, and Git for Windows would stop at 260 characters.
  'core.longpaths': 'true',
  'core.quotePath': 'false',
};

/** The environment for git, and for programs that run it. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(inheritedEnvironment()).filter(
    ([name]) => !REPOSITORY_VARIABLE.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    // Of `PATH` and Windows's `Path`, Node passes on the first.
    PATH: absoluteFolders(process.env.PATH).join(delimiter),
    LC_ALL: 'C',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_REPLACE_OBJECTS: '1',
    // In a partial clone a mere look-up can fetch, through a program that the config names.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
  };
}

function causeOf(error: unknown, mostOutputMb: number): string {
  if (error instanceof TooMuchOutput) return `its output is over the limit of ${mostOutputMb} MB`;
  if (hasCode(error, 'ENOENT')) return 'git is not on the PATH, or the folder is gone';
  return messageOf(error);
}

/** Whether `version`, as git prints it, is older than this one. */
export function isOlder(version: string, [major, minor]: readonly [number, number]): boolean {
  const [ownMajor = 0, ownMinor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return (ownMajor - major || ownMinor - minor) < 0;
}

/** By the program's file, which an upgrade replaces while the host runs. */
const versions = new Map<string, string>();

export async function hasConfigHooks(cwd: string): Promise<boolean> {
  const file = signatureOf(statSync(programPath('git')));
  const version = versions.get(file) ?? (await gitText(['version'], { cwd }));
  versions.set(file, version);
  return !isOlder(version, FIRST_WITH_CONFIG_HOOKS);
}

/** A hook would run outside the sandbox, and that of a push with the forge's token. */
async function withoutHooks({ cwd, env, config }: GitOptions): Promise<string[]> {
  if (!(await hasConfigHooks(cwd))) return [];
  return switchingOff(splitZ(await git(LIST_HOOKS, { cwd, env, config, tolerate: [1] })));
}

/** No argument is ever read as shell text. */
export async function git(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const { cwd, env, signal, input, tolerate = [], mostOutputMb = MOST_OUTPUT_MB } = options;
  const settings = Object.entries({ ...options.config, ...FIXED_CONFIG });
  const program = programPath('git');
  const stop = new AbortController();
  const giveUp = (): void => stop.abort(new Error(`it took over ${TIMEOUT_SECONDS} s`));
  const timer = setTimeout(giveUp, TIMEOUT_SECONDS * 1000);
  try {
    const switches = mayStartHooks(args[0]) ? await withoutHooks(options) : [];
    const { code, stdout, stderr } = await launch({
      program,
      args: [
        ...settings.flatMap(([key, value]) => ['-c', `${key}=${value}`]),
        ...switches,
        ...args,
      ],
      cwd,
      inherited: gitEnvironment(),
      env: switches.length > 0 ? { ...env, ...HOOKS_OFF } : env,
      input,
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
      mayTakeLong: signal !== undefined,
      mostBytes: mostOutputMb * 1024 * 1024,
    });
    if (code === 0 || (code !== null && tolerate.includes(code))) return stdout;
    throw new Error(stderr.toString().trim() || (code ? `exit code ${code}` : 'it was killed'));
  } catch (error) {
    throw new Error(`git ${args[0]} failed: ${causeOf(error, mostOutputMb)}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

export const gitText = async (args: readonly string[], options: GitOptions): Promise<string> =>
  (await git(args, options)).toString().replace(/\n$/, '');

export const splitZ = (output: Buffer, encoding: BufferEncoding = 'utf8'): string[] =>
  output.toString(encoding).split('\0').filter(Boolean);

/** The commit that a name stands for, if any. The name is never read as an option. */
export async function commitOf(name: string, options: GitOptions): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  const answer = await gitText(args, { ...options, tolerate: [1] });
  // A range or an exclusion prints ids too, but is not one commit.
  return /^[0-9a-f]+$/.test(answer) ? answer : undefined;
}
