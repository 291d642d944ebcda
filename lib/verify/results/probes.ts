/**
 * Has a command's test runners write their results to a folder in the checkout's `.git`. The probes
 * reach a runner through the environment, so it does not matter which script or tool starts it.
 */

import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Checkout } from '../../checkout/checkout.ts';
import { environmentOf } from '../../checkout/environment.ts';
import { PROBES_FOLDER } from '../../checkout/python.ts';
import type { TestResult } from '../../core/model/tests.ts';
import { posixWord } from '../../core/text/item.ts';
import type { CommandRequest } from '../../engine/ports.ts';
import { makeFolder, removeAll } from '../../system/entries.ts';
import { placesOf } from '../../system/programs.ts';
import { wrapGit } from '../../system/wrappers.ts';

declare module '../../engine/job.ts' {
  interface Services {
    readonly probes: Probes;
  }
}

const FOLDER = `.git/${PROBES_FOLDER}`;
export const RESULTS_FOLDER = `${FOLDER}/results`;
export const GIT_TRACE = `${FOLDER}/git-trace`;

const SHIM = 'shim.sh';
const SHIMMED = ['node', 'python', 'python3', 'pytest', 'uv', 'poetry', 'go', 'cargo'];

export interface Probing extends Pick<CommandRequest, 'keepsGit'> {
  /** Runners go on after a failed test, and leave it out of their exit code, so that later commands run too. */
  readonly isLenient?: boolean;
  /** The only tests that need to run. A runner may run others too. */
  readonly focus?: readonly TestResult[];
}

const joinedBy = (separator: string, ...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join(separator);

export class Probes {
  readonly #files: ReadonlyMap<string, string>;

  constructor(packageRoot: string) {
    const source = join(packageRoot, 'dist', 'probes');
    this.#files = new Map(
      readdirSync(source).map((name) => [name, readFileSync(join(source, name), 'utf8')]),
    );
  }

  /** Call before each command. Returns what to add to its environment. */
  async install(
    { root, repository }: Checkout,
    { isLenient, focus, keepsGit }: Probing,
  ): Promise<Record<string, string>> {
    const folder = join(root, FOLDER);
    if (!makeFolder(root, '.git')) throw new Error("a command has replaced the checkout's .git");
    await removeAll(root, FOLDER);
    makeFolder(root, RESULTS_FOLDER);
    const put = (name: string, text = ''): void =>
      writeFileSync(join(folder, name), text, { flag: 'wx', mode: 0o755 });
    for (const [name, text] of this.#files) if (name !== SHIM) put(name.replace(/\.sh$/, ''), text);
    if (isLenient) put('lenient');
    if (focus) {
      put('focus', [...new Set(focus.map(({ suite }) => suite))].join('\n'));
      put('names', focus.map(({ name }) => name).join('\n'));
    }
    const { NODE_OPTIONS, MAVEN_OPTS, PATH } = {
      ...process.env,
      ...environmentOf(repository.root, root, process.env),
    };
    const hasShims = process.platform !== 'win32' && makeFolder(root, `${FOLDER}/shims`);
    // A shim for a program that is missing would make scripts take it for installed.
    for (const name of hasShims ? SHIMMED : [])
      if (placesOf(name, PATH).some(existsSync)) put(`shims/${name}`, this.#files.get(SHIM));
    const trace = join(root, GIT_TRACE);
    const tracing = `[ -n "$GIT_TRACE2" ] || export GIT_TRACE2=${posixWord(trace)} GIT_TRACE2_BRIEF=1`;
    const rest = hasShims && !keepsGit ? wrapGit(join(folder, 'traced'), tracing, PATH) : PATH;
    return {
      ...(hasShims && { PATH: joinedBy(delimiter, join(folder, 'shims'), rest) }),
      GIT_TRACE2: trace,
      GIT_TRACE2_BRIEF: '1',
      ...(isLenient && {
        MAVEN_OPTS: joinedBy(' ', MAVEN_OPTS, '-Dmaven.test.failure.ignore=true'),
      }),
      NODE_OPTIONS: joinedBy(
        ' ',
        NODE_OPTIONS,
        `--require ${JSON.stringify(join(folder, 'node.cjs'))}`,
      ),
      SISYPHUS_RUNNER: '',
      SISYPHUS_LENIENT: isLenient ? '1' : '',
      // A task that is replayed from a cache runs no test.
      TURBO_FORCE: 'true',
      NX_SKIP_NX_CACHE: 'true',
    };
  }
}
