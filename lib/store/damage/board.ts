/** Decides how a board goes on without its unreadable rows. The ledger stores the decision. */

import type { ParentId } from '../../contract/vocabulary.ts';
import { fail } from '../../core/commands/outcome.ts';
import { type Change, Draft, type Rules, type World } from '../../core/draft.ts';
import { post } from '../../core/inbox.ts';
import { type Board, openTask, openTasks } from '../../core/model/board.ts';
import { reportsToOwner } from '../../core/model/task.ts';
import type { Database } from '../database.ts';
import { salvage } from './salvage.ts';
import type { Flaw } from './set-aside.ts';
import { standInTask } from './stand-ins.ts';
import { noLongerWaits, setAsideNotice, setAsideReason } from './texts.ts';

/** Mending starts no work, so it has no use for the settings. */
const NO_RULES: Rules = { slots: 0, maxRework: 0, maxDispatches: 0, lessons: false };

function addStandIns(db: Database, draft: Draft, parentId: ParentId, keys: string[]): void {
  if (keys.length === 0) return;
  const known = salvage(db, parentId);
  for (const key of keys) {
    const task = standInTask(db, parentId, key, draft.now, known.get(key));
    draft.emit({ type: 'task_imported', task });
  }
}

/** A stand-in fails as any task does: its parts end, its askers hear, its dependants are held. */
function tell(draft: Draft, flaw: Flaw): void {
  const task = flaw.kind === 'task' ? openTask(draft.board, flaw.key) : undefined;
  if (task) fail(draft, task.id, 'interrupted', setAsideReason(flaw) + noLongerWaits(task.after));
  if (task && !reportsToOwner(task)) return;
  const wake = flaw.kind === 'notice' ? 'now' : 'never';
  post(draft, undefined, { text: setAsideNotice(flaw), wake });
}

/** `board` holds all that could be read, and `flaws` names the rest. */
export function mendBoard(
  db: Database,
  board: Board,
  flaws: readonly Flaw[],
  finished: Pick<World, 'recall' | 'recallPlan'>,
): Change {
  // As after a restart, the time since the last event is not charged to any task.
  const draft = new Draft(board, { ...finished, now: board.head.updatedAt, rules: NO_RULES });
  const keys = flaws.filter(({ kind }) => kind === 'task').map(({ key }) => key);
  addStandIns(db, draft, board.parentId, keys);
  for (const { plan: id } of openTasks(draft.board)) {
    if (draft.board.plans.has(id)) continue;
    const { startedAt = draft.now, failed = [] } = draft.findPlan(id) ?? {};
    draft.emit({ type: 'plan_opened', plan: { id, startedAt, failed } });
  }
  for (const flaw of flaws) tell(draft, flaw);
  return draft.change();
}
