/** `npm start`: the host's WebUI with the plugin installed and Sisyphus preselected. */

import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { messageOf } from '../lib/core/refusal.ts';
import { ScriptedModel } from '../testkit/model.ts';
import { until } from '../testkit/wait.ts';
import { chooseHost } from '../testkit/wheels.ts';

const USAGE =
  'Usage: npm start -- [project folder] [--demo] [--host npm|VERSION] [--port N] [--no-open]';

function refuse(problem: string): never {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

interface Arguments {
  values: { demo?: boolean; help?: boolean; 'no-open'?: boolean; port?: string; host?: string };
  positionals: string[];
}

function readArguments(): Arguments {
  const flag = { type: 'boolean' } as const;
  const text = { type: 'string' } as const;
  const options = { demo: flag, help: flag, 'no-open': flag, port: text, host: text } as const;
  try {
    return parseArgs({ allowPositionals: true, options });
  } catch (error) {
    return refuse(messageOf(error).split('. ')[0] ?? '');
  }
}

const { values, positionals } = readArguments();
if (values.help) {
  console.log(USAGE);
  process.exit(0);
}

const from = process.env.INIT_CWD ?? '.';
const folder = resolve(from, positionals[0] ?? '.');
if (!values.demo && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
  refuse(`${folder} is not a folder.`);

// testkit reads the choice as it loads, which is why the imports below are dynamic.
chooseHost(values.host);
const { writeFiles } = await import('../testkit/dsh.ts');
const { dshCommand, QUIET_ROWS, ROOT, scratchEnv, WEB_ROWS, WHEEL, withTools } = await import(
  '../testkit/hosts.ts'
);
const { dsh, pack, scratch } = await import('../testkit/install.ts');
const { sampleProject } = await import('./demo/project.ts');
const { demoScript, GOAL } = await import('./demo/scenario.ts');

async function demoSetting(): Promise<{
  project: string;
  env: NodeJS.ProcessEnv & { DSH_HOME: string };
}> {
  const model = await ScriptedModel.start();
  model.on(demoScript(1_500));
  console.log(`The model is SCRIPTED. Whatever you send, it takes the goal to be: ${GOAL}`);
  return { project: sampleProject(), env: scratchEnv(scratch('home'), model.url) };
}

/** Each host has a home of its own in the checkout, so that none opens a newer version's files. */
function ownSetting(): { project: string; env: NodeJS.ProcessEnv & { DSH_HOME: string } } {
  const { DSH_HOME } = process.env;
  const ofNpmHost = join(ROOT, '.home');
  const home = resolve(from, DSH_HOME || (WHEEL ? `${ofNpmHost}-${WHEEL}` : ofNpmHost));
  if (!DSH_HOME && !existsSync(home) && existsSync(ofNpmHost))
    console.log(`This host has a new home. Your sessions in ${ofNpmHost} open with --host npm.`);
  return { project: folder, env: { ...withTools(), DSH_HOME: home } };
}

/** Kept because the profile refers to it, and named by its hash so that pnpm sees a new build. */
function keptTarball(home: string): string {
  const packed = pack(scratch('pack'));
  const digest = createHash('sha256').update(readFileSync(packed)).digest('hex').slice(0, 12);
  const kept = join(home, 'tarballs', `dsh-sisyphus-${digest}.tgz`);
  mkdirSync(join(home, 'tarballs'), { recursive: true });
  if (!existsSync(kept)) copyFileSync(packed, kept);
  return kept;
}

/** `address` is as the host prints it, with its login token if it has one. */
async function addWorkspace(address: string, path: string): Promise<void> {
  const login = await fetch(address, { redirect: 'manual' });
  const cookie = login.headers.getSetCookie().map((each) => each.split(';')[0]);
  const [method, payload] = WHEEL
    ? ['workspace/create', { args: { request: { path } } }]
    : ['workspace.create', { path }];
  const post = (): Promise<Response> =>
    fetch(new URL(`/api/${method}`, address), {
      method: 'POST',
      headers: { 'content-type': 'application/json', cookie: cookie.join('; ') },
      body: JSON.stringify({ type: 'client-request', rpcId: '1', method, payload }),
    });
  await until('the host to take the project', async () => (await post()).ok);
}

const { project, env } = values.demo ? await demoSetting() : ownSetting();
console.log(`Project: ${project}\nHome:    ${env.DSH_HOME}\nInstalling the plugin…`);
dsh(env, 'plugin', '--profile', 'web', 'add', keptTarball(env.DSH_HOME));

const roster = WHEEL?.startsWith('0.2') ? 'agent-preset-registry' : 'agent-presets';
const rows = [
  { id: roster, config: { default: 'sisyphus' } },
  ...WEB_ROWS,
  ...(values.demo ? QUIET_ROWS : []),
];
const patch = writeFiles(scratch('patch'), { 'start.yml': JSON.stringify(rows) });
const repair = `--require ${JSON.stringify(join(ROOT, 'testkit/wheel-repair.cjs'))}`;
const [program, ...prefix] = dshCommand();
const flags = [
  ...(values.port ? ['--port', values.port] : []),
  ...(values['no-open'] ? ['--no-open'] : []),
];
const host = spawn(
  program,
  [...prefix, '--profile', 'web', '--patch', join(patch, 'start.yml'), ...flags],
  {
    cwd: project,
    env: WHEEL ? { ...env, NODE_OPTIONS: `${repair} ${env.NODE_OPTIONS ?? ''}` } : env,
    stdio: ['inherit', 'pipe', 'inherit'],
  },
);
let isStopping = false;
function stop(): void {
  isStopping = true;
  host.kill('SIGTERM');
}
for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'exit']) process.on(event, stop);

const exited = once(host, 'close');
let hasWorkspace = false;
for await (const line of createInterface(host.stdout)) {
  const url = line.match(/http:\/\/\S+/)?.[0];
  if (url && !hasWorkspace) {
    await addWorkspace(url, project).catch((error: unknown) => {
      if (!isStopping) console.error(`Add ${project} in the WebUI yourself: ${messageOf(error)}`);
    });
  }
  hasWorkspace ||= url !== undefined;
  console.log(line);
}
process.exit((await exited)[0] ?? 1);
