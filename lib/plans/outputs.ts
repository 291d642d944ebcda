/**
 * Makes the branch and the report when a background run ends. The request is in the ledger, so a
 * restart loses neither.
 */

import type { App } from '../app/app.ts';
import { isIdle } from '../app/sessions.ts';
import { requireRepository } from '../app/workspace.ts';
import type { Draft } from '../core/draft.ts';
import type { Board, Owed } from '../core/model/board.ts';
import { tipOfBranch } from '../git/branches.ts';
import { patchesOf, withPatches } from './patches.ts';
import { writeRunReport } from './report.ts';
import { finishRun, reportPathOf } from './users-run.ts';

function setOwed(draft: Draft, plan: string, owed?: Owed): void {
  const others = draft.board.head.owed?.filter((each) => each.plan !== plan) ?? [];
  draft.emit({ type: 'outputs_owed', owed: owed ? [...others, owed] : others });
}

export const owe = (draft: Draft, owed: Owed): void => setOwed(draft, owed.plan, owed);

/** It has ended, or is stuck behind a failure. */
function isOver(app: App, board: Board, { plan: id }: Owed): boolean {
  const plan = board.plans.get(id);
  return !plan || (plan.failed.length > 0 && isIdle(app, board));
}

async function deliver(
  app: App,
  { parentId, head: { workspace = '' } }: Board,
  owed: Owed,
): Promise<void> {
  const { boards } = app;
  try {
    const exists =
      !!owed.branch && !!(await tipOfBranch(await requireRepository(app, workspace), owed.branch));
    if (owed.branch && !exists)
      boards.execute(parentId, (draft) => owe(draft, { ...owed, isBranching: true }));
    const branch = exists && owed.isBranching ? undefined : owed.branch;
    const { report } = await finishRun(app, parentId, owed.plan, { branch });
    const path = reportPathOf(workspace, owed);
    const patches = path ? await patchesOf(app, parentId, report) : new Map<string, string>();
    // What went wrong while the host was closing says nothing of the run.
    if (!boards.held(parentId)) return;
    if (path) writeRunReport(path, withPatches(report, patches));
    if (owed.branch && report.problems.length > 0) throw new Error(report.problems.join(' '));
  } finally {
    if (boards.held(parentId)) boards.execute(parentId, (draft) => setOwed(draft, owed.plan));
  }
}

export function deliverOutputs(app: App): void {
  const underWay = new Set<string>();
  app.boards.onCommit((parentId) => {
    const board = app.boards.held(parentId);
    for (const owed of board?.head.owed ?? []) {
      if (!board || underWay.has(owed.plan) || !isOver(app, board, owed)) continue;
      underWay.add(owed.plan);
      // Deferred, since it commits too.
      const work = (): Promise<void> => Promise.resolve().then(() => deliver(app, board, owed));
      void app.warnings
        .unlessDone("A run's branch or report could not be made", work)
        .finally(() => underWay.delete(owed.plan));
    }
  });
}
