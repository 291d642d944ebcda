/** Moves a deep review on by one step, whenever none of its reviewers is at work. */

import { addPart, type Part } from '../core/commands/dispatch.ts';
import { REVIEWER_ROLE } from '../core/commands/gates.ts';
import { fail } from '../core/commands/outcome.ts';
import type { Command, Draft } from '../core/draft.ts';
import { messageOf } from '../core/refusal.ts';
import { isOpen, type ReviewerPurpose, type Task } from '../core/task.ts';
import type { Job } from '../engine/job.ts';
import { finishReview, partsOf, saveMemo } from '../review/commands.ts';
import { folderOf, makeCopy, removeCopy, sweepCopies } from '../review/copies.ts';
import { LEAD, loadBuiltIns } from '../review/definitions.ts';
import { gap } from '../review/findings.ts';
import { gather, type Material } from '../review/material.ts';
import { briefFor, leadPacket, type Place, reviewerPacket } from '../review/packet.ts';
import { planReview } from '../review/plan.ts';
import { conclude, type Memo, memoOf, nextStep, type Plan, type Step } from '../review/progress.ts';
import { writeReport } from '../review/report.ts';
import { forgetReport, storeReport } from '../review/report-store.ts';
import { purposeFor } from '../review/routing.ts';
import { pinTask, type Target } from '../review/target.ts';
import { allowsShell } from '../review/trust.ts';
import type { Shadow } from '../workspace/shadow.ts';
import { fromRoot } from '../workspace/snapshots.ts';
import { withUsableEfforts } from './review-efforts.ts';

function report({ boards, parent, task, signal }: Job, command: Command): Promise<void> {
  return boards.report(parent.id, (draft) => {
    if (!signal.aborted && isOpen(draft.task(task.id))) command(draft);
  });
}

/** A copy that cannot be removed now is left to the next sweep, and costs no report. */
async function tidy(job: Job): Promise<void> {
  try {
    await removeCopy(folderOf(job.dataDirectory, job.parent.id, job.task.id));
    await sweepCopies(job);
  } catch (error) {
    job.warn(`Could not remove the reviewed files: ${messageOf(error)}`);
  }
}

async function openShadow({ snapshots, parent, signal }: Job): Promise<Shadow | undefined> {
  const shadow = await snapshots.shadow(parent.workspace);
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
  const { requirements, tags = [] } =
    task.purpose.kind === 'deep_review' ? task.purpose.request : {};
  const only = shadow && author && fromRoot(shadow, workspace, author.changed);
  const subject = { target, requirements, tags, author, only };
  const material = await gather(shadow, subject, loadBuiltIns(job.promptsDirectory));
  if (!shadow || !target.range) return { material, place: { root: workspace, files: workspace } };
  const diff = material.changes.map(({ patch }) => patch).join('');
  const source = { shadow, tree: target.range[1], diff };
  return { material, place: await makeCopy(job.dataDirectory, [parent.id, task.id], source) };
}

/** Saved before anything is copied, so that a restart cannot pair the copy with another tree. */
async function pin(job: Job, author: Task): Promise<void> {
  const target = await pinTask(await openShadow(job), author);
  await report(job, (draft) => saveMemo(draft, job.task.id, { target }));
}

/** Adds the reviewers that the step calls for, or all of them if the review has no plan yet. */
async function convene(job: Job, memo: Memo, author?: Task, step?: Step): Promise<void> {
  const { task, parent, settings } = job;
  const { material, place } = await prepare(job, memo.target, author);
  const hasShell = allowsShell(settings.config.trustedWorkspaces, parent.workspace, memo.target);
  const { plan, assignments } = await withUsableEfforts(job, planReview(material, hasShell));
  const parts: Part[] = [];
  const add = (name: string, purpose: ReviewerPurpose, packet: string): void => {
    parts.push({
      name,
      packet,
      agent: REVIEWER_ROLE,
      access: 'read',
      prompt: briefFor(name),
      purpose: { ...purpose, root: place.root },
    });
  };
  if (step?.kind === 'lead') {
    const { lead } = material.builtIns;
    const purpose = { ...purposeFor([lead], lead.body, hasShell), leads: step.reported.length };
    add(LEAD, purpose, leadPacket(material, place, step.reported));
  } else {
    const due = new Set((step?.kind === 'review' ? step : plan).seats.map(({ name }) => name));
    for (const { name, purpose, share } of assignments) {
      if (due.has(name)) add(name, purpose, reviewerPacket(material, place, share));
    }
  }
  if (parts.length === 0) throw new Error('No reviewer is left to take this on.');
  await report(job, (draft) => {
    if (!memo.plan) saveMemo(draft, task.id, { ...memo, plan });
    for (const part of parts) addPart(draft, task.id, part);
  });
}

async function finish(job: Job, { target, key }: Memo, plan: Plan, parts: Task[]): Promise<void> {
  const conclusion = conclude(plan, parts);
  const written = writeReport(target, plan, conclusion);
  await tidy(job);
  await report(job, (draft) => {
    // An outage is no answer to keep, and an earlier report may lack what this one found.
    if (key && conclusion.isCutShort) forgetReport(job.ledger.db, key);
    else if (key) storeReport(job.ledger.db, key, written, draft.now);
    finishReview(draft, job.task.id, written);
  });
}

export async function conductDeepReview(job: Job): Promise<void> {
  const { task } = job;
  const memo = memoOf(task);
  const { parts, author } = job.boards.execute(job.parent.id, (draft: Draft) => ({
    parts: partsOf(draft, task),
    author: task.owner && draft.task(task.owner),
  }));
  const step = memo?.plan && nextStep(memo.plan, parts);
  if (memo?.plan && step?.kind === 'finish') return finish(job, memo, memo.plan, parts);
  try {
    // The tool pins its target at the call, so only a gate begins without a memo.
    await (memo ? convene(job, memo, author, step) : pin(job, author ?? task));
  } catch (error) {
    if (job.signal.aborted) return;
    const reason = `The change could not be read: ${messageOf(error)}`;
    if (memo?.plan) {
      // What reviewers have found so far is still worth its report.
      const gaps = [...memo.plan.gaps, gap('git', reason)];
      return finish(job, memo, { ...memo.plan, gaps }, parts);
    }
    await tidy(job);
    await report(job, (draft) => fail(draft, task.id, 'start_failed', reason));
  }
}
