/** A real host process, in a scratch home, with the packed plugin and the scripted model. */

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Api, CHANNEL, type Failure, type ParentView } from '../lib/contract/rpc.ts';
import { dshCommand, QUIET_ROWS, scratchEnv, WEB_ROWS, WHEEL } from './hosts.ts';
import { installedHome, scratch } from './install.ts';
import { ScriptedModel } from './model.ts';
import { Session } from './session.ts';
import { until } from './wait.ts';

export interface HostOptions {
  /** The plugin's patch row. */
  config?: object;
  /** Further patch entries. */
  patch?: object[];
  /** Paths of further plugins, such as those that inject faults. */
  plugins?: string[];
  env?: Record<string, string>;
  /** An existing home: one shared with another host, or one with files prepared in it. */
  home?: string;
  model?: ScriptedModel;
  /** In place of `dshCommand()`. */
  command?: [string, ...string[]];
}

interface SessionOptions {
  files?: Record<string, string | Uint8Array>;
  workspace?: string;
  preset?: string;
}

/** The methods of the host's own API that are called, each with as much of its reply as is read. */
interface HostReplies {
  'session.cancel': unknown;
  'session.create': { sessionId: string };
  'session.fork': { sessionId: string };
  'session.list': { items: { sessionId: string; running: boolean }[] };
  'session.prompt': unknown;
  'session.rename': unknown;
  'session.selectModel': unknown;
  'subagent.interrupt': unknown;
  'subagent.prompt': unknown;
  'workspace.create': { workspace: { workspaceId: string } };
}

/** How the host wraps a reply, on every channel. */
interface Envelope<Value> {
  result: { ok: true; value: Value } | { ok: false; error: unknown };
}

export type RpcReply<Endpoint extends keyof Api> = Api[Endpoint][1] | Failure;

export function writeFiles(directory: string, files: Record<string, string | Uint8Array>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}

const children = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

class HostProcess {
  stdout = '';
  stderr = '';
  readonly home: string;
  readonly model: ScriptedModel;
  readonly profile: string;
  options: HostOptions;
  child?: ChildProcess;
  exited: Promise<number | null> = Promise.resolve(null);
  readonly #ownsModel: boolean;

  constructor(profile: string, options: HostOptions, model: ScriptedModel) {
    this.profile = profile;
    this.options = options;
    this.home = options.home ?? installedHome();
    this.model = model;
    this.#ownsModel = model !== options.model;
    model.diagnose = () => `The host printed:\n${this.stderr}`;
  }

  /** A host would take a plugin within this repository for our package, and serve its `dist/client.js`. */
  #own(plugin: string): string {
    const name = join('plugins', basename(plugin));
    const path = join(this.home, name);
    if (!existsSync(path)) writeFiles(this.home, { [name]: readFileSync(plugin) });
    return path;
  }

  /** Writes the profile's patch file. A running web host reloads the rows that changed. */
  configure(changes: HostOptions = {}): void {
    this.options = { ...this.options, ...changes };
    const { config, patch = [], plugins = [] } = this.options;
    const rows = [
      ...QUIET_ROWS,
      ...(this.profile === 'web' ? WEB_ROWS : []),
      ...(config ? [{ id: 'sisyphus', config }] : []),
      ...plugins.map((path, index) => ({
        insert: [{ id: `extra-${index}`, name: this.#own(path) }],
      })),
      ...patch,
    ];
    writeFiles(this.home, {
      [`profiles/${this.profile}/cordis.patch.yml`]: JSON.stringify(rows, null, 1),
    });
  }

  spawn(args: string[], cwd: string): void {
    this.configure();
    const [program, ...prefix] = this.options.command ?? dshCommand();
    const env = { ...scratchEnv(this.home, this.model.url), ...this.options.env };
    const child = spawn(program, [...prefix, '--profile', this.profile, ...args], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.stdout = '';
    this.child = child;
    children.add(child);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        this[stream] += text;
        if (process.env.SISYPHUS_VERBOSE) process.stderr.write(text);
      });
    }
    this.exited = once(child, 'close').then(([code]) => {
      children.delete(child);
      return code;
    });
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    this.child?.kill(signal);
    await this.exited;
  }

  async close(): Promise<void> {
    await this.kill();
    if (this.#ownsModel) this.model.close();
  }
}

export class WebHost extends HostProcess {
  url = '';
  /** The address that the host prints, with its login token if it has one. */
  loginUrl = '';
  cookie = '';

  async boot(port = 0): Promise<this> {
    this.spawn(['--no-open', '--port', String(port)], this.home);
    const printed = (): string | undefined => {
      if (this.child?.exitCode !== null) throw new Error(`The host exited:\n${this.stderr}`);
      return this.stdout.match(/http:\/\/\S+(?=\s)/)?.[0];
    };
    this.loginUrl = await until(() => `the host's address\n${this.stderr}`, printed);
    this.url = new URL(this.loginUrl).origin;
    const login = await fetch(this.loginUrl, { redirect: 'manual' });
    this.cookie = login.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
    await until("the host's API", () => this.api('session.list', {}).catch(() => undefined));
    return this;
  }

  async restart(signal: NodeJS.Signals = 'SIGKILL'): Promise<this> {
    await this.kill(signal);
    return this.boot();
  }

  post(
    channel: string,
    method: string,
    payload: unknown,
    headers: Record<string, string> = {},
  ): Promise<Response> {
    return fetch(`${this.url}${channel}/${method}`, {
      method: 'POST',
      headers: {
        // On a busy machine the host may close an idle connection just as it is used again.
        connection: 'close',
        'content-type': 'application/json',
        cookie: this.cookie,
        ...headers,
      },
      body: JSON.stringify({ type: 'client-request', rpcId: crypto.randomUUID(), method, payload }),
    });
  }

  /** The caller names the reply's type. Nothing checks it at run time. */
  async call<Value = unknown>(channel: string, method: string, payload: unknown): Promise<Value> {
    const response = await this.post(channel, method, payload);
    if (!response.ok)
      throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`);
    const { result }: Envelope<Value> = await response.json();
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`);
    return result.value;
  }

  /** Calls the host's own API. Methods go by their dsh 0.1.0 names, translated for newer versions. */
  api<Method extends keyof HostReplies>(
    method: Method,
    payload: Record<string, unknown>,
  ): Promise<HostReplies[Method]> {
    if (!WHEEL) return this.call('/api', method, payload);
    const remote = (name: string, args: object): Promise<HostReplies[Method]> =>
      this.call('/api', name, { args });
    const requestId = crypto.randomUUID();
    if (method === 'subagent.interrupt') return remote('subagents/interruptByParent', payload);
    if (method === 'subagent.prompt')
      return remote('subagents/prompt', { request: { ...payload, requestId, delivery: 'queue' } });
    if (method === 'session.list') return remote('session/list', { _request: payload });
    return remote(method.replace('.', '/'), {
      request: method === 'session.prompt' ? { ...payload, requestId } : payload,
    });
  }

  /** The plugin's RPC. */
  rpc<Endpoint extends keyof Api>(
    endpoint: Endpoint,
    payload: Api[Endpoint][0] = {},
  ): Promise<RpcReply<Endpoint>> {
    return this.call(CHANNEL, endpoint, payload);
  }

  /** The view of every current parent, or of the one named. */
  async boards(parentId?: string): Promise<Readonly<Record<string, ParentView>>> {
    const snapshot = await this.rpc('snapshot', { parentId });
    if ('error' in snapshot) throw new Error(snapshot.error.message);
    if (!snapshot.parents) throw new Error('The snapshot holds no parents.');
    return snapshot.parents;
  }

  /** Cancels all open work and restores the settings, so that the next test starts clean. */
  async reset(): Promise<void> {
    for (const parentId of Object.keys(await this.boards())) {
      await this.rpc('act', { parentId, action: 'cancel', id: 'all' });
    }
    await this.set({});
  }

  /** Replaces the user's settings. */
  async set(settings: object): Promise<void> {
    const saved = await this.rpc('saveSettings', { settings });
    if (!saved.ok) throw new Error(saved.error.message);
  }

  /** A new session in a workspace of its own, unless one is given. */
  async open({
    files = {},
    workspace = scratch('work'),
    preset = 'sisyphus',
  }: SessionOptions = {}): Promise<Session> {
    writeFiles(workspace, files);
    // A host prints its address while plugins still load, so our preset may be a moment late.
    const create = (): Promise<{ sessionId: string } | undefined> =>
      this.api('session.create', { cwd: workspace, agentPreset: preset }).catch((error: Error) => {
        if (preset === 'sisyphus' && /preset.not-found/.test(error.message)) return undefined;
        throw error;
      });
    const { sessionId } = await until(() => `the preset\n${this.stderr}`, create);
    return new Session(this, sessionId, workspace);
  }
}

export async function startWeb(options: HostOptions = {}): Promise<WebHost> {
  const host = new WebHost('web', options, options.model ?? (await ScriptedModel.start()));
  try {
    return await host.boot();
  } catch (error) {
    await host.close();
    throw error;
  }
}

/** Starts `dsh --profile headless <goal>`. Script its `model`, then await `exited`. */
export async function startHeadless(
  goal: string,
  options: HostOptions & { workspace?: string } = {},
): Promise<HostProcess & { workspace: string }> {
  const host = new HostProcess('headless', options, options.model ?? (await ScriptedModel.start()));
  const workspace = options.workspace ?? scratch('work');
  host.spawn([goal], workspace);
  return Object.assign(host, { workspace });
}
