/** The folders in which a Python keeps its packages. */

import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { namesAt } from '../../system/entries.ts';
import { inheritedEnvironment, isProgram, placesOf } from '../../system/programs.ts';
import { contentsOf } from '../../system/write-whole.ts';

export const SYSTEM_PYTHON = process.platform === 'win32' ? 'python' : 'python3';

const PYTHON_MS = 20_000;
const PRINT_SITES =
  'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';

/** By the program and the version. */
const answers = new Map<string, Promise<string[]>>();

export const activeEnvironment = (): string | undefined =>
  process.env.VIRTUAL_ENV || process.env.CONDA_PREFIX;

export const sitePackagesOf = (environment: string): string[] =>
  ['Lib', ...namesAt(join(environment, 'lib')).map((python) => `lib/${python}`)].map((folder) =>
    join(environment, folder, 'site-packages'),
  );

/** Those of a project with no environment of its own. */
export async function sharedSites(root: string): Promise<string[]> {
  const active = activeEnvironment();
  if (active) return sitePackagesOf(active);
  const python = placesOf(SYSTEM_PYTHON, process.env.PATH).find(isProgram);
  if (!python) return [];
  const PYENV_VERSION = /^\w[\w.-]*$/m.exec(contentsOf(join(root, '.python-version')))?.[0];
  const env = { PYENV_VERSION, ...inheritedEnvironment() };
  // Not in the project, whose files must run only in the sandbox.
  const options = { cwd: tmpdir(), env, timeout: PYTHON_MS, windowsHide: true };
  const key = `${python} ${PYENV_VERSION}`;
  const answer =
    answers.get(key) ??
    promisify(execFile)(python, ['-I', '-c', PRINT_SITES], options).then(
      ({ stdout }) => stdout.split(/\r?\n/).filter(Boolean),
      // A Python that does not start runs no test either.
      () => [],
    );
  answers.set(key, answer);
  return answer;
}
