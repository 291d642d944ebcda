/** What a task's proof is about. */

import { spansInTree } from '../../core/model/result.ts';
import { commandsOf } from '../../core/model/spec.ts';
import type { Job } from '../../engine/job.ts';
import { testsIn } from '../../engine/policy/path-rules.ts';
import { fromWorkspace, toWorkspace, withoutSpan } from '../../git/changes.ts';
import type { Repository } from '../../git/repository.ts';
import type { ProofSubject } from './trees.ts';

/** The tree without all that the task has landed before, so that the proof speaks for its whole change. */
export async function withoutEarlierWork(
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

export function proofSubjectOf(
  { task, parent: { workspace } }: Job,
  repository: Repository,
  trees: Pick<ProofSubject, 'base' | 'onto' | 'tip'>,
): ProofSubject {
  const isTestFile = testsIn(task, workspace, repository.root);
  return {
    ...trees,
    isTest: (path) => toWorkspace(repository, workspace, [path]).some(isTestFile),
    commands: commandsOf(task.gates),
    folder: fromWorkspace(repository, workspace, [''])[0],
  };
}
