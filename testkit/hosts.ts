/** The real hosts that tests can run: the one from npm, or a newer one from its makers' wheel. */

import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** A wheel's version, such as `0.2.1rc2`. Unset means the host from npm. */
export const WHEEL = process.env.SISYPHUS_HOST || undefined;

const runtimeIn = (directory: string): string =>
  join(directory, 'deepseek_harness_runtime', 'runtime');

function fetchWheel(version: string, directory: string): void {
  console.error(`Fetching dsh ${version} from PyPI.`);
  mkdirSync(join(ROOT, '.hosts'), { recursive: true });
  const draft = mkdtempSync(`${directory}-`);
  const python = (...args: string[]): void => {
    execFileSync('python3', args, { stdio: 'inherit' });
  };
  const wanted = `deepseek-harness-runtime-bin==${version}`;
  python(
    '-m',
    'pip',
    'download',
    '--quiet',
    '--no-deps',
    '--only-binary=:all:',
    '--dest',
    draft,
    wanted,
  );
  const [downloaded] = readdirSync(draft);
  if (!downloaded) throw new Error(`pip downloaded nothing for ${wanted}.`);
  const wheel = join(draft, downloaded);
  python('-m', 'zipfile', '--extract', wheel, draft);
  rmSync(wheel);
  for (const file of readdirSync(runtimeIn(draft))) chmodSync(join(runtimeIn(draft), file), 0o755);
  renameSync(draft, directory);
}

/** The program, and the arguments that make it `dsh`. */
export function dshCommand(): [string, ...string[]] {
  if (!WHEEL) return [process.execPath, join(ROOT, 'node_modules/.bin/dsh')];
  const directory = join(ROOT, '.hosts', WHEEL);
  if (!existsSync(directory)) fetchWheel(WHEEL, directory);
  const [program] = readdirSync(runtimeIn(directory))
    .filter((file) => file.startsWith('deepseek-harness'))
    .sort();
  if (!program) throw new Error(`${runtimeIn(directory)} holds no dsh program.`);
  return [join(runtimeIn(directory), program)];
}

/** Turns off host plugins that waste model requests, or call a service that cannot be redirected. */
export const QUIET_ROWS = [
  { id: 'session-title-llm', disabled: true },
  ...(WHEEL?.startsWith('0.2') ? [{ id: 'session-log-deepseek', config: { enabled: false } }] : []),
];

/** The 0.1.5 wheel cannot list the presets inside its own executable, which fails every session. */
export const WEB_ROWS = WHEEL?.startsWith('0.1.5')
  ? [{ id: 'agent-presets', config: { default: 'sisyphus', includeShippedRoot: false } }]
  : [];

/** The catalogue's cheap and strong models. */
export const MODELS = {
  usual: WHEEL ? 'deepseek-flash' : 'deepseek-v4-flash',
  other: 'deepseek-v4-pro',
};

export const withTools = (env = process.env): NodeJS.ProcessEnv => ({
  ...env,
  PATH: [join(ROOT, 'node_modules/.bin'), env.PATH].join(delimiter),
});

/** A scratch home, telemetry off, and every endpoint on loopback. */
export function scratchEnv(
  home: string,
  modelUrl = 'http://127.0.0.1:9',
): NodeJS.ProcessEnv & { DSH_HOME: string } {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DSH_|DEEPSEEK_|NODE_(OPTIONS|TEST))/.test(name),
  );
  return {
    ...withTools(Object.fromEntries(inherited)),
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DSH_TELEMETRY_OTLP_URL: modelUrl,
    DEEPSEEK_API_KEY: 'scripted-model-needs-no-key',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
  };
}
