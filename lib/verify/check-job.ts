/** The `check` stage: runs the task's commands on its change, as that would land. */

import type { TaskId } from '../contract/vocabulary.ts';
import type { Command } from '../core/draft.ts';
import { LIMITS } from '../core/limits.ts';
import { type CheckResult, inTurn, isPass, NOTHING_RAN, type Step } from '../core/model/check.ts';
import { isInMergeQueue } from '../core/model/isolation.ts';
import { isJudgedOnTrees, traitsOf } from '../core/model/kinds.ts';
import { changeOf } from '../core/model/result.ts';
import { commandsOf, suiteOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { isUnderWay, stageOf } from '../core/model/task.ts';
import { endCheck } from '../core/stages/check.ts';
import { addEvidence } from '../core/stages/record.ts';
import type { Job, Work } from '../engine/job.ts';
import { openRepository } from '../engine/site.ts';
import { treeOf } from '../git/marks.ts';
import type { Repository } from '../git/repository.ts';
import type { Place } from '../landing/batches.ts';
import { conflicting, joinQueue, neighbourhoodOf } from '../landing/queueing.ts';
import type { Neighbourhood } from '../landing/siblings.ts';
import { ALONE, siblingChecks } from '../landing/siblings.ts';
import { evaluateFairly, runOnBase } from './blame.ts';
import { evaluateChange } from './build-need.ts';
import { evaluate, takesTurns } from './evaluate.ts';
import { hookMerge } from './hooks.ts';
import { proofSubjectOf, withoutEarlierWork } from './proof/subject.ts';
import { proofTrees } from './proof/trees.ts';
import type { TreeRequest } from './request.ts';
import { evaluateSuite, evaluateTogether } from './suite.ts';

type ChangeRequest = Omit<TreeRequest, 'commands'>;

/** As many as a task has siblings, unless it waits for many. */
const SIBLING_LANES = 2 * LIMITS.siblings;

/** A sibling's check counts only if it passes without the change. */
async function checkLane(
  job: Job,
  request: ChangeRequest,
  checks: ReadonlyMap<string, TaskId>,
): Promise<CheckResult> {
  for (let commands = [...checks.keys()]; commands.length > 0; ) {
    const result = await evaluate(job, { ...request, commands });
    if (isPass(result) || job.signal.aborted) break;
    const { command: own = '' } = result;
    const alone = { ...request, commands: [own], own };
    if (!checks.has(own)) return result;
    if (isPass(await runOnBase(job, alone, [own], false))) {
      const verdict = await evaluateFairly(job, alone);
      if (!isPass(verdict))
        return 'error' in verdict ? verdict : { ...verdict, sibling: checks.get(own) };
    }
    commands = commands.slice(commands.indexOf(own) + 1);
  }
  return NOTHING_RAN;
}

/** Each lane has a checkout. Where runs take turns, or each checkout needs `setup`, one does best. */
async function checkSiblings(
  job: Job,
  request: ChangeRequest,
  neighbourhood: Neighbourhood,
): Promise<CheckResult> {
  const checks = [...(await siblingChecks(job, neighbourhood))];
  const count = takesTurns(job, job.task) || job.task.setup ? 1 : SIBLING_LANES;
  const lanes = Map.groupBy(checks, (_, index) => index % count).values();
  const results = await Promise.all(lanes.map((lane) => checkLane(job, request, new Map(lane))));
  return results.find((result) => !isPass(result)) ?? NOTHING_RAN;
}

const checkSuite = (job: Job, request: ChangeRequest): Promise<CheckResult> =>
  evaluateSuite(job, { ...request, mayFail: () => !traitsOf(job.task).isGiven }, (each, judge) =>
    evaluateChange(job, each, judge),
  );

/** Joins the changes that may share its run of the project's checks. */
function enterBatch(job: Job, request: ChangeRequest): Place {
  const { task, parent, boards, batches, signal } = job;
  const { repository, onto, tree } = request;

  const key = [
    repository.key,
    repository.branch,
    parent.id,
    task.gates.areFound,
    suiteOf(task.gates),
    task.setup,
    task.reports,
    task.tests,
  ];
  const isWriting = (other: Task): boolean =>
    !!other.isolated && stageOf(other).kind === 'work' && isUnderWay(other);
  return batches.enter(JSON.stringify(key), {
    onto,
    tree,
    signal,
    expectsMore: () => boards.held(parent.id)?.tasks.values().some(isWriting) ?? false,
    alone: () => checkSuite(job, request),
    async together(top, stop) {
      const trees = await proofTrees(
        repository.raw,
        proofSubjectOf(job, repository, { base: onto, tip: top }),
      );
      // As a proof's, a run is kept: the top of one half is the base of the other.
      return evaluateTogether(
        { ...job, signal: stop },
        { ...request, tree: top, purpose: 'proof' },
        trees?.oldTests?.tree,
      );
    },
  });
}

/** The siblings' checks count after the own and before the project's, but run beside both. */
async function withSiblings(
  [own, siblings, suite]: readonly [Step, Step, Step],
  stop: AbortController,
): Promise<CheckResult> {
  const [first, second] = [inTurn(own), inTurn(siblings)];
  const third = first.then((verdict) => (isPass(verdict) ? inTurn(suite) : NOTHING_RAN));
  const settled = Promise.allSettled([first, second, third]);
  try {
    return await inTurn(
      () => first,
      () => second,
      () => third,
    );
  } finally {
    stop.abort();
    await settled;
  }
}

/**
 * `inQueue` is given in the merge queue. The trees are recorded first, since the `prove` stage's job starts
 * its own runs from them.
 */
async function checkOn(
  stage: Job,
  repository: Repository,
  trees: { onto: string; tree: string },
  inQueue?: Neighbourhood,
): Promise<CheckResult> {
  const stop = new AbortController();
  const job = { ...stage, signal: AbortSignal.any([stage.signal, stop.signal]) };
  const { task: terms, ref } = job;
  const { areFound, check: own } = terms.gates;
  await job.record((draft) => addEvidence(draft, ref, 'check', () => trees));
  const request = { ...trees, purpose: 'check', repository, terms } as const;
  const isChange = trees.onto !== trees.tree;
  const place =
    inQueue && isChange && suiteOf(terms.gates).length > 0 ? enterBatch(job, request) : undefined;
  const checks: [Step, Step, Step] = [
    () => own !== undefined && evaluateChange(job, { ...request, commands: [own], own }),
    () => !!terms.isolated && isChange && checkSiblings(job, request, inQueue ?? ALONE),
    () => (isChange || !areFound) && (place?.ready() ?? checkSuite(job, request)),
  ];
  return inTurn(
    () => !!repository.branch && !!inQueue?.merged.length && hookMerge(job, repository, trees),
    () => withSiblings(checks, stop),
  ).finally(() => place?.leave());
}

async function checkInQueue(job: Job, repository: Repository): Promise<Command> {
  const { entry, verify } = joinQueue(job, repository);
  const { position, result } = await verify((at, signal) =>
    checkOn(
      { ...job, signal },
      repository,
      { onto: at.onto, tree: at.tree },
      neighbourhoodOf(job, repository, at),
    ),
  );
  const isBadMerge =
    position.settled.length > 0 && result && 'exitCode' in result && !isPass(result);
  if (!result || isBadMerge) return conflicting(job, repository, position);
  const { onto, tree } = position;
  return (draft) => endCheck(draft, job.ref, result, { onto, tree, isMerged: tree !== entry.tip });
}

/** A change that is to be reviewed, or is a try's or the orchestrator's, is checked outside the merge queue and holds up no other. */
async function checkAlone(job: Job, repository: Repository): Promise<Command> {
  const { base, tip } = changeOf(job.task);
  // What the orchestrator broke in an earlier round is in its tree, and must not pass for known.
  const onto = job.task.isolated ? treeOf(base) : await withoutEarlierWork(job, repository, tip);
  const result = await checkOn(job, repository, { onto, tree: tip });
  return (draft) => endCheck(draft, job.ref, result);
}

async function checkInPlace(job: Job): Promise<Command> {
  const { task: terms, ref } = job;
  const result = await evaluate(job, {
    purpose: 'check',
    terms,
    commands: commandsOf(terms.gates),
  });
  return (draft) => endCheck(draft, ref, result);
}

export const runCheck: Work = async (job) => {
  const { task, signal } = job;
  const inCheckout = isInMergeQueue(task) ? checkInQueue : checkAlone;
  const outcome = isJudgedOnTrees(task)
    ? await inCheckout(job, await openRepository(job))
    : await checkInPlace(job);
  // A check that was cut off proves nothing; it runs again if the task is still checking.
  return signal.aborted ? undefined : outcome;
};
