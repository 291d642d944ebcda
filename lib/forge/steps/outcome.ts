/** Turns what came of a plan into an outbox. */

import { branch } from '../../app/branch.ts';
import type { Call } from '../../app/call.ts';
import type { Finding } from '../../contract/records.ts';
import type { RunReport } from '../../contract/report.ts';
import { openTasks } from '../../core/model/board.ts';
import { checksOf, resultOf, spansInTree } from '../../core/model/result.ts';
import { branchOf } from '../../core/model/spec.ts';
import { attemptOf, type Task, unansweredHelp } from '../../core/model/task.ts';
import { needsOf } from '../../core/needs.ts';
import { head, lines } from '../../core/text/excerpt.ts';
import { dropLanded, isInDiff, LANDED_BRANCH, squash } from '../clone.ts';
import { FORGE_LIMITS } from '../limits.ts';
import type { ForgeWork, LineComment, Outgoing } from '../records.ts';
import {
  accountOf,
  answerOf,
  commentOn,
  disarmed,
  fenced,
  inert,
  marked,
  paragraphs,
  postable,
  proofTrailers,
} from '../text/posts.ts';
import type { Progress, Step } from './context.ts';

const TITLE_CHARACTERS = 200;

export const whyFailed = ({ tasks, problems }: RunReport, whole: readonly Task[]): string =>
  lines(
    ...tasks
      .filter(({ status }) => status === 'failed' || status === 'cancelled')
      .map(({ id, status, cause, reason }) => lines(`${id}: ${cause ?? status}`, reason)),
    ...whole.map((task) => task.outcome?.cause === 'check_failed' && checksOf(task).at(-1)?.output),
    ...problems,
  );

export function askPeople(step: Step, call: Call, report: RunReport): Progress {
  const { settings, job } = step;
  const { helps, needs } = call.execute(({ board, rules, now }) => ({
    helps: openTasks(board).flatMap((task) => unansweredHelp(task) ?? []),
    needs: needsOf(board, rules, now),
  }));
  const asked = helps.map(({ id }) => id);
  const waits =
    needs.length > 0
      ? needs.map(({ summary }) => summary)
      : report.tasks.map(({ reason }) => reason);
  const comment =
    helps.length > 0
      ? commentOn(
          step,
          `ask:${job.restarts ?? 0}:${asked.join()}`,
          paragraphs(
            `I have a question. Mention \`@${settings.user}\` in your answer, and I will go on.`,
            ...helps.map(({ content }) => inert(content)),
          ),
        )
      : commentOn(
          step,
          `held:${needs.map(({ key }) => key.replace(/\W/g, '_')).join()}`,
          paragraphs(
            'This waits for whoever runs me, in the Orchestration tab.',
            fenced(lines(...waits)),
          ),
        );
  return { state: 'waiting', outcome: 'needs_person', asked, answer: undefined, outbox: [comment] };
}

const done = (...outbox: Outgoing[]): Progress => ({ state: 'over', outcome: 'done', outbox });

function subjectOf({ kind, title }: ForgeWork, number: number): string {
  if (kind === 'assigned') return `${head(disarmed(title), TITLE_CHARACTERS)} (#${number})`;
  return kind === 'ci' ? 'Fix the failure in CI' : 'Make the requested changes';
}

export async function publish(
  step: Step,
  call: Call,
  work: ForgeWork,
  tasks: readonly Task[],
  finalCheck?: string,
): Promise<Progress> {
  const { client, settings, job } = step;
  const { kind, workspace, start } = work;
  const hasChange = tasks.some((task) => spansInTree(task).some(({ files }) => files.length > 0));
  if (!hasChange || !work.branch) {
    const note = hasChange
      ? 'Files were changed, but not pushed: I push only for an issue that is assigned to me.'
      : kind !== 'mentioned' && 'I changed no file.';
    return done(commentOn(step, 'end', paragraphs(note, answerOf(tasks))));
  }
  const board = call.execute((draft) => draft.board);
  // Writers that have worked in the clone's files, as with isolation off, have made no commit.
  const isInFiles = !tasks.some(branchOf);
  if (isInFiles) await dropLanded(workspace);
  const { omissions = '' } = isInFiles ? await branch(step.app, board, LANDED_BRANCH) : {};
  const commit = await squash(workspace, start, {
    message: postable(step, paragraphs(subjectOf(work, job.event.number), proofTrailers(tasks))),
    name: settings.user,
    email: await client.address(),
  });
  const push: Outgoing = { kind: 'push', commit, branch: work.branch };
  const account = paragraphs(accountOf(tasks, finalCheck), omissions && inert(omissions));
  if (kind !== 'assigned')
    return done(push, commentOn(step, 'end', paragraphs(`I pushed ${commit}.`, account)));
  return done(push, {
    kind: 'pull',
    branch: work.branch,
    title: postable(step, head(disarmed(work.title), TITLE_CHARACTERS)),
    ...marked(step, 'end', paragraphs(`Closes #${job.event.number}`, account)),
  });
}

const LABELS: Partial<Record<Finding['kind'], string>> = {
  blocking: 'Blocker',
  non_blocking: 'Non-blocker',
  verify: 'To verify',
  architecture: 'Architecture',
};

/** A finding outside the diff stays in the report only, since a forge refuses a comment there. */
export async function publishReview(
  step: Step,
  workspace: string,
  ends: NonNullable<ForgeWork['review']>,
  review: Task,
): Promise<Progress> {
  const comments: LineComment[] = [];
  for (const { kind, location, issue, fix } of attemptOf(review).findings ?? []) {
    const [, path, line] = /^(?:\.\/)?([^\0]+?):L?(\d+)/.exec(location) ?? [];
    const label = LABELS[kind];
    if (!path || !label || fix === false || comments.length >= FORGE_LIMITS.lineComments) continue;
    const body = postable(step, `**${label}:** ${inert(issue)}`);
    const comment = { path, line: Number(line), body };
    if (await isInDiff(workspace, ends, comment)) comments.push(comment);
  }
  const report = marked(step, 'end', inert(resultOf(review)));
  return done({ kind: 'review', ...report, commit: ends.head, comments });
}
