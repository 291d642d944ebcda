/** Moves a deep review on by one step, whenever none of its reviewers is at work. */

import { fail } from '../../core/commands/outcome.ts';
import { addPart, type Part } from '../../core/commands/tasks.ts';
import type { Command } from '../../core/draft.ts';
import { unacceptedSpans } from '../../core/model/result.ts';
import type { ReviewerSetup } from '../../core/model/spec.ts';
import type { Task } from '../../core/model/task.ts';
import { messageOf } from '../../core/refusal.ts';
import { REVIEWER_ROLE } from '../../core/stages/review.ts';
import type { Job, Work } from '../../engine/job.ts';
import { patchOf } from '../../git/changes.ts';
import type { Shadow } from '../../git/snapshots/shadow.ts';
import { forgetReport, storeReport } from '../../store/reports.ts';
import { markUnderReview } from '../job.ts';
import { drawUpAgenda } from './agenda.ts';
import { finishReview, partsOf } from './commands.ts';
import { COPIES_REMAIN, folderOf, makeCopy, removeCopy, sweepCopies } from './copies.ts';
import { LEAD, loadBuiltIns } from './definitions.ts';
import { withUsableEfforts } from './efforts.ts';
import { gap } from './findings.ts';
import { gather, type Material } from './material.ts';
import { type Agenda, type Memo, memoOf, saveMemo } from './memo.ts';
import { briefFor, leadPacket, type Place, reviewerPacket } from './packet.ts';
import { pinTask } from './pin.ts';
import { conclude, nextStep, type PartState, type Step } from './progress.ts';
import { writeReport } from './report.ts';
import { setupFor } from './routing.ts';
import type { Target } from './target.ts';
import { allowsShell } from './trust.ts';

/** A copy that cannot be removed now is left to the next sweep, and costs no report. */
function tidy(job: Job): Promise<void> {
  return job.warnings.unlessDone(COPIES_REMAIN, async () => {
    await removeCopy(folderOf(job.dataDirectory, job.parent.id, job.task.id));
    await sweepCopies(job);
  });
}

async function openShadow({ repositories, parent, signal }: Job): Promise<Shadow | undefined> {
  const { shadow } = (await repositories.open(parent.workspace)) ?? {};
  return shadow && { ...shadow, options: { ...shadow.options, signal } };
}

async function prepare(
  job: Job,
  target: Target,
  author: Task | undefined,
): Promise<{ material: Material; place: Place }> {
  const { task, parent } = job;
  const { workspace } = parent;
  const shadow = await openShadow(job);
  if (target.range && !shadow) throw new Error(`${workspace} is no longer in a git repository.`);
  const { requirements, tags = [] } = task.request ?? {};
  const subject = { target, requirements, tags, author, workspace };
  const material = await gather(shadow, subject, loadBuiltIns(job.promptsDirectory));
  if (!shadow || !target.range) return { material, place: { root: workspace, files: workspace } };
  const source = { shadow, tree: target.range[1], diff: patchOf(material.changes) };
  return { material, place: await makeCopy(job.dataDirectory, [parent.id, task.id], source) };
}

/** Saved before anything is copied, so that a restart cannot pair the copy with another tree. */
async function pin(job: Job, author: Task): Promise<Memo> {
  const repository = await job.repositories.open(job.parent.workspace);
  const hasSpans = unacceptedSpans(author).length > 0;
  const mark = repository && hasSpans ? await markUnderReview(repository, author) : undefined;
  const memo = { target: await pinTask(repository?.shadow, author, mark) };
  await job.record((draft) => saveMemo(draft, job.ref, memo));
  return memo;
}

/** Adds the reviewers that the step calls for, or all of them if the review has no agenda yet. */
async function convene(job: Job, memo: Memo, author?: Task, step?: Step): Promise<Command> {
  const { ref, parent, settings } = job;
  const { material, place } = await prepare(job, memo.target, author);
  const hasShell = allowsShell(settings.config.trustedWorkspaces, parent.workspace, memo.target);
  const { agenda, assignments } = await withUsableEfforts(job, drawUpAgenda(material, hasShell));
  const parts: Part[] = [];
  const add = (name: string, setup: ReviewerSetup, packet: string): void => {
    parts.push({
      name,
      packet,
      kind: 'reviewer',
      agent: REVIEWER_ROLE,
      access: 'read',
      prompt: briefFor(name),
      reviewer: { ...setup, root: place.root },
    });
  };
  if (step?.kind === 'lead') {
    const { lead } = material.builtIns;
    const setup = { ...setupFor([lead], lead.body, hasShell), leads: step.reported.length };
    add(LEAD, setup, leadPacket(material, place, step.reported));
  } else {
    const due = new Set((step?.kind === 'review' ? step : agenda).seats.map(({ name }) => name));
    for (const { name, setup, share } of assignments) {
      if (due.has(name)) add(name, setup, reviewerPacket(material, place, share));
    }
  }
  if (parts.length === 0) throw new Error('No reviewer is left to take this on.');
  return (draft) => {
    if (!memo.agenda) saveMemo(draft, ref, { ...memo, agenda });
    for (const part of parts) addPart(draft, ref.id, part);
  };
}

async function finish(
  job: Job,
  { target, key }: Memo,
  agenda: Agenda,
  parts: readonly PartState[],
): Promise<Command> {
  const conclusion = conclude(agenda, parts);
  const written = writeReport(target, agenda, conclusion);
  await tidy(job);
  return (draft) => {
    // A report with a missing reviewer is not kept. Nor is an earlier one for the same question,
    // which may lack what this review found.
    if (key && conclusion.isCutShort) forgetReport(job.ledger.db, key);
    else if (key) storeReport(job.ledger.db, key, written, draft.now);
    finishReview(draft, job.ref, written);
  };
}

async function takeStep(job: Job): Promise<Command | undefined> {
  const { task } = job;
  const memo = memoOf(task);
  const { parts, author } = job.boards.execute(job.parent.id, (draft) => ({
    parts: partsOf(draft, task),
    author: task.owner && draft.task(task.owner),
  }));
  const step = memo?.agenda && nextStep(memo.agenda, parts);
  if (memo?.agenda && step?.kind === 'finish') return finish(job, memo, memo.agenda, parts);
  try {
    // The `deep_review` tool saves a memo when it is called, so only a task's review gate begins without one.
    return await convene(job, memo ?? (await pin(job, author ?? task)), author, step);
  } catch (error) {
    if (job.signal.aborted) return undefined;
    const reason = `The change could not be read: ${messageOf(error)}`;
    if (memo?.agenda) {
      // What reviewers have found so far is still worth its report.
      const gaps = [...memo.agenda.gaps, gap('git', reason)];
      return finish(job, memo, { ...memo.agenda, gaps }, parts);
    }
    await tidy(job);
    return (draft) => fail(draft, task.id, 'start_failed', reason);
  }
}

export const conductReview: Work = async (job) => {
  const command = await takeStep(job);
  return (draft) => {
    if (!job.signal.aborted && draft.taskAt(job.ref)) command?.(draft);
  };
};
