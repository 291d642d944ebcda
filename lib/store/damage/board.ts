/** Repairs a board whose unreadable rows were set aside. */

import { asTaskId, keyOf } from '../../contract/vocabulary.ts';
import { fail } from '../../core/commands/outcome.ts';
import type { Draft } from '../../core/draft.ts';
import { post } from '../../core/inbox.ts';
import { openTask, openTasks } from '../../core/model/board.ts';
import { reportsToOwner } from '../../core/model/task.ts';
import { lostTask, setAsideReason } from './lost.ts';
import type { Flaw } from './set-aside.ts';

const CONSEQUENCES: Partial<Record<Flaw['kind'], string>> = {
  head: "The session's notes, and any pause or raised budget, are lost. Its tasks are unharmed.",
  plan: 'Its tasks are unharmed.',
  notice: 'It was meant for you: orchestration_status shows every result and open request.',
};

function addLost(draft: Draft, key: string): void {
  const open = openTasks(draft.board);
  // A key is in lower case. The tasks that refer to it know how it was spelt.
  const named = open.flatMap(({ after, parts, owner }) => [
    ...after,
    ...parts,
    ...(owner ? [owner] : []),
  ]);
  const id = named.find((each) => keyOf(each) === key) ?? asTaskId(key);
  const parts = open.filter(({ owner }) => owner === id).map((part) => part.id);
  draft.emit({ type: 'task_imported', task: { ...lostTask(id, draft.now), parts } });
}

/** A lost task fails as any does: its parts end, its askers hear, and its dependants are held. */
export function goOnWithout(draft: Draft, flaws: readonly Flaw[]): void {
  for (const { kind, key } of flaws) if (kind === 'task') addLost(draft, key);
  for (const { plan: id } of openTasks(draft.board))
    if (!draft.board.plans.has(id))
      draft.emit({ type: 'plan_opened', plan: { id, startedAt: draft.now, failed: [] } });
  for (const flaw of flaws) {
    const task = flaw.kind === 'task' ? openTask(draft.board, flaw.key) : undefined;
    if (task) fail(draft, task.id, 'interrupted', setAsideReason(flaw));
    if (task && !reportsToOwner(task)) continue;
    const text = `${setAsideReason(flaw)} ${CONSEQUENCES[flaw.kind] ?? ''}`.trim();
    post(draft, undefined, { text, wake: flaw.kind === 'notice' ? 'now' : 'never' });
  }
}
