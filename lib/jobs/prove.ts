/** Runs a task's check without its change, and with the old tests. No model is asked anything. */

import type { Command } from '../core/draft.ts';
import { SHOWN } from '../core/limits.ts';
import { openTask } from '../core/model/board.ts';
import { candidateOf, passedOn, sinceWork } from '../core/model/gates.ts';
import { spansInTree } from '../core/model/result.ts';
import { commandsOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { attemptOf, stageOf } from '../core/model/task.ts';
import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import type { Proven, Showing } from '../core/stages/prove.ts';
import { endProof, judgeProof } from '../core/stages/prove.ts';
import { head } from '../core/text/excerpt.ts';
import type { Errand, Job, Work } from '../engine/job.ts';
import { toWorkspace, treesOf } from '../workspace/changes.ts';
import { dependencyFolderOf } from '../workspace/ignored.ts';
import { treeOf } from '../workspace/marks.ts';
import { merge } from '../workspace/merge.ts';
import type { IgnoredChange } from '../workspace/mirror.ts';
import { isEmptyChange, narrowed } from '../workspace/mirror.ts';
import { proofTrees } from '../workspace/proof-trees.ts';
import { testsIn } from '../workspace/rules.ts';
import type { OpenCheckout, Spare } from './checkout.ts';
import { changeOf, inCheckout, inSpare } from './checkout.ts';
import { firstFailure, runAt, withinBudget } from './command.ts';

/** A change as its check sees it. */
export interface Checked {
  readonly onto: string;
  readonly tree: string;
  readonly own: IgnoredChange;
  /** The ignored files of the changes ahead of it in the merge queue. */
  readonly lent?: readonly IgnoredChange[];
}

/** Runs with the same key give the same result, whichever task asks. */
const runKey = ({ parent }: Errand, { setup }: Task, tree: string, command: string): string =>
  JSON.stringify([parent.id, setup, tree, command]);

/** The task's own check, running at the same time, may hold a port or a lock. */
const CONTENTION = /EADDRINUSE|address already in use|database is locked/i;

function showingOf(result: CheckResult | undefined): Showing {
  if (!result || 'error' in result) return 'nothing';
  if (result.exitCode === 0) return 'passes';
  const didNotStart =
    result.exitCode === null || result.exitCode === 126 || result.exitCode === 127;
  return didNotStart || CONTENTION.test(result.output) ? 'nothing' : 'fails';
}

async function trial(errand: Errand, spare: Spare, commands: readonly string[]): Promise<Showing> {
  const { holder, footing, ignored = [] } = spare;
  // A run with a task's own ignored files says nothing to another task.
  const owner = ignored.every(isEmptyChange) ? '' : `${holder.id}\n${candidateOf(holder)}`;
  const run = (command: string): Promise<CheckResult | undefined> =>
    errand.checkRuns.share(
      runKey(errand, holder, footing.shown, command) + owner,
      () => !errand.signal.aborted,
      (signal) =>
        inSpare({ ...errand, signal }, spare, (site) => runAt(errand, site, command, signal)).catch(
          (error: unknown) => ({ error: messageOf(error) }),
        ),
    );
  return showingOf(await firstFailure(commands, run));
}

/** The tree without all that the task has landed before, so that the proof speaks for its whole change. */
async function withoutEarlierWork(
  { parent }: Errand,
  { repository, holder }: OpenCheckout,
  onto: string,
): Promise<string> {
  let tree = onto;
  for (const span of spansInTree(holder).toReversed()) {
    const [before, after] = await treesOf(repository, parent.workspace, span);
    const merged = await merge(repository.raw, { base: after, ours: tree, theirs: before });
    if (merged.conflicts.length > 0) break;
    tree = merged.tree;
  }
  return tree;
}

async function prove(
  errand: Errand,
  open: OpenCheckout,
  { onto, tree, own, lent = [] }: Checked,
): Promise<Proven> {
  const { repository, holder } = open;
  const { workspace } = errand.parent;
  const commands = commandsOf(holder.gates);
  const isTestFile = testsIn(holder, workspace, repository.root);
  const isTest = (path: string): boolean =>
    toWorkspace(repository, workspace, [path]).some(isTestFile);
  const base = await withoutEarlierWork(errand, open, onto);
  const trees = await proofTrees(repository.raw, [base, tree], { isTest, commands });
  if (!trees)
    return spansInTree(holder).length > 0
      ? judgeProof({ obstacle: 'later changes overlap it' })
      : { proof: 'unchanged' };
  const on = (shown: string, ignored: IgnoredChange): Spare => ({
    repository,
    holder,
    footing: { base, shown },
    ignored: [...lent, ignored],
  });
  // Its tests may need what it installed. What it built holds the change, and must stay out.
  const installed = narrowed(own, (path) => dependencyFolderOf(path) !== undefined);
  const { check } = holder.gates;
  const [withoutChange, showing] = await Promise.all([
    trees.withoutChange
      ? trial(errand, on(trees.withoutChange, installed), check ? [check] : commands)
      : undefined,
    trees.oldTests && trial(errand, on(trees.oldTests.tree, own), commands),
  ]);
  const files = toWorkspace(repository, workspace, trees.oldTests?.files ?? []);
  return judgeProof({
    obstacle: trees.obstacle,
    withoutChange,
    oldTests: showing && { files, showing },
  });
}

/**
 * The `check` stage calls this too, so that the runs go side by side with its own. They stop once the
 * task has gone on without them, or `isCurrent` says that its check has moved to another tree.
 */
export function proofFor(
  job: Job,
  open: OpenCheckout,
  checked: Checked,
  isCurrent: () => boolean = () => true,
): Promise<Proven | undefined> {
  const { task, parent, boards, proofs, checkRuns } = job;
  const isWanted = (): boolean => {
    const board = boards.held(parent.id);
    const now = board && openTask(board, task.id);
    if (!now || candidateOf(now) !== candidateOf(task)) return false;
    if (stageOf(now).kind === 'check') return isCurrent();
    return stageOf(now).kind === 'prove' && passedOn(now) === checked.tree;
  };
  const key = [parent.id, task.id, candidateOf(task), checked.onto, checked.tree].join('\n');
  proofs.reconsider();
  return proofs.share(key, isWanted, (signal) => {
    signal.addEventListener('abort', () => checkRuns.reconsider());
    return prove({ ...job, signal }, open, checked).catch((error: unknown) =>
      judgeProof({
        obstacle: `the proof could not be run (${head(messageOf(error), SHOWN.preview)})`,
      }),
    );
  });
}

export const proveChange: Work = (job) =>
  withinBudget(job, () =>
    inCheckout(job, async (open): Promise<Command | undefined> => {
      const { base, tip } = changeOf(open);
      const { onto = treeOf(base), tree = tip } =
        sinceWork(attemptOf(job.task), 'check')?.evidence ?? {};
      const proven = await proofFor(job, open, {
        onto,
        tree,
        own: await open.checkout.ignoredChange(),
      });
      return proven && ((draft) => endProof(draft, job.ref, proven));
    }),
  );

/** Runs the task's commands in its own checkout, which holds `checked.tree`, and lets proofs share that. */
export function checkInCheckout(
  job: Job,
  { site, holder }: OpenCheckout,
  checked: Checked,
  signal: AbortSignal,
): Promise<CheckResult | undefined> {
  const isShareable = [checked.own, ...(checked.lent ?? [])].every(isEmptyChange);
  return firstFailure(commandsOf(holder.gates), (command) => {
    const result = runAt(job, site, command, signal).then((ran) =>
      signal.aborted ? undefined : ran,
    );
    if (isShareable) job.checkRuns.offer(runKey(job, holder, checked.tree, command), result);
    return result;
  });
}
