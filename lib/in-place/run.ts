/** A run in the user's own tree. Marks from before and after it tell which files a writer changed. */

import type { Command } from '../core/draft.ts';
import { attemptOf } from '../core/model/task.ts';
import type { Job } from '../engine/job.ts';
import { protectedIn } from '../engine/policy/path-rules.ts';
import { type Workplace, workspaceSite } from '../engine/site.ts';
import { filesWithin, withoutSpan } from '../git/changes.ts';
import { markOf, readMark, treeOf } from '../git/marks.ts';
import type { Repository } from '../git/repository.ts';
import { attemptIndexOf, type Listing, listChanges, straysByBase } from './changes.ts';

/** Tracking is an aid: outside git, or if git fails, the task goes on without it. */
export function tracking<Result>(
  { repositories, warnings, parent: { workspace } }: Job,
  work: (repository: Repository) => Promise<Result>,
): Promise<Result | undefined> {
  return warnings.unlessDone(`Changed files in ${workspace} are not recorded`, async () => {
    const repository = await repositories.open(workspace);
    return repository && work(repository);
  });
}

/** Lists what runs that were cut off had changed, up to `tip`. */
async function overdueListings(job: Job, repository: Repository, tip: string): Promise<Listing[]> {
  const listings = job.task.attempts.map(async ({ change: { unlistedSince } }, attempt) =>
    unlistedSince
      ? [
          {
            attempt,
            tip,
            files: await filesWithin(repository, job.parent.workspace, [unlistedSince, tip]),
          },
        ]
      : [],
  );
  return (await Promise.all(listings)).flat();
}

/** The tree at `mark` without the attempt's change, so that what others did between its runs is not its own. */
async function newBase(
  { task, parent }: Job,
  repository: Repository,
  mark: string,
): Promise<string | undefined> {
  const { base, tip, files, unlistedSince } = attemptOf(task).change;
  if (
    !base ||
    !tip ||
    unlistedSince ||
    treeOf(tip) === treeOf(mark) ||
    (await repository.whyNoMerging())
  )
    return undefined;
  const span = { from: base, to: tip, files };
  const { tree, conflicts } = await withoutSpan(repository, parent.workspace, span, treeOf(mark));
  return conflicts.length === 0 ? markOf(tree, readMark(base).commit) : undefined;
}

/** Returns the mark from before the run. */
async function markWorkspace(job: Job): Promise<string | undefined> {
  const { id } = job.ref;
  const found = await tracking(job, async (repository) => {
    const mark = await repository.mark();
    return {
      mark,
      overdue: await overdueListings(job, repository, mark),
      base: await newBase(job, repository, mark),
    };
  });
  if (!found) return undefined;
  const { mark, overdue, base } = found;
  await job.record((draft) => {
    for (const listing of overdue) listChanges(draft, id, listing);
    if (!draft.taskAt(job.ref)) return;
    if (base) draft.emit({ type: 'change_rebased', id, base, tip: mark });
    draft.emit({ type: 'workspace_marked', id, mark });
  });
  return mark;
}

/** The files outside the task's `writes` that an earlier run changed, and that are as they were. */
async function undoneStrays(job: Job, repository: Repository, tip: string): Promise<string[]> {
  const undone = [...straysByBase(job.task)].map(async ([base, strays]) => {
    const differing = await filesWithin(repository, job.parent.workspace, [base, tip]);
    return strays.filter((file) => !differing.includes(file));
  });
  return (await Promise.all(undone)).flat();
}

const changesSince = (job: Job, mark: string): Promise<Command | undefined> =>
  tracking(job, async (repository): Promise<Command> => {
    const { task, ref } = job;
    const tip = await repository.mark();
    const files = await filesWithin(repository, job.parent.workspace, [mark, tip]);
    const undone = await undoneStrays(job, repository, tip);
    const forbidden = files.filter(protectedIn(task, job.parent.workspace, repository.root));
    return (draft) => {
      if (forbidden.length > 0)
        draft.emit({
          type: 'protection_checked',
          id: ref.id,
          attempt: attemptIndexOf(task, ref),
          forbidden,
        });
      listChanges(draft, ref.id, { attempt: attemptIndexOf(task, ref), files, tip });
      if (undone.length > 0) draft.emit({ type: 'files_reverted', id: ref.id, files: undone });
    };
  });

export function beginInPlace(job: Job): Workplace {
  // Taken while the child's first request is under way; its tools wait for it.
  const marking = job.task.access === 'write' ? markWorkspace(job) : undefined;

  // Until its last mark is taken, a landing would count among the files that it changed.
  const end = marking && job.writersInPlace.begin(job.task.id, job.parent.workspace);
  return {
    site: workspaceSite(job.parent),
    ready: Promise.allSettled([marking]),
    async end() {
      try {
        const mark = await marking;
        return mark ? await changesSince(job, mark) : undefined;
      } finally {
        end?.();
      }
    },
  };
}
