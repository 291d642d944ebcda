/** The host's side of the engine's ports, played by a test. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../../lib/app/app.ts';
import { openCall } from '../../lib/app/call.ts';
import { cancel } from '../../lib/app/cancel.ts';
import { dispatch } from '../../lib/app/dispatch.ts';
import { askHelp, forwardRequest } from '../../lib/app/help.ts';
import type { ContinueRequest } from '../../lib/app/parent-continues.ts';
import { parentContinues } from '../../lib/app/parent-continues.ts';
import { submitFindings } from '../../lib/app/review.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import type { TaskRequest } from '../../lib/contract/records.ts';
import { asChildId, asParentId, keyOf, type ParentId } from '../../lib/contract/vocabulary.ts';
import type { Command } from '../../lib/core/draft.ts';
import { isParentDue } from '../../lib/core/inbox.ts';
import type { Task } from '../../lib/core/model/task.ts';
import { attemptOf } from '../../lib/core/model/task.ts';
import type { Ending } from '../../lib/core/stages/work.ts';
import type { Shell } from '../../lib/core/text/item.ts';
import { detailOf } from '../../lib/core/views.ts';
import { inboxOf } from '../../lib/engine/inbox.ts';
import type {
  ChildRun,
  CommandResult,
  Orchestrator,
  Ports,
  RunObserver,
} from '../../lib/engine/ports.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { until } from '../../testkit/wait.ts';
import { settle } from './manual-clock.ts';

export const finding = (kind: string, issue = 'Wrong.', more: object = {}) => ({
  ...{ kind, location: 'a.js:1', issue, confidence: 'high' },
  ...more,
});

/** One run of a child. It does nothing until the test has it act. */
export class ScriptedRun implements ChildRun {
  readonly task: Task;
  readonly observer: RunObserver;
  /** The notices that its requests have carried. */
  told = '';
  /** The ending with which the plugin stopped it. */
  stoppedWith?: Ending;
  /** It ignores a stop until `end` is called, as a child does that is in a long tool call. */
  lingers = false;
  readonly #parent: ScriptedParent;
  readonly #outcome = Promise.withResolvers<Ending>();

  constructor(parent: ScriptedParent, task: Task, observer: RunObserver) {
    this.#parent = parent;
    this.task = task;
    this.observer = observer;
  }

  get ended(): Promise<Ending> {
    return this.#outcome.promise;
  }

  stop(ending: Ending): void {
    this.stoppedWith ??= ending;
    if (!this.lingers) this.#outcome.resolve(ending);
  }

  /** One request to its model, which carries the notices that wait for it. */
  async request(): Promise<void> {
    const ending = this.observer.beforeRequest();
    if (ending) return this.end(ending);
    const messageId = crypto.randomUUID();
    this.told += this.observer.inbox.offer(messageId) ?? '';
    const childId = attemptOf(this.task).childId ?? asChildId(`child-of-${this.task.id}`);
    await this.observer.briefed(childId, messageId);
  }

  async write(files: Record<string, string>): Promise<this> {
    await this.observer.beforeTool(true);
    writeFiles(this.observer.site.directory, files);
    return this;
  }

  end(ending: Ending): Promise<void> {
    this.#outcome.resolve(ending);
    return settle();
  }

  report(text = 'Done.'): Promise<void> {
    return this.end({ kind: 'completed', text });
  }

  ask(content = 'Where?'): Promise<void> {
    this.#parent.execute((draft) => askHelp(draft, this.task.id, 'explore', content));
    return this.report('');
  }

  submit(...findings: ReturnType<typeof finding>[]): Promise<void> {
    this.#parent.execute((draft) => submitFindings(draft, this.task.id, findings));
    return this.report('');
  }
}

export interface ScriptedCommand {
  readonly command: string;
  readonly directory: string;
  readonly seconds: number;
  readonly signal: AbortSignal;
  exit(exitCode: number, output?: Partial<CommandResult>): Promise<void>;
  /** The command never ran. */
  fail(error: Error): Promise<void>;
}

const untilAborted = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

export class ScriptedParent implements Orchestrator {
  readonly id: ParentId;
  readonly workspace: string;
  readonly givenWorkspace: string;
  shell: Shell = 'posix';
  /** Each start that was asked for, whether or not it succeeded. */
  readonly starts: { id: string; at: number }[] = [];
  /** What the next starts meet, in turn. */
  readonly startFaults: (Error | 'hang')[] = [];
  readonly runs: ScriptedRun[] = [];
  readonly commands: ScriptedCommand[] = [];
  /** The commands that ran for a proof or a final check. */
  readonly inSpares: string[] = [];
  /** Their exit code. Without one, such a command joins `commands` and waits for the test. */
  exitInSpare: (command: string, directory: string) => number | undefined = () => 0;
  readonly #app: App;
  readonly #handedOut = new Set<ScriptedRun | ScriptedCommand>();

  constructor(app: App, id: string, workspace: string) {
    this.#app = app;
    this.id = asParentId(id);
    this.workspace = workspace;
    this.givenWorkspace = workspace;
  }

  get ports(): Ports {
    const parent = this;
    return {
      parent,
      runner: { start: (...run) => this.runChild(...run) },
      sandbox: {
        get shell() {
          return parent.shell;
        },
        run: ({ command, seconds, signal, directory, isSealed, env }) =>
          this.runCommand(command, seconds, signal, directory, isSealed, env),
        vet: (command, purpose, signal) => this.vetCommand(command, signal, purpose),
      },
    };
  }

  requests() {
    return [];
  }

  model() {
    return { provider: 'scripted', model: 'usual' };
  }

  async runChild(task: Task, observer: RunObserver, signal: AbortSignal): Promise<ChildRun> {
    this.starts.push({ id: task.id, at: this.#app.clock.now() });
    const fault = this.startFaults.shift();
    if (fault === 'hang') return untilAborted(signal);
    if (fault) throw fault;
    const run = new ScriptedRun(this, task, observer);
    await run.request();
    this.runs.push(run);
    return run;
  }

  /** Whether a command in that folder is for a proof or a final check, and no task's own. */
  isExtraRun(directory: string): boolean {
    const home = this.#app.checkouts.holding(directory)?.home;
    const holder = home && JSON.parse(readFileSync(join(home, 'holder.json'), 'utf8'));
    return !!holder && !holder.parentId && holder.taskId !== 'check';
  }

  runCommand(
    command: string,
    seconds: number,
    signal: AbortSignal,
    directory = this.workspace,
  ): Promise<CommandResult> {
    const { promise, resolve, reject } = Promise.withResolvers<CommandResult>();
    const scripted: ScriptedCommand = {
      ...{ command, seconds, signal, directory },
      exit(exitCode, output) {
        resolve({ exitCode, ending: `exit code ${exitCode}`, stdout: '', stderr: '', ...output });
        return settle();
      },
      fail(error) {
        reject(error);
        return settle();
      },
    };
    const isSpare = this.isExtraRun(directory);
    if (isSpare) this.inSpares.push(command);
    const exitCode = isSpare ? this.exitInSpare(command, directory) : undefined;
    if (exitCode === undefined) this.commands.push(scripted);
    else void scripted.exit(exitCode);
    return Promise.race([promise, untilAborted(signal)]);
  }

  async vetCommand(): Promise<void> {}

  changed(): void {}

  images = () => undefined;
  attention = () => ({ isWorking: false });

  call(plan = 'plan') {
    const origin = { plan, workspace: this.workspace };
    return openCall(this.#app, { ...this.ports, origin, signal: new AbortController().signal });
  }

  execute<Result>(command: Command<Result>): Result {
    return this.#app.boards.execute(this.id, command);
  }

  async dispatch(id: string, more: Partial<TaskRequest> = {}, plan?: string): Promise<void> {
    await dispatch(await this.call(plan), { id, agent: 'explore', prompt: `Do ${id}`, ...more });
    await settle();
  }

  async continue(id: string, prompt = 'Again'): Promise<void> {
    await parentContinues(await this.call(), { id, prompt });
    await settle();
  }

  /** `continue` with any of its arguments. Returns what it did. */
  async amend(id: string, more: Omit<ContinueRequest, 'id'>): Promise<string> {
    const { how } = await parentContinues(await this.call(), { id, ...more });
    await settle();
    return how;
  }

  /** Whether the waiting notices would wake the orchestrator. */
  get isDue(): boolean {
    const { boards, settings, clock } = this.#app;
    return isParentDue(boards.held(this.id), settings.config, clock.now());
  }

  async forward(from: string, target: string, prompt = 'Help'): Promise<void> {
    await forwardRequest(await this.call(), { from, target, prompt });
    await settle();
  }

  async cancel(id: string): Promise<string | undefined> {
    const account = this.execute((draft) => cancel(draft, id, 'parent'));
    await settle();
    return account && inEnglish(account);
  }

  async #next<Item extends ScriptedRun | ScriptedCommand>(what: string, all: () => Item[]) {
    const item = await until(what, () => all().find((each) => !this.#handedOut.has(each)));
    this.#handedOut.add(item);
    return item;
  }

  /** The task's next run that the test has not had yet. */
  run(id: string): Promise<ScriptedRun> {
    return this.#next(`a run of ${id}`, () => this.runs.filter(({ task }) => task.id === id));
  }

  /** The next check that the test has not had yet, of any command or of this one. */
  check(command?: string): Promise<ScriptedCommand> {
    return this.#next(`a check ${command ?? ''}`, () =>
      this.commands.filter((each) => (command ?? each.command) === each.command),
    );
  }

  /** The tasks whose children have started, in order, once for each run. */
  get started(): string[] {
    return this.runs.map(({ task }) => task.id);
  }

  /** The task as the ledger holds it, and as the RPC shows it. */
  task(id: string) {
    return detailOf(this.#app.ledger.recall(this.id, keyOf(id)));
  }

  /** Such as `failed stalled`. */
  state(id: string): string {
    const { status, cause } = this.task(id);
    return cause ? `${status} ${cause}` : status;
  }

  /** Each attempt's stages, such as `work completed`. */
  stages(id: string): string[][] {
    return this.task(id).attempts.map(({ stages }) =>
      stages.map(({ kind, outcome = 'open' }) => `${kind} ${outcome}`),
    );
  }

  async reaches(id: string, status: string) {
    await until(
      () => `${id} to be ${status}; it is ${this.state(id)}`,
      () => this.task(id).status === status,
    );
    return this.task(id);
  }

  /** Delivers the notices that wait for the orchestrator. */
  async read(): Promise<string> {
    const inbox = inboxOf(this.#app.boards, this.id, undefined);
    const messageId = crypto.randomUUID();
    const text = inbox.offer(messageId);
    await inbox.confirm(messageId);
    return text ?? '';
  }
}
