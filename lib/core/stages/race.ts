/** The `race` stage: tries at one task, side by side, each with a child and a checkout of its own. */

import { say } from '../../contract/messages.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import { cancelParts, fail, succeed } from '../commands/outcome.ts';
import { addPart } from '../commands/tasks.ts';
import type { Draft } from '../draft.ts';
import { post } from '../inbox.ts';
import { needsJob } from '../model/board.ts';
import type { StageRef } from '../model/stage.ts';
import { attemptOf, isOpen, reasonOf, stageOf, statusOf, type Task } from '../model/task.ts';
import { closeStage, startUnlessQueued } from './record.ts';
import { STAGE_KINDS } from './table.ts';

/**
 * Whose children get what is sent to a task: its tries while they race, or else its own. A try that
 * has failed is among them, since the task goes on with its child if the others do no better.
 */
export const addressees = (draft: Draft, task: Task): Task[] =>
  isOpen(task) && stageOf(task).kind === 'race' && task.parts.length > 0
    ? task.parts.map((id) => draft.task(id))
    : [task];

/** Call as the stage starts, so that no later task takes the slot that was found for it. */
export function startTries(draft: Draft, owner: Task): void {
  const { agent, access, prompt, writes, gates, setup, tests, model, inbox } = owner;
  const spec = {
    agent,
    access,
    prompt,
    writes,
    gates,
    setup,
    tests,
    model,
    protected: owner.protected,
    reports: owner.reports,
    usersRequest: owner.usersRequest,
    target: owner.target,
    takesTurns: owner.takesTurns,
    role: owner.role,
    images: owner.images,
  };
  for (let rank = 0; rank < (owner.tries ?? 0); rank += 1) {
    const { id } = addPart(draft, owner.id, {
      ...spec,
      rank,
      name: 'try',
      kind: 'try',
      isolated: true,
    });
    for (const { text, wake, topic } of inbox) post(draft, id, { text, wake, topic });
    for (const text of owner.amendments ?? []) draft.emit({ type: 'brief_amended', id, text });
  }
  const noticeIds = inbox.map(({ id }) => id);
  if (noticeIds.length > 0) draft.emit({ type: 'notices_withdrawn', to: owner.id, noticeIds });
}

/** The owner goes on with the try's child, change and checkout, so all that follows is as for any task. */
function adopt(draft: Draft, ownerId: TaskId, { id }: Task): void {
  closeStage(draft, ownerId, { outcome: 'decided' });
  const chosen = draft.task(id);
  draft.emit({
    type: 'try_adopted',
    id: ownerId,
    from: id,
    adopted: attemptOf(chosen),
    notesSeen: chosen.notesSeen,
  });
  draft.emit({ type: 'child_released', id });
  // The try's unread notices move to the owner, which has its child now.
  for (const { text, wake, topic } of chosen.inbox) post(draft, ownerId, { text, wake, topic });
}

/** Call once a try has passed all its gates. */
export function win(draft: Draft, winner: Task): void {
  succeed(draft, winner.id);
  const owner = draft.task(winner.owner ?? '');
  cancelParts(draft, owner, say('why.lostRace', winner));
  adopt(draft, owner.id, winner);
  draft.emit({ type: 'stage_entered', id: owner.id, kind: 'land', round: stageOf(winner).round });
  startUnlessQueued(draft, owner.id);
}

/** Once all its tries have failed, fails the task as the one that got furthest did. */
export function advanceRace(draft: Draft, ref: StageRef): void {
  const owner = draft.taskAt(ref);
  if (!owner || !needsJob(draft.board, owner)) return;
  const stageReachedBy = (task: Task): number =>
    statusOf(task) === 'failed' ? STAGE_KINDS.indexOf(stageOf(task).kind) : -1;
  const [best] = owner.parts
    .map((id) => draft.task(id))
    .sort((a, b) => stageReachedBy(b) - stageReachedBy(a));
  if (!best) return;
  const { cause = 'interrupted' } = best.outcome ?? {};
  adopt(draft, owner.id, best);
  fail(
    draft,
    owner.id,
    cause,
    say('why.race', { count: owner.tries ?? 0, reason: reasonOf(best) }),
  );
}
