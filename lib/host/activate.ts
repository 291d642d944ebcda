/** Registers the plugin's parts with the host, each for as long as the plugin is loaded. */

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Endpoints } from '../contract/rpc.ts';
import type { SlashCommand } from '../entry/slash.ts';
import { withHome } from '../workspace/paths.ts';
import { followArchiving } from './archiving.ts';
import type { Bridge } from './bridge.ts';
import { isOneShot } from './bridge.ts';
import { serve } from './channel.ts';
import { registerCommand } from './command.ts';
import type { Context } from './host-types.ts';
import type { Routes } from './listeners.ts';
import { listen } from './listeners.ts';
import { endStepsThatSwitch } from './model-choice.ts';
import { standInForMyGo } from './my-go.ts';
import { startChildrenIn } from './patches/child-folder.ts';
import { confineCommands } from './patches/command-sandbox.ts';
import { allowMissingFolder } from './patches/missing-folder.ts';
import { onSignals } from './patches/process.ts';
import { endGroupsOfChecks } from './patches/process-groups.ts';
import { setEnvironmentIn } from './patches/shell-environment.ts';
import { keepTeamContextFrom } from './patches/team-context.ts';
import { followPlanMode } from './plan-mode.ts';
import { offerPreset } from './presets.ts';
import { remindOfWorkspace } from './working-directory.ts';

export interface Activation extends Routes {
  readonly home: string;
  readonly packageRoot: string;
  readonly broker: Parameters<Context['plugin']>[0];
  readonly endpoints: Endpoints;
  readonly slashCommand: SlashCommand;
}

/** As the host resolves it. */
export function hostHome(): string {
  const home = process.env.DSH_HOME?.trim() || join(homedir(), '.dsh');
  return resolve(withHome(home));
}

/** The hosts in which this copy of the plugin is loaded, or is loading. */
const loadedIn = new WeakSet<Context>();

/** A profile may list the plugin twice. The second must not touch the first one's work. */
export function requireFirstInstance(ctx: Context): void {
  // Hosts after 0.2.2 keep the root under a symbol, and throw if it is read by name.
  const root: Context = Reflect.get(ctx, Symbol.for('cordis.root')) ?? ctx.root;
  if (loadedIn.has(root) || ctx.get('sisyphus', false))
    throw new Error('The plugin is loaded twice, and the first goes on. Remove one of its rows.');
  loadedIn.add(root);
  ctx.effect(() => () => void loadedIn.delete(root));
}

export async function activate(bridge: Bridge, activation: Activation): Promise<void> {
  const { ctx, app } = bridge;
  const { members, service, home, packageRoot, broker, endpoints, slashCommand } = activation;
  ctx.effect(() => async () => {
    await app.close();
    await members.close();
  });
  ctx.effect(() => startChildrenIn(ctx, (ticket) => activation.children.folderOf(ticket)));
  ctx.effect(() => setEnvironmentIn(ctx, app.checkouts));
  ctx.effect(() => endGroupsOfChecks(ctx));
  ctx.effect(() => confineCommands(ctx, bridge.sealer));
  ctx.effect(() => keepTeamContextFrom(ctx, (agent) => members.known(agent) !== undefined));
  void app.warnings.unlessDone('Checks of a host that was killed may still run', () =>
    bridge.strays.endOrphans(),
  );
  ctx.effect(() =>
    isOneShot(bridge)
      ? onSignals((signal) => isOneShot(bridge) && bridge.headless.interrupted(signal))
      : () => {},
  );
  listen(bridge, activation);
  endStepsThatSwitch(bridge);
  followPlanMode(bridge, members);
  remindOfWorkspace(bridge, members);
  followArchiving(bridge, activation.children);
  ctx.provide('sisyphus', service);

  /** An optional part that fails takes nothing else with it. */
  const whenPresent = (
    services: string[],
    what: string,
    start: (ctx: Context) => unknown,
  ): void => {
    ctx.inject(services, async (scoped) => {
      await app.warnings.unlessDone(`${what} is not available`, () => start(scoped));
    });
  };

  // A profile without presets gives every agent the broker. Presets may still appear later.
  const everywhere = ctx.get('agentPresets') ? undefined : ctx.plugin(broker);
  whenPresent(['agentPresets'], 'The Sisyphus preset', async (scoped) => {
    await everywhere?.dispose();
    const withRoster = { ...bridge, ctx: scoped };
    await offerPreset(withRoster, packageRoot, (root) => standInForMyGo(withRoster, home, root));
  });
  whenPresent(['connection', 'webServer'], 'The Orchestration panel', (scoped) =>
    serve(scoped, endpoints),
  );
  whenPresent(['workingDirectory'], "Typing into a finished writer's transcript", (scoped) =>
    scoped.effect(() =>
      allowMissingFolder(scoped, (agent) => activation.transcripts.standInFolderFor(agent)),
    ),
  );
  whenPresent(['commands'], 'The /sisyphus command', (scoped) =>
    registerCommand(scoped, slashCommand, members),
  );
  await everywhere;
}
