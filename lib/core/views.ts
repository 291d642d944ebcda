/** From the model to the public views in lib/contract. */

import { describeHold, isHold } from '../contract/holds.ts';
import { coded, inEnglish, say } from '../contract/messages.ts';
import type { Note } from '../contract/records.ts';
import type {
  AttemptView,
  BoardView,
  HelpView,
  NoteView,
  RunView,
  TaskDetail,
  TaskPreview,
  Wait,
} from '../contract/views.ts';
import { parentBudget } from './budget.ts';
import type { Rules } from './draft.ts';
import { SHOWN } from './limits.ts';
import { termsOf } from './model/approval.ts';
import { reportOf } from './model/attempt.ts';
import { type Board, openTask, openTasks } from './model/board.ts';
import { catchesOf } from './model/catches.ts';
import { testEvidenceOf } from './model/evidence.ts';
import { changedTestsOf, proofOf, unprovenBecause } from './model/gates.ts';
import { progressOf } from './model/group.ts';
import { holderOf } from './model/isolation.ts';
import { isOrder } from './model/notice.ts';
import {
  aftermathOf,
  checksOf,
  deliveryOf,
  filesOf,
  resultAttemptOf,
  resultOf,
  reviewsOf,
  spansInTree,
} from './model/result.ts';
import { branchOf } from './model/spec.ts';
import {
  attemptOf,
  isAsking,
  isOpen,
  modelOf,
  type Run,
  reasonOf,
  reworksOf,
  runsOf,
  stageOf,
  statusOf,
  type Task,
  usageOf,
} from './model/task.ts';
import { holdOnGroup, needViews } from './needs.ts';
import { queue } from './schedule.ts';
import { verdictOf } from './stages/review.ts';
import { gateRunsOf, stepsOf } from './steps.ts';
import { head } from './text/excerpt.ts';
import { verification } from './text/results.ts';
import { describeWait } from './text/to-parent.ts';
import { totalUsage } from './usage.ts';

const RUNS_IN_PREVIEW = 20;

const preview = (text: string | undefined, size: number = SHOWN.preview): string | undefined =>
  text ? head(text, size) : undefined;

function runTimes({ startedAt, endedAt, outcome, cause }: Run): RunView {
  const isOwn = outcome === 'completed' || outcome === 'asked' || outcome === 'held';
  const ending = isOwn ? outcome : outcome && 'cancelled';
  return { startedAt, endedAt, ending: cause ?? ending };
}

export function previewOf(task: Task, wait?: Wait): TaskPreview {
  const { id, kind, agent, access, owner, priority, after, createdAt, outcome } = task;
  const { childId, findings, verdict = findings && verdictOf(findings), change } = attemptOf(task);
  const strays =
    outcome?.cause === 'refused' && change.strayed.length + (change.forbidden?.length ?? 0) > 0;
  const hasLanded = !outcome?.undone && !branchOf(task) && spansInTree(task).length > 0;
  return {
    id,
    kind,
    agent,
    access,
    status: statusOf(task),
    stage: outcome ? undefined : stageOf(task).kind,
    cause: outcome?.cause,
    wait,
    reason: wait ? describeWait(wait) : preview(outcome?.reason, SHOWN.reason),
    childId,
    model: modelOf(task),
    owner,
    priority,
    after,
    review: task.gates.review,
    verdict,
    gates: verification(task),
    group: task.group,
    item: task.item,
    progress: progressOf(task),
    needsApproval: (isOpen(task) && task.needsApproval) || undefined,
    proof: proofOf(task),
    isolated: holderOf(task) !== undefined,
    landed: (hasLanded && !task.isDiscarded) || undefined,
    discarded: (hasLanded && task.isDiscarded) || undefined,
    ...deliveryOf(task),
    undone: outcome?.undone,
    createdAt,
    endedAt: outcome?.at,
    usage: usageOf(task),
    prompt: head(task.prompt, SHOWN.preview),
    result: preview(resultOf(task)),
    runs: runsOf(task).slice(-RUNS_IN_PREVIEW).map(runTimes),
    plan: task.plan,
    caught: catchesOf(task).length > 0 || undefined,
    strays: strays || undefined,
    dismissed: task.isDismissed,
    steps: stepsOf(task),
    gateRuns: gateRunsOf(task, RUNS_IN_PREVIEW),
    messagedAt: task.messages?.map(({ at }) => at),
  };
}

const attemptViews = (task: Task): AttemptView[] =>
  task.attempts.map((attempt, index) => ({
    isStanding: index === task.standing,
    childId: attempt.childId,
    model: modelOf({ ...task, attempts: [attempt] }),
    usage: attempt.usage,
    changed: attempt.change.files,
    report: (attempt !== resultAttemptOf(task) && reportOf(attempt)) || undefined,
    stages: attempt.stages.map(
      ({ number: _, evidence, idleSince: __, wasHeld: ___, ...summary }) => ({
        ...summary,
        ...('proof' in evidence && { proof: evidence.proof }),
      }),
    ),
  }));

export function detailOf(task: Task, wait?: Wait): TaskDetail {
  const { plan, inPlaceBecause, prompt, writes, budget, parts, help, attempts } = task;
  const reason = !wait ? reasonOf(task) : isHold(wait) ? describeHold(wait) : describeWait(wait);
  const because = unprovenBecause(task);
  return {
    ...previewOf(task, wait),
    ...aftermathOf(task),
    ...testEvidenceOf(task),
    plan,
    setup: task.setup,
    prompt,
    writes,
    budget,
    parts,
    help: help && { ...help, isAwaited: undefined },
    reason: inEnglish(reason) || undefined,
    result: resultOf(task) || undefined,
    attempts: attemptViews(task),
    runs: runsOf(task).map((run) => ({ ...runTimes(run), ...run.evidence })),
    check: task.gates.check,
    projectChecks: task.gates.projectChecks,
    midway: task.gates.midway,
    checks: checksOf(task),
    finalFailure: statusOf(task) === 'done' ? resultAttemptOf(task).finalFailure : undefined,
    unprovenBecause: because && inEnglish(because),
    testsChanged: changedTestsOf(task),
    catches: catchesOf(task),
    tries: task.tries,
    chosenModel: task.model?.model,
    items: task.fanOut?.items.map(({ item }) => item),
    ...(task.needsApproval && {
      orders: task.inbox.filter(isOrder).map(({ text }) => text),
      terms: termsOf(task),
    }),
    reviews: reviewsOf(task),
    findings: attemptOf(task).findings,
    changed: filesOf(attempts, 'files'),
    strayed: filesOf(attempts, 'strayed'),
    spent: attemptOf(task).usage,
    rework: reworksOf(task),
    messages: task.messages ?? [],
    coded: {
      reason: reason ? coded(reason) : undefined,
      unprovenBecause: because ? coded(because) : undefined,
      inPlaceBecause: inPlaceBecause && say(inPlaceBecause),
    },
  };
}

function helpViews(task: Task): HelpView[] {
  if (!task.help) return [];
  const { id, intent, content, askedAt, helperId, isAwaited } = task.help;
  const answered = !isAwaited && !isAsking(task);
  return [
    {
      id,
      intent,
      askedAt,
      helperId,
      answered,
      content: head(content, SHOWN.reason),
      taskId: task.id,
      agent: task.agent,
      childId: attemptOf(task).childId,
    },
  ];
}

function noteView(board: Board, { delivered, ...note }: Note): NoteView {
  if (!note.to) return note;
  if (delivered) return { ...note, state: 'delivered' };
  return { ...note, state: openTask(board, note.to) ? 'pending' : 'undelivered' };
}

export function boardView(board: Board, rules: Rules, now: number): BoardView {
  const open = openTasks(board).sort((a, b) => a.place - b.place);
  const { paused, muted, workspace, updatedAt, usage, notes, foundTests, isStale } = board.head;
  const queued = [...queue(board, rules, now)];
  return {
    plans: [...board.plans.values()],
    active: open
      .filter((task) => statusOf(task) !== 'queued')
      .map((task) => previewOf(task, holdOnGroup(board, queued, task))),
    queue: queued.map(([task, wait]) => previewOf(task, wait)),
    helpRequests: open.flatMap(helpViews),
    needs: needViews(board, rules, now, queued),
    undelivered: board.inbox.map(({ id, at, text }) => ({
      id,
      at,
      text: head(text, SHOWN.preview),
    })),
    notes: notes.map((note) => noteView(board, note)),
    paused,
    stopped: muted,
    workspace,
    foundTests,
    isStale,
    updatedAt,
    budget: parentBudget(board, rules),
    usage: totalUsage(usage),
    usageRows: usage,
  };
}
