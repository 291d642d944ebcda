/** A run with nobody at the keyboard: a goal for the orchestrator, or a `/sisyphus` command in its place. */

import type { App } from '../../app/app.ts';
import { openUsersCall } from '../../app/call.ts';
import { isIdle } from '../../app/sessions.ts';
import { foundLines } from '../../contract/found-tests.ts';
import { inEnglish } from '../../contract/messages.ts';
import { EXIT_CODES, type RunReport } from '../../contract/report.ts';
import { keyOf, type ParentId } from '../../contract/vocabulary.ts';
import { stopEverything } from '../../core/commands/recovery.ts';
import { messageOf, Refusal } from '../../core/refusal.ts';
import { lines } from '../../core/text/excerpt.ts';
import type { Orchestrator } from '../../engine/ports.ts';
import { EVENT_USAGE, type EventCommand } from '../../forge/intake/event-file.ts';
import { patchesOf, withPatches } from '../../plans/patches.ts';
import { reportOfRefusal, reportOn, writeRunReport } from '../../plans/report.ts';
import { parseRun, RUN_USAGE } from '../../plans/run-arguments.ts';
import { printable, showProgress, summaryOfRun } from '../../plans/summary.ts';
import {
  type Finished,
  finishRun,
  type RunRequest,
  reportPathOf,
  startUsersRun,
  untilBoard,
} from '../../plans/users-run.ts';

export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  /** Sets the exit code. With `overrides`, it also replaces the host's own code for a failure. */
  exitWith(code: number, overrides: boolean): void;
  /** `SISYPHUS_REPORT`. */
  readonly reportFile?: string;
}

/** Handles `/sisyphus event`. */
type EventRun = (parent: Orchestrator, command: EventCommand) => Promise<Finished>;

type Outputs = Pick<RunRequest, 'report' | 'branch'>;

const COMMAND = /^\s*\/sisyphus(?:\s+(\S*)\s*(.*))?$/is;

const NO_EVENTS: EventRun = () => Promise.reject(new Error('Events of a forge need dsh.'));

export class HeadlessRun {
  readonly #app: App;
  readonly #terminal: Terminal;
  readonly #runEvent: EventRun;
  readonly #interruption = new AbortController();
  #parent?: Orchestrator;
  /** The session that has the tasks. A forge event opens one of its own, apart from the run's. */
  #session?: ParentId;
  #reportFile?: string;
  #isCommand = false;
  #isOver = false;
  /** Landings in a row share a session, and one that is refused must not report on the others. */
  #earlierTasks = 0;
  #plan?: string;
  #patches: ReadonlyMap<string, string> = new Map();

  constructor(app: App, terminal: Terminal, runEvent: EventRun = NO_EVENTS) {
    this.#runEvent = runEvent;
    this.#app = app;
    this.#terminal = terminal;
    this.#reportFile = terminal.reportFile;
  }

  /** Whether the orchestrator's model must not be called in this run. */
  get isCommand(): boolean {
    return this.#isCommand;
  }

  get #taskCount(): number {
    return (this.#parent && this.#app.boards.peek(this.#parent.id)?.head.taskCount) ?? 0;
  }

  /** Call with the run's first message. For a command, it settles when the run is over. */
  async begin(parent: Orchestrator, goal: string, signal: AbortSignal): Promise<void> {
    if (this.#parent) return;
    this.#parent = parent;
    this.#session = parent.id;
    const [whole, verb = '', rest = ''] = COMMAND.exec(goal) ?? [];
    if (whole === undefined) return;
    await this.#command(parent, async () => {
      if (keyOf(verb) === 'event')
        return this.#runEvent(parent, {
          workspace: parent.workspace,
          text: rest,
          print: this.#terminal.err,
          signal: this.#interruption.signal,
          onSession: (id) => {
            this.#session = id;
          },
        });
      if (keyOf(verb) !== 'run')
        throw new Refusal(
          'bad_argument',
          `A headless run has no session to act on. Use /sisyphus ${RUN_USAGE}, or /sisyphus ${EVENT_USAGE}.`,
        );
      const request = parseRun(rest);
      return this.#follow(
        parent,
        request,
        async () =>
          (await startUsersRun(await openUsersCall(this.#app, parent.id, signal), request)).plan,
      );
    });
  }

  /**
   * Runs `sisyphus run` or `land`. `start` sets the work going and returns its plan's id, or
   * undefined to report on the whole session.
   */
  run(
    parent: Orchestrator,
    outputs: Outputs,
    start: () => Promise<string | undefined>,
  ): Promise<void> {
    return this.#command(parent, () => this.#follow(parent, outputs, start));
  }

  async #command(parent: Orchestrator, work: () => Promise<Finished | undefined>): Promise<void> {
    this.#parent = parent;
    this.#session = parent.id;
    this.#isCommand = true;
    try {
      const finished = await work();
      await this.gatherPatches();
      if (finished) this.#end(finished.report, finished.note);
    } catch (error) {
      if (this.#isOver) return;
      const hasBegun = this.#taskCount > this.#earlierTasks;
      this.#end(hasBegun ? this.#failing(messageOf(error)) : reportOfRefusal(error));
    }
  }

  async #follow(
    parent: Orchestrator,
    { report, branch }: Outputs,
    start: () => Promise<string | undefined>,
  ): Promise<Finished | undefined> {
    this.#reportFile = report ?? this.#reportFile;
    const stopShowing = showProgress(this.#app, parent.id, (line) =>
      this.#terminal.err(printable(line)),
    );
    try {
      this.#earlierTasks = this.#taskCount;
      const plan = await start();
      this.#earlierTasks = 0;
      this.#plan = plan;
      await untilBoard(this.#app, parent.id, (board) => isIdle(this.#app, board));
      return this.#isOver ? undefined : await finishRun(this.#app, parent.id, plan, { branch });
    } finally {
      stopShowing();
    }
  }

  /** Call when the run may be about to end. The report is written at once then, and git takes time. */
  async gatherPatches(): Promise<void> {
    const id = this.#session;
    if (id && this.#reportFile && !this.#isOver)
      this.#patches = await patchesOf(this.#app, id, reportOn(this.#app, id));
  }

  #failing(problem: string): RunReport {
    const report = this.#session
      ? reportOn(this.#app, this.#session, this.#plan)
      : reportOfRefusal(problem);
    return { ...report, outcome: 'failed', problems: [...new Set([problem, ...report.problems])] };
  }

  #end(report: RunReport, note?: string, overrides = this.#isCommand): void {
    if (this.#isOver) return;
    this.#isOver = true;
    const terminal = this.#terminal;
    let code: number = EXIT_CODES[report.outcome];
    try {
      const path = reportPathOf(this.#parent?.workspace ?? '', { report: this.#reportFile });
      if (path) writeRunReport(path, withPatches(report, this.#patches));
    } catch (error) {
      terminal.err(`The report was not written: ${messageOf(error)}`);
      code ||= EXIT_CODES.failed;
    }
    const found = this.#session && this.#app.boards.peek(this.#session)?.head.foundTests;
    if (found) terminal.err(printable(inEnglish(foundLines(found))));
    else if (this.#isCommand && report.tasks.some(({ proof }) => proof === 'unverified'))
      terminal.err('Unverified work has passed no test command. Name yours in `checks`.');
    const summary = printable(lines(summaryOfRun(report), note));
    // Standard output is the orchestrator's answer, if there is an orchestrator.
    if (this.#isCommand && report.outcome !== 'invalid') terminal.out(summary);
    else if (code !== 0 || report.tasks.some(({ proof }) => proof === 'tests_changed'))
      terminal.err(summary);
    terminal.exitWith(code, overrides);
  }

  /** The orchestrator has nothing more to say. `trouble` is why, if it has not finished. */
  goalEnded(trouble?: string): void {
    if (!this.#parent || this.#isOver) return;
    const { problem } = this.#app.settings;
    const report = trouble ? this.#failing(trouble) : reportOn(this.#app, this.#parent.id);
    this.#end(problem && report.tasks.length === 0 ? reportOfRefusal(inEnglish(problem)) : report);
  }

  /** Does all its work at once, since the host begins to shut down as soon as it returns. */
  interrupted(signal: string): void {
    if (this.#isOver) return;
    const reason = `The run was stopped by ${signal}.`;
    const { boards } = this.#app;
    const id = this.#session;
    this.#interruption.abort();
    try {
      if (id && boards.held(id)) boards.execute(id, (draft) => stopEverything(draft, reason));
    } catch (error) {
      // The report is still owed, and the host stops the children as it shuts down.
      this.#terminal.err(`The stop was not recorded: ${messageOf(error)}`);
    }
    this.#end(this.#failing(reason), undefined, true);
  }
}
