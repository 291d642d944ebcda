/** A real Gitea, on loopback and in a scratch folder. */

import type { ChildProcess } from 'node:child_process';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { writeFiles } from '../dsh.ts';
import { scratch } from '../install.ts';
import { until } from '../wait.ts';
import { freePort } from './hooks.ts';

const PROGRAM = process.env.SISYPHUS_GITEA ?? 'gitea';

/** Why its tests cannot run, if they cannot. A program that is named must be there. */
export function whyNoGitea(): string | false {
  if (process.env.SISYPHUS_GITEA || spawnSync(PROGRAM, ['--version']).status === 0) return false;
  return 'gitea is not on the PATH: see docs/reference/contributing.md';
}

const configOf = (folder: string, port: number): string => `
WORK_PATH = ${folder}
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[api]
; So that short lists take several pages.
MAX_RESPONSE_ITEMS = 2
[log]
LEVEL = Error
`;

export class Gitea {
  readonly url: string;
  readonly tokens: Record<string, string> = {};
  readonly #server: ChildProcess;

  private constructor(port: number, users: readonly string[]) {
    const folder = scratch('gitea');
    writeFiles(folder, { 'app.ini': configOf(folder, port) });
    const config = ['--config', join(folder, 'app.ini')];
    const options = {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: folder, USER: userInfo().username },
    };
    const run = (...args: string[]): string =>
      execFileSync(PROGRAM, [...config, ...args], { ...options, encoding: 'utf8' });
    run('migrate');
    for (const name of users) {
      const printed = run(
        ...['admin', 'user', 'create', '--username', name, '--email', `${name}@example.invalid`],
        ...['--random-password', '--must-change-password=false', '--access-token'],
      );
      this.tokens[name] = /\b[0-9a-f]{40}\b/.exec(printed)?.[0] ?? '';
    }
    this.url = `http://127.0.0.1:${port}`;
    this.#server = spawn(PROGRAM, [...config, 'web'], { ...options, stdio: 'ignore' });
    process.on('exit', () => this.#server.kill('SIGKILL'));
  }

  static async start(...users: string[]): Promise<Gitea> {
    const gitea = new Gitea(await freePort(), users);
    await until('Gitea', () =>
      fetch(`${gitea.url}/api/v1/version`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    return gitea;
  }

  /** `route` is such as `GET /user`. Gives JSON parsed, and anything else as text. */
  async as(user: string, route: string, body?: object): Promise<unknown> {
    const [method, path] = route.split(' ');
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { authorization: `token ${this.tokens[user]}`, 'content-type': 'application/json' },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${route}: HTTP ${response.status} ${text}`);
    return text && response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text;
  }

  async close(): Promise<void> {
    if (this.#server.kill('SIGKILL')) await once(this.#server, 'close');
  }
}
