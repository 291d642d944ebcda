/** Work that waits for the user's git, or for room on the disk. It keeps no slot and uses no time. */

import type { Hold } from '../../contract/records.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../inbox.ts';
import { openTask } from '../model/board.ts';
import { heldTasks, waitsForUser } from '../model/holds.ts';
import type { StageRef } from '../model/stage.ts';
import { secondsUncharged } from '../model/task.ts';
import { holdsNotice } from '../text/holds.ts';
import { charge } from './usage.ts';

/** Replaces the one notice that lists all held tasks. It wakes the orchestrator only if a hold needs the user. */
function restateHolds(draft: Draft): void {
  withdraw(draft, undefined, topics.holds);
  const held = heldTasks(draft.board).filter(({ hold }) => hold.kind !== 'room');
  if (held.length === 0) return;
  const plan = held.find(waitsForUser)?.plan;
  const text = holdsNotice(held);
  post(draft, undefined, { text, plan, wake: plan ? 'plan' : 'never', topic: topics.holds });
}

/** The stage goes back to the queue, and begins afresh once the hold is lifted. */
export function holdStage(draft: Draft, ref: StageRef, hold: Hold): void {
  const task = draft.taskAt(ref);
  if (!task) return;
  charge(draft, task.id, { seconds: secondsUncharged(task, draft.now) });
  draft.emit({ type: 'stage_requeued', id: task.id });
  draft.emit({ type: 'hold_set', id: task.id, hold });
  restateHolds(draft);
}

/** Lifts the hold, or gives it another reason. */
export function replaceHold(draft: Draft, id: TaskId, hold?: Hold): void {
  if (!openTask(draft.board, id)?.hold) return;
  draft.emit({ type: 'hold_set', id, hold });
  restateHolds(draft);
}
