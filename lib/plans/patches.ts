/** The work of a run that has not landed, which would be lost with a CI runner's disk. */

import { isUtf8 } from 'node:buffer';
import { requireRepository } from '../app/workspace.ts';
import type { RunReport } from '../contract/report.ts';
import { keyOf, type ParentId } from '../contract/vocabulary.ts';
import { type Span, unacceptedSpans } from '../core/model/result.ts';
import { attemptOf } from '../core/model/task.ts';
import type { Services } from '../engine/job.ts';
import { treesOf } from '../git/changes.ts';
import { encryptedAmong } from '../git/encrypted.ts';
import { git } from '../git/run.ts';
import { differences, partOfChange } from '../git/trees.ts';
import { readable } from '../system/entries.ts';
import { cutSecrets } from '../system/known-secrets.ts';

const MOST_MB = 50;

/** For `git apply` in the repository's root. Files that git encrypts are left out, since a report is not secret. */
async function patchOf(
  app: Services,
  workspace: string,
  span: Span,
  mostOutputMb: number,
): Promise<string> {
  const repository = await requireRepository(app, workspace);
  const { raw, shadow } = repository;
  const trees = await treesOf(repository, workspace, span);
  const paths = (await differences(raw, ...trees)).map(({ path }) => readable(path));
  const secret = new Set(await encryptedAmong(shadow.options, trees, paths));
  const tip = await partOfChange(
    raw,
    trees,
    paths.filter((path) => !secret.has(path)),
  );
  const print = (config: Record<string, string> = {}): Promise<Buffer> =>
    git(['diff-tree', '-r', '-p', '--binary', trees[0], tip], {
      ...raw,
      mostOutputMb,
      config: { ...raw.config, 'core.quotePath': 'true', ...config },
    });
  const patch = await print();
  // JSON holds only Unicode, and git gives a binary file in base 85.
  return (isUtf8(patch) ? patch : await print({ 'diff.default.binary': 'true' })).toString();
}

/** The patches by task id. One that cannot be made is named in a warning. */
export async function patchesOf(
  app: Services,
  parentId: ParentId,
  { tasks }: RunReport,
): Promise<Map<string, string>> {
  const { workspace = '' } = app.boards.peek(parentId)?.head ?? {};
  const patches = new Map<string, string>();
  let room = MOST_MB;
  for (const { id, status, changed } of tasks) {
    const task =
      status !== 'done' && changed.length > 0 ? app.ledger.recall(parentId, keyOf(id)) : undefined;
    const [span] =
      task?.isolated && !task.outcome?.undone
        ? unacceptedSpans(task, attemptOf(task).change.tip)
        : [];
    const patch =
      span &&
      (await app.warnings.unlessDone(`The report lacks the patch of ${id}`, () =>
        patchOf(app, workspace, span, Math.max(0, room)),
      ));
    if (patch) patches.set(id, cutSecrets(patch));
    room -= (patch?.length ?? 0) / 2 ** 20;
  }
  return patches;
}

export const withPatches = (
  report: RunReport,
  patches: ReadonlyMap<string, string>,
): RunReport => ({
  ...report,
  tasks: report.tasks.map((task) =>
    task.status === 'done' ? task : { ...task, patch: patches.get(task.id) },
  ),
});
