/** A run with nobody at the keyboard: a goal for the orchestrator, or a `/sisyphus` command in its place. */

import type { App } from '../app/app.ts';
import { openUsersCall } from '../app/call.ts';
import { reportOfRefusal, reportOn, writeRunReport } from '../app/plans/report.ts';
import type { Finished, RunRequest } from '../app/plans/users-run.ts';
import { finishRun, reportPathOf, startUsersRun, untilBoard } from '../app/plans/users-run.ts';
import type { RunReport } from '../contract/report.ts';
import { EXIT_CODES } from '../contract/report.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { stopEverything } from '../core/commands/recovery.ts';
import { messageOf, Refusal } from '../core/refusal.ts';
import { isBusy } from '../core/schedule.ts';
import { lines } from '../core/text/excerpt.ts';
import type { LiveParent } from '../engine/ports.ts';
import type { EventCommand } from './forge/event-file.ts';
import { EVENT_USAGE } from './forge/event-file.ts';
import { parseRun, RUN_USAGE } from './run-arguments.ts';
import { printable, showProgress, summaryOfRun } from './summary.ts';

export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  /** With `overrides`, even the host's own code for a failure gives way. */
  exitWith(code: number, overrides: boolean): void;
  /** `SISYPHUS_REPORT`. */
  readonly reportFile?: string;
}

/** Handles `/sisyphus event`. */
export type EventRun = (parent: LiveParent, command: EventCommand) => Promise<Finished>;

const COMMAND = /^\s*\/sisyphus(?:\s+(\S*)\s*(.*))?$/is;

export const isCommand = (goal: string): boolean => COMMAND.test(goal);

export class HeadlessRun {
  readonly #app: App;
  readonly #terminal: Terminal;
  readonly #runEvent: EventRun;
  readonly #interruption = new AbortController();
  #parent?: LiveParent;
  /** The one that has the tasks. An event's is not the run's own. */
  #session?: ParentId;
  #reportFile?: string;
  #isCommand = false;
  #isOver = false;

  constructor(app: App, terminal: Terminal, runEvent: EventRun) {
    this.#runEvent = runEvent;
    this.#app = app;
    this.#terminal = terminal;
    this.#reportFile = terminal.reportFile;
  }

  /** Whether the orchestrator's model must not be called in this run. */
  get isCommand(): boolean {
    return this.#isCommand;
  }

  /** Call with the run's first message. For a command, it settles when the run is over. */
  async begin(parent: LiveParent, goal: string, signal: AbortSignal): Promise<void> {
    if (this.#parent) return;
    this.#parent = parent;
    this.#session = parent.id;
    const [whole, verb = '', rest = ''] = COMMAND.exec(goal) ?? [];
    if (whole === undefined) return;
    this.#isCommand = true;
    try {
      if (keyOf(verb) === 'event') {
        const { report, note } = await this.#runEvent(parent, {
          workspace: parent.workspace,
          text: rest,
          print: this.#terminal.err,
          signal: this.#interruption.signal,
          onSession: (id) => {
            this.#session = id;
          },
        });
        return this.#end(report, note);
      }
      if (keyOf(verb) !== 'run')
        throw new Refusal(
          'bad_argument',
          `A headless run has no session to act on. Use /sisyphus ${RUN_USAGE}, or /sisyphus ${EVENT_USAGE}.`,
        );
      await this.#run(parent, parseRun(rest), signal);
    } catch (error) {
      if (this.#isOver) return;
      const hasBegun = this.#app.boards.peek(parent.id)?.head.taskCount;
      this.#end(hasBegun ? this.#failing(messageOf(error)) : reportOfRefusal(error));
    }
  }

  async #run(parent: LiveParent, request: RunRequest, signal: AbortSignal): Promise<void> {
    const { settings, clock } = this.#app;
    this.#reportFile = request.report ?? this.#reportFile;
    const stopShowing = showProgress(this.#app, parent.id, (line) =>
      this.#terminal.err(printable(line)),
    );
    try {
      const started = await startUsersRun(
        await openUsersCall(this.#app, parent.id, signal),
        request,
      );
      await untilBoard(
        this.#app,
        parent.id,
        (board) => !isBusy(board, settings.config, clock.now()),
      );
      if (this.#isOver) return;
      const { report, note } = await finishRun(
        this.#app,
        parent.id,
        started,
        { ...request, report: undefined },
        parent.workspace,
      );
      this.#end(report, note);
    } finally {
      stopShowing();
    }
  }

  #failing(problem: string): RunReport {
    const report = this.#session ? reportOn(this.#app, this.#session) : reportOfRefusal(problem);
    return { ...report, outcome: 'failed', problems: [...new Set([problem, ...report.problems])] };
  }

  #end(report: RunReport, note?: string, overrides = this.#isCommand): void {
    if (this.#isOver) return;
    this.#isOver = true;
    const terminal = this.#terminal;
    let code: number = EXIT_CODES[report.outcome];
    try {
      const path = reportPathOf(this.#parent?.workspace ?? '', { report: this.#reportFile });
      if (path) writeRunReport(path, report);
    } catch (error) {
      terminal.err(`The report was not written: ${messageOf(error)}`);
      code ||= EXIT_CODES.failed;
    }
    const summary = printable(lines(summaryOfRun(report), note));
    // Standard output is the orchestrator's answer, if there is an orchestrator.
    if (this.#isCommand && report.outcome !== 'invalid') terminal.out(summary);
    else if (code !== 0) terminal.err(summary);
    terminal.exitWith(code, overrides);
  }

  /** The orchestrator has nothing more to say. `trouble` is why, if it has not finished. */
  goalEnded(trouble?: string): void {
    if (!this.#parent || this.#isOver) return;
    const { problem } = this.#app.settings;
    const report = trouble ? this.#failing(trouble) : reportOn(this.#app, this.#parent.id);
    this.#end(problem && report.tasks.length === 0 ? reportOfRefusal(problem) : report);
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
