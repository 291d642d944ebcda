/** `sisyphus run` and `sisyphus land`. */

import { hash } from 'node:crypto';
import { openUsersCall } from '../../app/call.ts';
import { isIdle } from '../../app/sessions.ts';
import { Refusal } from '../../core/refusal.ts';
import { findPlan } from '../../plans/find.ts';
import { landBranches } from '../../plans/land.ts';
import { shardOf } from '../../plans/run-arguments.ts';
import type { RunRequest } from '../../plans/users-run.ts';
import { startUsersRun } from '../../plans/users-run.ts';
import type { CliCommand, Invocation } from './command.ts';
import { CHECK_OPTION, REPORT_OPTION, RUNNER_OPTION } from './command.ts';
import { HeadlessRun } from './headless.ts';
import { attach, latestSession, newSessionId, sessionsOf } from './standalone.ts';

function headlessFor({ app, terminal, signal }: Invocation): HeadlessRun {
  const headless = new HeadlessRun(app, terminal);
  signal.addEventListener('abort', () => {
    headless.interrupted(String(signal.reason));
    terminal.err(
      'What has landed stays. `sisyphus diff ID` shows the work of a task that was stopped.',
    );
  });
  return headless;
}

/** A hash of the plan's contents, so that an edited plan is not taken for the one that was cut off. */
async function keyOfPlan(invocation: Invocation, { plan, shard }: RunRequest): Promise<string> {
  const { app, workspace } = invocation;
  const { parent } = await attach(invocation, newSessionId('run'));
  const call = await openUsersCall(app, parent.id);
  // A plan that cannot be read is refused once the run begins, where that is reported too.
  const read = await Promise.resolve()
    .then(() => findPlan(call, plan))
    .catch(() => undefined);
  app.engine.detach(parent.id);
  return `${hash('sha256', JSON.stringify([workspace, read?.check, read?.tasks, shard])).slice(0, 12)}-`;
}

export const run: CliCommand = {
  takes: 'PLAN',
  about:
    'Run a plan: a file, or the name of a saved one. After a crash, the same command goes on with it',
  options: {
    report: REPORT_OPTION,
    branch: { value: 'NAME', about: 'Also keep what has landed as a new branch' },
    shard: { value: 'I/N', about: 'Run one of N shares' },
    runner: RUNNER_OPTION,
  },
  async run(invocation) {
    const {
      app,
      terminal,
      words: [plan = ''],
      options: { report, branch, shard },
      signal,
    } = invocation;
    const request = {
      plan,
      report,
      branch,
      shard: shard === undefined ? undefined : shardOf(shard),
    };
    const key = await keyOfPlan(invocation, request);
    const [latest] = sessionsOf(invocation, `run-${key}`);
    if (latest?.isTaken)
      throw new Refusal(
        'other_host',
        'This plan is being run here already. Follow it with `sisyphus status`.',
      );
    const board = latest && app.boards.peek(latest.id);
    const cutOff = board && !isIdle(app, board) ? board.parentId : undefined;
    if (cutOff) terminal.err('Going on with the run of this plan that was cut off.');
    const { parent } = await attach(invocation, cutOff ?? newSessionId('run', key));
    void headlessFor(invocation).run(parent, request, async () =>
      cutOff
        ? undefined
        : (await startUsersRun(await openUsersCall(app, parent.id, signal), request)).plan,
    );
    return terminal.ended;
  },
};

export const land: CliCommand = {
  takes: 'BRANCH…',
  about:
    'Put branches through the merge queue, in this order. One that conflicts or breaks a test is left out',
  options: {
    branch: { value: 'NAME', about: 'Merge them there, and leave your files alone' },
    check: CHECK_OPTION,
    reviewed: { about: 'You have read them, so none is left out for want of a review' },
    report: REPORT_OPTION,
  },
  async run(invocation) {
    const {
      app,
      terminal,
      words: branches,
      options: { report, branch, check, reviewed },
      signal,
    } = invocation;
    await invocation.confiner.require();
    // One session for landings in a row, so that each can still be undone.
    const latest = latestSession(invocation);
    const goesOn =
      latest?.id.startsWith('land-') &&
      !latest.isTaken &&
      app.boards.peek(latest.id)?.head.workspace === invocation.workspace;
    if (latest && goesOn) await app.labels.refresh(latest.id);
    const { parent } = await attach(
      invocation,
      latest && goesOn ? latest.id : newSessionId('land'),
    );
    void headlessFor(invocation).run(parent, { report }, async () =>
      landBranches(
        await openUsersCall(app, parent.id, signal),
        { branches, branch, check, isReviewed: reviewed ? true : undefined },
        terminal.err,
      ),
    );
    return terminal.ended;
  },
};
