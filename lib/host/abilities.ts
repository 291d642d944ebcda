/** What differs between hosts. Each ability is chosen on its own, by what the host offers. */

import type { SettingsStore } from '../config/settings.ts';
import { type RunShell, runningJobs, runShellBy } from './abilities/execution.ts';
import { offers } from './abilities/offers.ts';
import { installPreset } from './abilities/roster.ts';
import { sourceFor } from './abilities/source.ts';
import { childCapOf, type Resume, resumeBy, type Start, startBy } from './abilities/subagents.ts';
import type { Agent, Context, MessageSource, PluginSource } from './host-types.ts';
import { fileStore, namespaceStore } from './settings-stores.ts';

export interface Abilities {
  readonly start: Start;
  readonly resume: Resume;
  readonly runShell: RunShell;
  /** How many live children the host allows one parent. */
  childCap(): number;
  /** The source as this host's session format stores it. */
  source(source: PluginSource): MessageSource;
  /** The ids of the agent's background jobs that have not ended. */
  runningJobs(agent: Agent): string[];
  readonly installPreset: typeof installPreset;
  settingsStore(home: string, onChange: () => void): Promise<SettingsStore>;
}

/** The host's abilities, or the names of all that it lacks. */
export function detectAbilities(ctx: Context): Abilities | { readonly lacks: string[] } {
  const { subagents, shell, settings, agents } = ctx;
  const [start, resume, runShell] = [startBy(subagents), resumeBy(subagents), runShellBy(shell)];
  if (!start || !resume || !runShell) {
    const lacks = [
      !start && 'a way to start a child (subagents.startActivation or startContinuable)',
      !resume && 'a way to resume a child (subagents.sendMessage or followup)',
      !runShell && 'a way to run a check (shell.execute or run)',
    ];
    return { lacks: lacks.filter((each) => each !== false) };
  }
  return {
    start,
    resume,
    runShell,
    installPreset,
    childCap: () => childCapOf(subagents),
    source: sourceFor(agents),
    runningJobs: (agent) => runningJobs(ctx.get('jobs'), agent),
    settingsStore: offers<Context['settings']>(settings, 'register')
      ? (_home, onChange) => namespaceStore(ctx, onChange)
      : fileStore,
  };
}
