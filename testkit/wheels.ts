/** Newer hosts than npm's, from their makers' wheels, and the choice between the two. */

import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../lib/core/refusal.ts';

export const CURRENT_WHEEL = '0.2.1rc2';
/** What `--host` and SISYPHUS_HOST call the host that npm installs. */
export const FROM_NPM = 'npm';
const NPM_VERSION = '0.1.0-rc.8';

const HOSTS = fileURLToPath(new URL('../.hosts', import.meta.url));
const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

const runtimeIn = (directory: string): string =>
  join(directory, 'deepseek_harness_runtime', 'runtime');

function run(program: string, ...args: string[]): void {
  const { status, error, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (error) throw new Error(`${program} cannot be run (${error.message})`);
  if (status !== 0) throw new Error(`${program} failed (${stderr.trim().split('\n').at(-1)})`);
}

function fetchWheel(version: string, directory: string): void {
  run(PYTHON, '-m', 'pip', '--version');
  console.error(`Fetching dsh ${version} from PyPI.`);
  mkdirSync(dirname(directory), { recursive: true });
  const draft = mkdtempSync(`${directory}-`);
  try {
    const wanted = `deepseek-harness-runtime-bin==${version}`;
    run(
      PYTHON,
      ...['-m', 'pip', 'download', '--quiet', '--disable-pip-version-check', '--retries=1'],
      ...['--no-deps', '--only-binary=:all:', '--dest', draft, wanted],
    );
    const [downloaded] = readdirSync(draft);
    if (!downloaded) throw new Error(`pip downloaded nothing for ${wanted}`);
    run(PYTHON, '-m', 'zipfile', '--extract', join(draft, downloaded), draft);
    rmSync(join(draft, downloaded));
    for (const file of readdirSync(runtimeIn(draft)))
      chmodSync(join(runtimeIn(draft), file), 0o755);
    // Another run may have fetched it meanwhile.
    if (!existsSync(directory)) renameSync(draft, directory);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The `dsh` program of a wheel, which is fetched on first use. */
export function wheelProgram(version: string): string {
  const directory = join(HOSTS, version);
  if (!existsSync(directory)) fetchWheel(version, directory);
  // On Windows the search tool, `…-rg.exe`, sorts ahead of the host.
  const [program] = readdirSync(runtimeIn(directory))
    .filter((file) => file.startsWith('deepseek-harness'))
    .sort((a, b) => a.length - b.length);
  if (!program) throw new Error(`${runtimeIn(directory)} holds no dsh program`);
  return join(runtimeIn(directory), program);
}

function whyNot(version: string): string | undefined {
  try {
    // A wheel cannot run its own sandbox helper, so without bubblewrap every command would fail.
    if (process.platform === 'linux') run('bwrap', '--ro-bind', '/', '/', process.execPath, '-v');
    run(wheelProgram(version), '--version');
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * Picks the host that was asked for, or else the current one where it can be had, and says which.
 * Call it before hosts.ts loads, which reads the choice.
 */
export function chooseHost(asked = process.env.SISYPHUS_HOST): void {
  const wanted = asked || CURRENT_WHEEL;
  const problem = wanted === FROM_NPM ? undefined : whyNot(wanted);
  if (problem) {
    const needs = 'It needs Python with pip and, on Linux, bubblewrap.';
    console.error(`Host ${wanted} cannot be had: ${problem}. ${needs}`);
    if (asked) process.exit(2);
  }
  const chosen = problem ? FROM_NPM : wanted;
  process.env.SISYPHUS_HOST = chosen;
  console.log(`Host: ${chosen === FROM_NPM ? `${NPM_VERSION}, from npm` : chosen}`);
}
