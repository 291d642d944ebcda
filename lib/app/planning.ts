/**
 * The host's plan mode. Writers that were accepted before it wait in the queue. The orchestrator gets
 * no new one accepted, since that would start when the mode ends even if the user had rejected the plan.
 */

import type { Draft } from '../core/draft.ts';
import { type Board, openTasks } from '../core/model/board.ts';
import { quote, Refusal } from '../core/refusal.ts';
import type { Call } from './call.ts';

export function setPlanning(draft: Draft, isPlanning: boolean): void {
  if (isPlanning !== Boolean(draft.board.head.planning))
    draft.emit({ type: 'planning_set', planning: isPlanning || undefined });
}

const openWriters = (board: Board) => openTasks(board).filter(({ access }) => access === 'write');

/**
 * Refuses any command that opens a writer in plan mode. It compares the board before and after, so
 * it covers every tool.
 */
export const mindingPlanMode = (call: Call): Call => ({
  ...call,
  execute: (command) =>
    call.execute((draft) => {
      if (!draft.board.head.planning) return command(draft);
      const before = new Set(openWriters(draft.board).map(({ id }) => id));
      const result = command(draft);
      const opened = openWriters(draft.board).find(({ id }) => !before.has(id));
      if (!opened) return result;
      throw new Refusal(
        'wrong_state',
        `${quote(opened.agent)} writes, and no writer starts in plan mode. ` +
          'Use read-only roles, or present your plan first.',
      );
    }),
});
