/** Runs one small job through a dsh that is installed here: in a scratch home, with a scripted model on loopback. */

import type { ExecException } from 'node:child_process';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { RunReport } from '../../../contract/report.ts';
import { messageOf } from '../../../core/refusal.ts';
import { lines, tail } from '../../../core/text/excerpt.ts';
import { git } from '../../../git/run.ts';
import { inheritedEnvironment } from '../../../system/programs.ts';
import { isSecretName } from '../../../system/secrets.ts';
import { SHELL_TOOLS } from '../tools/names.ts';
import { type Answer, chat, type Heard, messages } from './wire.ts';

const MOST_MS = 120_000;
const FILE = 'greeting.txt';

const PLAN = {
  tasks: [
    {
      id: 'trial',
      agent: 'hermes',
      prompt: `Write ${FILE}.`,
      check: `git grep -q --no-index hello -- ${FILE}`,
    },
  ],
};

function answerTo({ tools, messages: heard }: Heard): Answer {
  const shell = tools.find(({ name }) => SHELL_TOOLS.includes(name))?.name;
  if (!shell || heard.some(({ role }) => role === 'tool')) return { text: 'Written.' };
  return {
    calls: [
      { name: shell, args: { command: `echo hello > ${FILE}`, description: 'Write a file' } },
    ],
  };
}

async function startModel(): Promise<Server> {
  const server = createServer(async (request, response) => {
    try {
      const protocol = request.url?.endsWith('/messages') ? messages : chat;
      const answer = answerTo(protocol.read((await json(request)) as never));
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for await (const chunk of protocol.write(answer)) response.write(chunk);
      response.end();
    } catch (error) {
      response
        .writeHead(400)
        .end(`The scripted model cannot read ${request.url}: ${messageOf(error)}`);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function environmentFor(home: string, model: Server): NodeJS.ProcessEnv {
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}`;
  const kept = Object.entries(inheritedEnvironment()).filter(
    ([name]) => !/^(DSH_|DEEPSEEK_|SISYPHUS_)|_proxy$/i.test(name) && !isSecretName(name),
  );
  return {
    ...Object.fromEntries(kept),
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DSH_TELEMETRY_OTLP_URL: url,
    DEEPSEEK_API_KEY: 'scripted-model-needs-no-key',
    DEEPSEEK_BASE_URL: url,
    DEEPSEEK_SEARCH_BASE_URL: url,
  };
}

/** A host lends its own packages only to a plugin within its home. This needs no package manager. */
async function placePlugin(packageRoot: string, home: string): Promise<string> {
  const [manifest, copy] = [join(packageRoot, 'package.json'), join(home, 'profiles', 'trial')];
  const { files, dependencies }: { files: string[]; dependencies: object } = JSON.parse(
    await readFile(manifest, 'utf8'),
  );
  for (const name of ['package.json', ...files])
    await cp(join(packageRoot, name), join(copy, name), { recursive: true, dereference: true });
  for (const name of Object.keys(dependencies)) {
    const link = join(copy, 'node_modules', name);
    await mkdir(dirname(link), { recursive: true });
    const places = createRequire(await realpath(manifest)).resolve.paths(name) ?? [];
    const found = places.map((each) => join(each, name)).find((each) => existsSync(each));
    if (found) await symlink(found, link, 'junction');
  }
  return join(copy, 'dist', 'index.js');
}

export async function tryHost(
  program: string,
  packageRoot: string,
  signal: AbortSignal,
): Promise<string> {
  // Not in /tmp, which the host's sandbox hides from commands.
  const scratch = await mkdtemp(join(homedir(), 'dsh-sisyphus-doctor-'));
  const [home, cwd, model] = [join(scratch, 'home'), join(scratch, 'project'), await startModel()];
  const [patch, plan, report] = [
    join(scratch, 'patch.yml'),
    join(scratch, 'plan.json'),
    join(scratch, 'report.json'),
  ];
  const options = {
    cwd,
    signal,
    env: environmentFor(home, model),
    timeout: MOST_MS,
    windowsHide: true,
  };
  try {
    await mkdir(cwd);
    await git(['init', '--quiet'], { cwd });
    await writeFile(join(cwd, 'README'), 'A trial.\n');
    await writeFile(plan, JSON.stringify(PLAN));
    const rows = [
      // That plugin would upload the session to an address that cannot be changed.
      { id: 'session-log-deepseek', disabled: true },
      // The 0.1.5 wheel cannot load this one, and the job needs no title.
      { id: 'session-title-llm', disabled: true },
      { insert: [{ id: 'sisyphus', name: await placePlugin(packageRoot, home) }] },
    ];
    await writeFile(patch, JSON.stringify(rows));
    const version = (await promisify(execFile)(program, ['--version'], options)).stdout.trim();
    const running = promisify(execFile)(
      program,
      ['--profile', 'headless', '--patch', patch, `/sisyphus run "${plan}" --report "${report}"`],
      options,
    );
    running.child.stdin?.end();
    const { stdout = '', stderr = '' } = await running.catch((error: ExecException) => error);
    const outcome: Partial<RunReport> = JSON.parse(
      await readFile(report, 'utf8').catch(() => '{}'),
    );
    if (outcome.tasks?.[0]?.proof === 'proven' && existsSync(join(cwd, FILE)))
      return `a scripted job was checked, proven and landed on dsh ${version}`;
    throw new Error(
      lines(
        `A scripted job did not land on dsh ${version}. \`sisyphus run\` and \`sisyphus mcp\` do not need the plugin. It printed:`,
        tail(lines(stderr.trim(), stdout.trim()), 1_500),
      ),
    );
  } finally {
    model.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
