/** `npm start`: the host's WebUI with the plugin installed and Sisyphus preselected. */

import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { messageOf } from '../lib/core/refusal.ts';
import { writeFiles } from '../testkit/dsh.ts';
import { dshCommand, ROOT, scratchEnv, withTools } from '../testkit/hosts.ts';
import { dsh, pack, scratch } from '../testkit/install.ts';
import { ScriptedModel } from '../testkit/model.ts';
import { until } from '../testkit/wait.ts';
import { sampleProject } from './demo/project.ts';
import { demoScript, GOAL } from './demo/scenario.ts';

const USAGE = 'Usage: npm start -- [project folder] [--demo] [--port N] [--no-open]';

function refuse(problem: string): never {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

interface Arguments {
  values: { demo?: boolean; help?: boolean; 'no-open'?: boolean; port?: string };
  positionals: string[];
}

function readArguments(): Arguments {
  const flag = { type: 'boolean' } as const;
  const options = { demo: flag, help: flag, 'no-open': flag, port: { type: 'string' } } as const;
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

async function demoSetting(): Promise<{
  project: string;
  env: NodeJS.ProcessEnv & { DSH_HOME: string };
}> {
  const model = await ScriptedModel.start();
  model.on(demoScript(1_500));
  console.log(`The model is SCRIPTED. Whatever you send, it takes the goal to be: ${GOAL}`);
  return { project: sampleProject(), env: scratchEnv(scratch('home'), model.url) };
}

/** Defaults to a home in the checkout, so that this old dsh never opens a newer version's files. */
function ownSetting(): { project: string; env: NodeJS.ProcessEnv & { DSH_HOME: string } } {
  const from = process.env.INIT_CWD ?? '.';
  const project = resolve(from, positionals[0] ?? '.');
  if (!statSync(project, { throwIfNoEntry: false })?.isDirectory())
    refuse(`${project} is not a folder.`);
  const home = resolve(from, process.env.DSH_HOME || join(ROOT, '.home'));
  return { project, env: { ...withTools(), DSH_HOME: home } };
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

async function addWorkspace(url: string, path: string): Promise<void> {
  const method = 'workspace.create';
  const body = JSON.stringify({ type: 'client-request', rpcId: '1', method, payload: { path } });
  const post = (): Promise<Response> =>
    fetch(`${url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
  await until('the host to take the project', async () => (await post()).ok);
}

const { project, env } = values.demo ? await demoSetting() : ownSetting();
console.log(`Project: ${project}\nHome:    ${env.DSH_HOME}\nInstalling the plugin…`);
dsh(env, 'plugin', '--profile', 'web', 'add', keptTarball(env.DSH_HOME));

const patch = writeFiles(scratch('patch'), {
  'start.yml': '- { id: agent-presets, config: { default: sisyphus } }\n',
});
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
    env,
    stdio: ['inherit', 'pipe', 'inherit'],
  },
);
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => host.kill('SIGTERM'));

const exited = once(host, 'close');
let hasWorkspace = false;
for await (const line of createInterface(host.stdout)) {
  const url = line.match(/http:\/\/[\w.:]+/)?.[0];
  if (url && !hasWorkspace) await addWorkspace(url, project);
  hasWorkspace ||= url !== undefined;
  console.log(line);
}
process.exit((await exited)[0] ?? 1);
