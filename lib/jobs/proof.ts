/** Runs a task's check without its change, and with the old tests. No model is asked anything. */

import { SHOWN } from '../core/limits.ts';
import { candidateOf, passedOn } from '../core/model/gates.ts';
import { spansInTree } from '../core/model/result.ts';
import { commandsOf } from '../core/model/spec.ts';
import { stageOf } from '../core/model/task.ts';
import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import type { Proven, Showing } from '../core/stages/prove.ts';
import { judgeProof } from '../core/stages/prove.ts';
import { head } from '../core/text/excerpt.ts';
import type { Errand, Job } from '../engine/job.ts';
import { fromWorkspace, toWorkspace, withoutSpan } from '../workspace/changes.ts';
import { dependencyFolderOf } from '../workspace/ignored.ts';
import type { IgnoredChange } from '../workspace/mirror.ts';
import { narrowed } from '../workspace/mirror.ts';
import { proofTrees } from '../workspace/proof-trees.ts';
import { testsIn } from '../workspace/rules.ts';
import type { Checked } from './check-runs.ts';
import { checkInSpare } from './check-runs.ts';
import type { OpenCheckout, Spare } from './checkout.ts';

/** Ended by `timeout`, never started, or killed from outside, as for lack of memory. */
const UNFINISHED = [null, 124, 126, 127, 130, 137, 143];
const NOTHING_TESTED =
  /^No tests? (files )?found|\bno tests ran in\b|^(=+ )?\d+ deselected in\b|No space left on device/m;

function showingOf(result: CheckResult | undefined): Showing {
  if (!result || 'error' in result) return 'nothing';
  if (result.exitCode === 0) return 'passes';
  const isVoid = UNFINISHED.includes(result.exitCode) || NOTHING_TESTED.test(result.output);
  return isVoid ? 'nothing' : 'fails';
}

/** The tree without all that the task has landed before, so that the proof speaks for its whole change. */
async function withoutEarlierWork(
  { parent }: Errand,
  { repository, holder }: OpenCheckout,
  onto: string,
): Promise<string> {
  let tree = onto;
  for (const span of spansInTree(holder).toReversed()) {
    const merged = await withoutSpan(repository, parent.workspace, span, tree);
    if (merged.conflicts.length > 0) break;
    tree = merged.tree;
  }
  return tree;
}

/** The ignored files are listed anew where they are not given. */
type Subject = Pick<Checked, 'onto' | 'tree'> & Partial<Checked>;

async function prove(errand: Errand, open: OpenCheckout, subject: Subject): Promise<Proven> {
  const { repository, holder, checkout } = open;
  const { onto, tree: tip, lent = [] } = subject;
  const { workspace } = errand.parent;
  const commands = commandsOf(holder.gates);
  const isTestFile = testsIn(holder, workspace, repository.root);
  const isTest = (path: string): boolean =>
    toWorkspace(repository, workspace, [path]).some(isTestFile);
  const base = await withoutEarlierWork(errand, open, onto);
  const [folder] = fromWorkspace(repository, workspace, ['']);
  const trees = await proofTrees(repository.raw, { base, onto, tip, isTest, commands, folder });
  if (!trees)
    return spansInTree(holder).length > 0
      ? judgeProof({ obstacle: 'nothing of its change is left' })
      : { proof: 'unchanged', because: 'no file changed' };
  const own = subject.own ?? (await checkout.ignoredChange());
  const user = subject.user ?? (await repository.listIgnored());
  const on = (shown: string, ignored: IgnoredChange): Spare => ({
    repository,
    holder,
    footing: { base, shown },
    ignored: [...lent, ignored],
  });
  // Its tests may need what it installed. What it built holds the change, and must stay out.
  const installed = narrowed(own, (path) => dependencyFolderOf(path) !== undefined);
  const { check } = holder.gates;
  const files = toWorkspace(repository, workspace, trees.oldTests?.files ?? []);
  const [withoutChange, showing] = await Promise.all([
    trees.withoutChange
      ? checkInSpare(
          errand,
          on(trees.withoutChange, installed),
          user,
          check ? [check] : commands,
        ).then(showingOf)
      : undefined,
    trees.oldTests &&
      checkInSpare(errand, on(trees.oldTests.tree, own), user, commands, files).then(showingOf),
  ]);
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
  checked: Subject,
  isCurrent: () => boolean = () => true,
): Promise<Proven | undefined> {
  const { task, parent, boards, proofs, checkRuns } = job;
  const isWanted = (): boolean => {
    const now = boards.heldTask(parent.id, task.id);
    if (!now || candidateOf(now) !== candidateOf(task)) return false;
    // A job that is stopped within its own stage has lost its session.
    if (job.signal.aborted && stageOf(now).number === job.ref.stage) return false;
    if (stageOf(now).kind === 'check') return isCurrent();
    return stageOf(now).kind === 'prove' && passedOn(now) === checked.tree;
  };
  const key = [parent.id, task.id, candidateOf(task), checked.onto, checked.tree].join('\n');
  job.signal.addEventListener('abort', () => proofs.reconsider(), { once: true });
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
