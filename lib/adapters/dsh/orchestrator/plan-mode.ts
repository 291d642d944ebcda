/** Keeps each board in step with its session's plan mode, in which no writer starts. */

import type {} from '@deepseek-ai/dsh-plan-mode';
import { setPlanning } from '../../../app/planning.ts';
import { asParentId, type ParentId } from '../../../contract/vocabulary.ts';
import type { Bridge } from '../bridge.ts';
import type { Agent, Context } from '../host-types.ts';
import type { Members } from '../members.ts';

/** `/plan` during a turn is logged as a change of mode only at the next step, if there is one. */
const MAY_CHANGE_MODE = ['plan/mode', 'command/done'];

function isPlanning(ctx: Context, agent: Agent): boolean {
  const service = ctx.get('agentPresets')?.serviceFor(agent, 'planMode') ?? ctx.get('planMode');
  const mode = service?.get(agent);
  return mode?.pending ?? mode?.active ?? false;
}

export function followPlanMode({ ctx, app }: Bridge, members: Members): void {
  const follow = (id: ParentId): void => {
    const agent = members.parent(id)?.agent;
    if (agent && app.boards.held(id))
      void app.boards.report(id, (draft) => setPlanning(draft, isPlanning(ctx, agent)));
  };
  // A commit without a change is a board being taken over. The queue looks at it only after this.
  ctx.effect(() => app.boards.onCommit((id, change) => change || follow(id)));
  ctx.on('session/event', (session, { type }) => {
    // The host's own listeners must have seen the event before the mode is read.
    if (MAY_CHANGE_MODE.includes(type)) queueMicrotask(() => follow(asParentId(session.id)));
  });
}
