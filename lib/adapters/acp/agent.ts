/** One process of an outside agent, and the connection to it. */

import { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type {
  ClientContext,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionNotification,
} from '@agentclientprotocol/sdk';
import type { RunnerDefinition } from '../../config/runners.ts';
import { programOfRunner } from '../../config/runners.ts';
import { untilAborted } from '../../core/abort.ts';
import { messageOf, quote } from '../../core/refusal.ts';
import { withoutColours } from '../../core/text/colours.ts';
import { lines, tail } from '../../core/text/excerpt.ts';
import type { Surroundings } from '../sandbox/check-run.ts';
import type { Confiner } from '../sandbox/confiner.ts';
import { endGroup } from '../sandbox/confiner.ts';
import type { Planted } from '../sandbox/planted.ts';
import { scratchFolders } from '../sandbox/scratch-folders.ts';
import { MARK } from '../sandbox/strays.ts';

/** A banner or a stray log line is passed over. */
const MOST_STRAY_LINES = 200;
const SHOWN_CHARACTERS = 600;
/** How long it may take to save its session, once its input has ended. */
const EXIT_MS = 2_000;

interface Listener {
  update(notification: SessionNotification): void;
  permit(request: RequestPermissionRequest): RequestPermissionResponse;
}

export interface Launch {
  readonly runner: RunnerDefinition;
  readonly directory: string;
  readonly mayWrite: boolean;
  readonly needs?: readonly string[];
  readonly hidden?: readonly string[];
}

export interface AgentMeans extends Surroundings {
  readonly confiner: Confiner;
  readonly planted: Planted;
}

export class Agent {
  readonly runner: RunnerDefinition;
  readonly peer: ClientContext;
  readonly #child: ReturnType<Confiner['start']>;
  readonly #lost = new AbortController();
  readonly #exited: Promise<unknown>;
  readonly #sweep: () => Promise<void>;
  #errors = '';
  #stray = { count: 0, first: '', isAtStart: true };

  private constructor(
    sdk: typeof import('@agentclientprotocol/sdk'),
    means: AgentMeans,
    launch: Launch,
    listener: Listener,
  ) {
    const { runner, directory, mayWrite } = launch;
    const program = programOfRunner(runner);
    if (!program)
      throw new Error(
        `The runner ${runner.name} is not installed: there is no program ${quote(runner.command[0])}. ${runner.install ? `Run \`${runner.install}\`` : `Correct runners.${runner.name}.command`}, then retry.`,
      );
    const { mark, end: endStrays } = means.strays.watch();
    const caches = means.confiner.isOff
      ? {}
      : scratchFolders(
          { mode: 'workspace-write' },
          mayWrite ? means.app.checkouts.holding(directory)?.root : undefined,
        );
    const child = means.confiner.start({
      ...launch,
      argv: [program, ...runner.command.slice(1)],
      env: { ...caches, [MARK]: mark },
    });
    this.runner = runner;
    this.#child = child;
    this.#sweep = endStrays;
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#errors = (this.#errors + text).slice(-SHOWN_CHARACTERS * 4);
    });
    this.#exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    child.on('error', (error) => this.#lose(`could not be started (${error.message})`));
    void this.#exited.then(async () => {
      endGroup(child);
      // The last of its standard error may not have been read yet.
      await delay(100);
      this.#lose(`ended with ${child.signalCode ?? `exit code ${child.exitCode}`}`);
    });
    const input = Readable.toWeb(child.stdout);
    child.stdout.on('data', (chunk: Buffer) => this.#watch(chunk));
    const connection = sdk
      .client({ name: 'dsh-sisyphus' })
      .onNotification('session/update', ({ params }) => listener.update(params))
      .onRequest('session/request_permission', ({ params }) => listener.permit(params))
      .connect(sdk.ndJsonStream(Writable.toWeb(child.stdin), input as ReadableStream<Uint8Array>));
    this.peer = connection.agent;
    // Wait a little: if the process has ended, its exit code makes the better message.
    void connection.closed
      .then(() => delay(500))
      .then(() => this.#lose(`broke off (${messageOf(connection.signal.reason)})`));
    this.#isClosed = () => connection.signal.aborted;
  }

  readonly #isClosed: () => boolean;

  static async start(means: AgentMeans, launch: Launch, listener: Listener): Promise<Agent> {
    await means.confiner.require();
    const hidden = await means.confiner.ofOthers(launch.runner, launch.directory);
    return new Agent(
      await import('@agentclientprotocol/sdk'),
      means,
      { ...launch, hidden },
      listener,
    );
  }

  /** Counts the output lines that are not ACP messages, which the SDK skips silently. */
  #watch(chunk: Buffer): void {
    const pieces = chunk.toString().split('\n');
    const stray = pieces
      .slice(this.#stray.isAtStart ? 0 : 1)
      .filter((line) => line.trim() && !line.startsWith('{'));
    const { count, first } = this.#stray;
    this.#stray = {
      count: count + stray.length,
      first: first || (stray[0] ?? ''),
      isAtStart: pieces.at(-1) === '',
    };
    if (this.#stray.count > MOST_STRAY_LINES) this.#lose('does not speak ACP');
  }

  /** What went wrong, with what it has printed. */
  account(what: string): string {
    const [{ first }, errors] = [this.#stray, withoutColours(this.#errors).trim()];
    return lines(
      `The runner ${this.runner.name} ${what}.`,
      first && `It printed ${quote(first)}, which is no ACP message.`,
      errors && `Its last errors: ${tail(errors, SHOWN_CHARACTERS)}`,
    );
  }

  #lose(what: string): void {
    this.#lost.abort(new AgentLost(this.account(what)));
  }

  /** Rejects with `AgentLost` if the agent dies or talks garbage first. */
  answerTo<Answer>(request: Promise<Answer>): Promise<Answer> {
    const unlessClosed = request.catch((error: unknown) =>
      this.#isClosed() ? new Promise<never>(() => {}) : Promise.reject(error),
    );
    return untilAborted(unlessClosed, this.#lost.signal);
  }

  /** Once this has settled, nothing that the agent started can write any more. */
  async end(): Promise<void> {
    this.#child.stdin.end();
    if (!this.#lost.signal.aborted)
      await Promise.race([this.#exited, delay(EXIT_MS, undefined, { ref: false })]);
    endGroup(this.#child);
    await this.#exited;
    await this.#sweep();
  }
}

export class AgentLost extends Error {}
