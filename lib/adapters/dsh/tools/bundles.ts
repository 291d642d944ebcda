/** Keeps the host's optional bundles and its code mode from opening a way round a task's gates. */

import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt';
import type { Agent, Context, ToolExecution } from '../host-types.ts';
import type { Undo } from '../patches/method.ts';

/** In code mode an agent's only tool, which runs a program that calls the others. */
export const RUN_CODE = 'run_code';

/** Agent Teams is a second way to delegate, and work in a worktree is in no task's change. */
export const BUNDLED_TOOLS =
  /^(spawn_teammate|wait_agent|team_task_.+|(create|enter|exit)_worktree)$/;

const isNotForTeams = ({ name }: { name: string }): boolean => !name.startsWith('team:');

export const withoutTeamPrompt = (assembly: PromptAssembly): PromptAssembly => ({
  ...assembly,
  sections: assembly.sections.filter(isNotForTeams),
  contexts: assembly.contexts.filter(isNotForTeams),
});

/**
 * Takes tools away from one agent. The host refuses to restrict a tool that was registered on the agent
 * itself, as those of Agent Teams are. These are left to the guard, and to the prompt's own filter.
 */
export function restrictTools({ tools }: Context, agent: Agent, names: readonly string[]): Undo {
  const allowAgain = agent.ctx.tools.restrict({ allow: [] });
  const deny = names.filter((name) => !tools.get(name, agent));
  allowAgain();
  return agent.ctx.tools.restrict({ deny });
}

/**
 * For a child. A program can write files and start processes without calling a tool, so no guard would
 * see it, and hosts before 0.2 run it outside the sandbox.
 */
export function leaveCodeMode({ tools }: Context, agent: Agent): Undo {
  return tools.get(RUN_CODE, agent) ? agent.ctx.tools.presentAs('native') : () => {};
}

/** In code mode the host turns away any call that does not name a program as its caller. */
export const callerFor = ({ tools }: Context, agent: Agent): ToolExecution['parent'] =>
  tools.get(RUN_CODE, agent) && (Symbol('dsh-sisyphus') as ToolExecution['token']);
