/** From the host's reasons for ending a turn to the causes of a task. */

import { say } from '../../../contract/messages.ts';
import { type Answers, FLAWS, type Flaw } from '../../../core/answers.ts';
import { isRecord } from '../../../core/records.ts';
import { messageOf } from '../../../core/refusal.ts';
import type { Ending } from '../../../core/stages/work.ts';
import type { Context, SessionId, TurnEndReason } from '../host-types.ts';

export const DISPOSED: Ending = {
  kind: 'disposed',
  reason: 'The host disposed of the child before it finished.',
};

export const STOPPED_IN_QUEUE: Ending = {
  kind: 'interrupted',
  reason: "The user's own turn with the child was cut short before the task's message was read.",
};

export function endingOfAbort(cause: unknown): Ending {
  const kind = isRecord(cause) ? cause.kind : undefined;
  if (kind === 'user') return { kind: 'interrupted', reason: say('why.userStopped') };
  if (kind === 'hook')
    return { kind: 'interrupted', reason: 'A hook of the host stopped the child.' };
  return DISPOSED;
}

const endingOfFlaw = (flaw: Flaw): Ending => ({
  kind: FLAWS[flaw].cause,
  reason: FLAWS[flaw].reason,
});

export function endingOfTurn(reason: TurnEndReason, { report, flaw }: Answers): Ending {
  switch (reason.kind) {
    case 'completed':
      return report ? { kind: 'completed', text: report } : endingOfFlaw(flaw ?? 'empty');
    case 'error':
      return { kind: 'model_error', reason: `${reason.error.code}: ${reason.error.message}` };
    case 'max-tokens':
      return endingOfFlaw('cut');
    case 'blocked':
      return {
        kind: 'refused',
        reason: "The host or one of its plugins rejected the child's step.",
      };
    case 'aborted':
      return endingOfAbort(reason.reason);
    case 'interrupted':
      return { kind: 'interrupted', reason: "The child's turn was cut off." };
    default:
      // Other plugins and later hosts may add reasons.
      return {
        kind: 'ambiguous',
        reason: `The turn ended with ${JSON.stringify(reason)}: either finished or failed.`,
      };
  }
}

/** For a child that went idle without a `turn/end` event reaching the plugin: its log may hold one. */
export async function storedEnding(
  ctx: Context,
  id: SessionId,
  turn: number | undefined,
  answers: Answers,
): Promise<Ending> {
  let trouble = 'its log holds no finished turn';
  try {
    const { events } = await ctx.sessionQuery.readSession(id);
    const end = events.findLast((event) => event.type === 'turn/end' && event.data.turn === turn);
    if (end?.type === 'turn/end') return endingOfTurn(end.data.reason, answers);
  } catch (error) {
    trouble = `its log could not be read (${messageOf(error)})`;
  }
  return {
    kind: 'ambiguous',
    reason: `The child stopped, but ${trouble}. It either completed, was interrupted or met a model error.`,
  };
}
