/** Runs an event's template in a session of its own. Each call goes on from what the ledger holds. */

import { join } from 'node:path';
import type { App } from '../../app/app.ts';
import { type Call, openUsersCall } from '../../app/call.ts';
import { reviewDeeply } from '../../app/review.ts';
import { isIdle } from '../../app/sessions.ts';
import { userCancels, userContinues, userStoppedParent } from '../../app/user.ts';
import { inEnglish } from '../../contract/messages.ts';
import type { RunReport } from '../../contract/report.ts';
import { asParentId, keyOf } from '../../contract/vocabulary.ts';
import { openTasks } from '../../core/model/board.ts';
import { resultOf } from '../../core/model/result.ts';
import type { Task } from '../../core/model/task.ts';
import { messageOf } from '../../core/refusal.ts';
import { head, lines } from '../../core/text/excerpt.ts';
import { readPlanFile, savedPlanFile } from '../../plans/find.ts';
import type { ReadPlan } from '../../plans/plan-file.ts';
import { reportOn } from '../../plans/report.ts';
import { startPlan } from '../../plans/run.ts';
import { untilBoard } from '../../plans/users-run.ts';
import { Outage } from '../client.ts';
import { LANDED_BRANCH } from '../clone.ts';
import { FORGE_LIMITS } from '../limits.ts';
import type { ForgeJob, ForgeWork } from '../records.ts';
import { failure, paragraphs } from '../text/posts.ts';
import type { Progress, Step } from './context.ts';
import { askPeople, publish, publishReview, whyFailed } from './outcome.ts';

const PLACEHOLDER = '{event}';

/** The event goes into prompts only, never into a command. */
function templateOf(
  { promptsDirectory, settings }: App,
  { kind, workspace, brief, branch }: ForgeWork,
): ReadPlan {
  const name = `forge-${kind}`;
  const plan = readPlanFile(
    savedPlanFile(workspace, name) ?? join(promptsDirectory, 'plans', `${name}.yml`),
  );
  const isPlaced = plan.tasks.some(({ prompt }) => prompt.includes(PLACEHOLDER));
  const tasks = plan.tasks.map((task) => ({
    ...task,
    branch: branch && settings.config.isolation !== 'off' ? LANDED_BRANCH : undefined,
    prompt: isPlaced ? task.prompt.split(PLACEHOLDER).join(brief) : paragraphs(task.prompt, brief),
  }));
  return { ...plan, tasks };
}

async function callIn(step: Step, { session, workspace, title }: ForgeWork): Promise<Call> {
  const { repository, number } = step.job.event;
  const id = asParentId(session);
  const request = { id, workspace, title: head(`${repository}#${number} ${title}`, 70) };
  if (!step.app.engine.live(id)) {
    await step.openSession(request).catch((error: unknown) => {
      // The host may still be starting.
      throw new Outage(`Its session could not be opened: ${messageOf(error)}`);
    });
  }
  return openUsersCall(step.app, id, step.signal);
}

async function untilStill({ app, signal }: Step, call: Call): Promise<RunReport> {
  const { id } = call.parent;
  // Nobody is in this session, so no notice may wake the orchestrator's model.
  call.execute(userStoppedParent);
  signal.throwIfAborted();
  await untilBoard(app, id, (board) => isIdle(app, board), signal);
  signal.throwIfAborted();
  if (!app.boards.held(id)) throw new Outage('Its session was closed, and is opened again.');
  return reportOn(app, id);
}

const tasksIn = ({ ledger, parent }: Call, { tasks }: RunReport): Task[] =>
  tasks.flatMap(({ id }) => ledger.recall(parent.id, keyOf(id)) ?? []);

function passOn(call: Call, { to, text }: NonNullable<ForgeJob['answer']>): void {
  call.execute((draft) => {
    for (const { id, help } of openTasks(draft.board))
      if (help?.isAwaited && to.includes(help.id)) userContinues(draft, id, text);
  });
}

async function startReview(call: Call, work: ForgeWork, tasks: readonly Task[]): Promise<void> {
  if (!work.review) return;
  const { base, head: tip, url, isFork } = work.review;
  const stated = head(lines(...tasks.map(resultOf)).trim(), FORGE_LIMITS.text);
  await reviewDeeply(
    call,
    { base, head: tip, requirements: stated || undefined },
    // Reviewers and conventions are read from `base`, which must be the default branch.
    { base: work.start, pullRequest: { url, isFork, account: work.title } },
  );
}

export async function run(step: Step, work: ForgeWork): Promise<Progress> {
  const { app, job } = step;
  if (app.settings.problem) throw new Outage(inEnglish(app.settings.problem));
  const call = await callIn(step, work);
  const plan = templateOf(app, work);
  if (call.execute(({ board }) => board.head.taskCount === 0)) await startPlan(call, plan);
  if (job.answer) passOn(call, job.answer);
  let report = await untilStill(step, call);
  const review = (): Task | undefined =>
    tasksIn(call, report).find(({ kind }) => kind === 'deep_review');
  const isStopped = (): boolean => report.tasks.some(({ status }) => status === 'cancelled');
  if (work.review && report.outcome === 'done' && !isStopped() && !review()) {
    await startReview(call, work, tasksIn(call, report));
    report = await untilStill(step, call);
  }
  if (report.outcome === 'needs_person') return askPeople(step, call, report);
  if (report.outcome !== 'done' || isStopped()) {
    call.execute((draft) => userCancels(draft, 'all'));
    return failure(step, whyFailed(report, tasksIn(call, report)));
  }
  const reviewed = review();
  if (reviewed && work.review) return publishReview(step, work.workspace, work.review, reviewed);
  return publish(step, call, work, tasksIn(call, report), plan.check);
}

/** Ends whatever its session still has open, whether or not that session is. */
export function stopWork({ boards }: App, { work }: ForgeJob): void {
  const id = work && asParentId(work.session);
  const board = id && boards.peek(id);
  if (id && board) boards.execute(id, (draft) => userCancels(draft, 'all'));
}
