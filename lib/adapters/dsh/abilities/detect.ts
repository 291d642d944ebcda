/** What differs between hosts. Each ability is chosen on its own, by what the host offers. */

import { fileStore } from '../../../app/settings-store.ts';
import type { SettingsStore } from '../../../config/settings.ts';
import type { Agent, Context, MessageSource, PluginSource } from '../host-types.ts';
import { namespaceStore } from '../setup/settings-stores.ts';
import {
  type ListTools,
  listToolsBy,
  type RunShell,
  runningJobs,
  runShellBy,
} from './execution.ts';
import { offers } from './offers.ts';
import { installPreset } from './roster.ts';
import { sourceFor } from './source.ts';
import { childCapOf, type Resume, resumeBy, type Start, startBy } from './subagents.ts';

export interface Abilities {
  readonly start: Start;
  readonly resume: Resume;
  readonly runShell: RunShell;
  readonly listTools: ListTools;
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
  const { subagents, shell, settings, agents, tools } = ctx;
  const [start, resume, runShell] = [startBy(subagents), resumeBy(subagents), runShellBy(shell)];
  const listTools = listToolsBy(tools);
  if (!start || !resume || !runShell || !listTools) {
    const lacks = [
      !start && 'a way to start a child (subagents.startActivation or startContinuable)',
      !resume && 'a way to resume a child (subagents.sendMessage or followup)',
      !runShell && 'a way to run a check (shell.execute or run)',
      !listTools && 'a way to list tools (tools.getAll or schemas)',
    ];
    return { lacks: lacks.filter((each) => each !== false) };
  }
  return {
    start,
    resume,
    runShell,
    listTools,
    installPreset,
    childCap: () => childCapOf(subagents),
    source: sourceFor(agents),
    runningJobs: (agent) => runningJobs(ctx.get('jobs'), agent),
    settingsStore: offers<Context['settings']>(settings, 'register')
      ? (_home, onChange) => namespaceStore(ctx, onChange)
      : fileStore,
  };
}
