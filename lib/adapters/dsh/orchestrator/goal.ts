/** The host's `/goal` prompts an agent again each time that it goes idle, until the goal is complete. */

import type { Agent, Context } from '../host-types.ts';

export function isDrivenByGoal(ctx: Context, agent: Agent): boolean {
  const goal = ctx.get('goals')?.get(agent);
  return goal?.phase === 'active' && goal.activation === 'armed';
}

/** Stops the rounds until the user resumes the goal, as the host itself does after an error. */
export function disarmGoal(ctx: Context, agent: Agent): void {
  if (isDrivenByGoal(ctx, agent)) ctx.get('goals')?.disarm(agent);
}
