/** The real hosts that tests can run: the one from npm, or a newer one from its makers' wheel. */

import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FROM_NPM, wheelProgram } from './wheels.ts';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const ASKED = process.env.SISYPHUS_HOST;

/** A wheel's version, such as `0.2.1rc2`. Unset means the host from npm. */
export const WHEEL = ASKED && ASKED !== FROM_NPM ? ASKED : undefined;

/** The program, and the arguments that make it `dsh`. On Windows, `.bin/dsh` is no JavaScript. */
export const dshCommand = (): [string, ...string[]] =>
  WHEEL
    ? [wheelProgram(WHEEL)]
    : [process.execPath, join(ROOT, 'node_modules/@deepseek-ai/dsh/lib/bin.js')];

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

export function withTools(env = process.env): NodeJS.ProcessEnv {
  // Windows spells it `Path`, and of two spellings a child gets only one.
  const name = 'PATH' in { ...env } || !('Path' in env) ? 'PATH' : 'Path';
  return { ...env, [name]: [join(ROOT, 'node_modules/.bin'), env[name]].join(delimiter) };
}

/** A scratch home, telemetry off, none of the desktop's keyrings, and every endpoint on loopback. */
export function scratchEnv(
  home: string,
  modelUrl = 'http://127.0.0.1:9',
): NodeJS.ProcessEnv & { DSH_HOME: string } {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DSH_|DEEPSEEK_|NODE_(OPTIONS|TEST)|SSH_AUTH_SOCK)/.test(name),
  );
  return {
    ...withTools(Object.fromEntries(inherited)),
    XDG_RUNTIME_DIR: home,
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DSH_TELEMETRY_OTLP_URL: modelUrl,
    DEEPSEEK_API_KEY: 'scripted-model-needs-no-key',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
  };
}
