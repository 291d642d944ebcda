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
import type { Job } from '../engine/job.ts';
import { fromWorkspace, toWorkspace, withoutSpan } from '../workspace/changes.ts';
import type { Ignored } from '../workspace/ignored.ts';
import { proofTrees } from '../workspace/proof-trees.ts';
import type { Repository } from '../workspace/repository.ts';
import { testsIn } from '../workspace/rules.ts';
import { evaluateOnce } from './verdict.ts';

/** Ended by `timeout`, never started, or killed from outside, as for lack of memory. */
const UNFINISHED = [null, 124, 126, 127, 130, 137, 143];
const NOTHING_TESTED =
  /^No tests? (files )?found|\bno tests ran in\b|^(=+ )?\d+ deselected in\b|No space left on device/m;

/** Only the commands' own failure shows anything, and not that of an install or of `setup`. */
function showingOf(result: CheckResult | undefined, commands: readonly string[]): Showing {
  if (!result || 'error' in result) return 'nothing';
  if (result.exitCode === 0) return 'passes';
  const isVoid =
    !commands.includes(result.command ?? '') ||
    UNFINISHED.includes(result.exitCode) ||
    NOTHING_TESTED.test(result.output);
  return isVoid ? 'nothing' : 'fails';
}

/** The tree without all that the task has landed before, so that the proof speaks for its whole change. */
async function withoutEarlierWork(
  { parent, task: holder }: Job,
  repository: Repository,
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

interface Subject {
  readonly onto: string;
  readonly tree: string;
  /** The user's ignored files, which are listed anew where they are not given. */
  readonly user?: Ignored;
}

async function prove(job: Job, repository: Repository, subject: Subject): Promise<Proven> {
  const { task: holder } = job;
  const { onto, tree: tip } = subject;
  const { workspace } = job.parent;
  const commands = commandsOf(holder.gates);
  const isTestFile = testsIn(holder, workspace, repository.root);
  const isTest = (path: string): boolean =>
    toWorkspace(repository, workspace, [path]).some(isTestFile);
  const base = await withoutEarlierWork(job, repository, onto);
  const [folder] = fromWorkspace(repository, workspace, ['']);
  const trees = await proofTrees(repository.raw, { base, onto, tip, isTest, commands, folder });
  if (!trees)
    return spansInTree(holder).length > 0
      ? judgeProof({ obstacle: 'nothing of its change is left' })
      : { proof: 'unchanged', because: 'no file changed' };
  const user = subject.user ?? (await repository.listIgnored());
  // New tests may need a package that the change adds, and would fail for want of it alone.
  const common = {
    purpose: 'proof',
    repository,
    terms: holder,
    onto: base,
    packagesOf: tip,
  } as const;
  const runOn = async (tree: string, own: readonly string[]): Promise<Showing> =>
    showingOf(await evaluateOnce(job, { ...common, tree, commands: own }, user), own);
  const { check } = holder.gates;
  const files = toWorkspace(repository, workspace, trees.oldTests?.files ?? []);
  const [withoutChange, showing] = await Promise.all([
    trees.withoutChange ? runOn(trees.withoutChange, check ? [check] : commands) : undefined,
    trees.oldTests && runOn(trees.oldTests.tree, commands),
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
  repository: Repository,
  checked: Subject,
  isCurrent: () => boolean = () => true,
): Promise<Proven | undefined> {
  const { task, parent, boards, proofs, checkRuns } = job;
  const isWanted = (): boolean => {
    const now = boards.heldTask(parent.id, task.id);
    if (!now || now.hold || candidateOf(now) !== candidateOf(task)) return false;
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
    return prove({ ...job, signal }, repository, checked).catch((error: unknown) =>
      judgeProof({
        obstacle: `the proof could not be run (${head(messageOf(error), SHOWN.preview)})`,
      }),
    );
  });
}
