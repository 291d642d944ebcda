/** `sisyphus prove`: the gates on the user's own change. It calls no model, and writes nothing to the project. */

import { appendFileSync } from 'node:fs';
import { openUsersCall } from '../../app/call.ts';
import { admitGiven, forkOf, requireCommit } from '../../app/given.ts';
import { requireRepository } from '../../app/workspace.ts';
import type { TestsView } from '../../contract/records.ts';
import type { ReportedTask } from '../../contract/report.ts';
import { EXIT_CODES } from '../../contract/report.ts';
import type { ParentId } from '../../contract/vocabulary.ts';
import { openTask } from '../../core/model/board.ts';
import { commandsOf } from '../../core/model/spec.ts';
import type { Task } from '../../core/model/task.ts';
import { stageOf } from '../../core/model/task.ts';
import { commitOf } from '../../git/run.ts';
import { repositoryRoot } from '../../git/snapshots/shadow.ts';
import { reportOn } from '../../plans/report.ts';
import { printable } from '../../plans/summary.ts';
import { untilBoard } from '../../plans/users-run.ts';
import { removeParent } from '../../store/archive.ts';
import { slashedPath } from '../../system/paths.ts';
import type { CliCommand, Invocation } from './command.ts';
import { CHECK_OPTION } from './command.ts';
import { attach, newSessionId, sessionsOf } from './standalone.ts';
import type { Judged } from './verdict.ts';
import { annotations, stepSummary, verdictText } from './verdict.ts';

const ID = 'change';

const NO_TESTS: TestsView = { ran: 0, fixed: [], broken: [], gone: [], known: [], flaky: [] };

/** Removes the session of `sisyphus prove` from the ledger, and any that a killed one has left. */
export function forgetProof(invocation: Invocation, own: ParentId): void {
  const {
    engine,
    ledger: { db },
  } = invocation.app;
  engine.detach(own);
  for (const { id, isTaken } of sessionsOf(invocation, 'prove-'))
    if (!isTaken) db.transaction(() => removeParent(db, id));
  db.transaction(() => removeParent(db, own));
}

/** Undefined if a signal has stopped it. */
async function judgeFiles(
  invocation: Invocation,
  base?: string,
  check?: string,
): Promise<Judged | undefined> {
  const { app, workspace, signal } = invocation;
  void invocation.sealer.prepare();
  const [repository] = await Promise.all([
    requireRepository(app, workspace),
    invocation.confiner.require(),
  ]);
  const head = await commitOf('HEAD', { cwd: repository.root });
  const from = base === undefined ? head : await requireCommit(repository, base);
  const { parent } = await attach(invocation, newSessionId('prove'));
  try {
    const call = await openUsersCall(app, parent.id, signal);
    const fork = from && head && from !== head ? await forkOf(repository, from, head) : from;
    const add = await admitGiven(call, {
      id: ID,
      prompt: 'Prove the files',
      base: fork,
      check,
    });
    const { id } = call.execute(add);
    await untilBoard(app, parent.id, (board) => !openTask(board, id), signal);
    const [task] = reportOn(app, parent.id).tasks;
    if (signal.aborted || !task) return undefined;
    const { dropped = [] } = call.execute(({ board }) => board.head.foundTests) ?? {};
    const stored = call.execute((draft) => draft.task(id));
    const notes = dropped.map(
      ({ command, reason }) =>
        `\`${command}\` could judge nothing: ${reason}. \`sisyphus doctor\` shows what it prints.`,
    );
    if (task.proof === 'unchanged' && base === undefined)
      notes.push('To judge what you have committed, give --base, such as --base main.');
    return judged(task, stored, notes);
  } finally {
    forgetProof(invocation, parent.id);
  }
}

function judged(task: ReportedTask, stored: Task, notes: readonly string[]): Judged {
  const {
    status,
    proof = 'unverified',
    tests = NO_TESTS,
    mutants = { killed: 0, survived: [] },
  } = task;
  const hasFailed = status !== 'done';
  const why = hasFailed
    ? task.reason
    : proof === 'unverified'
      ? notes.join(' ') || task.why
      : task.why;
  const isBad = hasFailed || proof === 'tests_changed';
  const hasNotRun = hasFailed ? stageOf(stored).outcome === 'not_run' : proof === 'unverified';
  const outcome = hasNotRun ? 'invalid' : isBad ? 'failed' : 'done';
  const commands = commandsOf(stored.gates);
  return {
    ...task,
    proof: hasFailed ? 'unverified' : proof,
    why,
    tests,
    mutants,
    commands,
    notes,
    outcome,
  };
}

export const prove: CliCommand = {
  about: 'Say which tests need your change, which went missing, and which lines no test pins',
  options: {
    base: { value: 'REF', about: 'Judge all since your history left REF. Default: HEAD' },
    check: CHECK_OPTION,
    json: { about: 'Print {proof, why, tests, mutants}' },
  },
  async run(invocation) {
    const {
      terminal,
      workspace,
      options: { base, check, json },
      signal,
    } = invocation;
    const result = await judgeFiles(invocation, base, check);
    if (!result) {
      terminal.err(`The proof was stopped by ${signal.reason}.`);
      return EXIT_CODES.failed;
    }
    const { proof, why, tests, mutants } = result;
    terminal.out(
      json ? JSON.stringify({ proof, why, tests, mutants }) : printable(verdictText(result)),
    );
    const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
    if (GITHUB_ACTIONS)
      for (const line of annotations(
        result,
        slashedPath(repositoryRoot(workspace) ?? workspace, workspace),
      ))
        terminal.err(line);
    if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, stepSummary(result));
    return EXIT_CODES[result.outcome];
  },
};
