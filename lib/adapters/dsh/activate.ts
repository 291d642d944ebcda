/** Registers the plugin's parts with the host, each for as long as the plugin is loaded. */

import type { Endpoints } from '../../contract/rpc.ts';
import type { SlashCommand } from '../cli/slash.ts';
import { canListenFirst, rootOf } from './abilities/cordis.ts';
import { type Bridge, isOneShot } from './bridge.ts';
import type { Context } from './host-types.ts';
import { listen, type Routes } from './listeners.ts';
import { endStepsThatSwitch } from './models/model-choice.ts';
import { followArchiving } from './orchestrator/archiving.ts';
import { followPlanMode } from './orchestrator/plan-mode.ts';
import { remindOfWorkspace } from './orchestrator/working-directory.ts';
import { startChildrenIn } from './patches/child-folder.ts';
import { confineCommands } from './patches/command-sandbox.ts';
import { allowMissingFolder } from './patches/missing-folder.ts';
import { onSignals } from './patches/process.ts';
import { endGroupsOfChecks } from './patches/process-groups.ts';
import { setEnvironmentIn } from './patches/shell-environment.ts';
import { keepTeamContextFrom } from './patches/team-context.ts';
import { serve } from './setup/channel.ts';
import { registerCommand } from './setup/command.ts';
import { standInForMyGo } from './setup/my-go.ts';
import { offerPreset } from './setup/presets.ts';

export interface Activation extends Routes {
  readonly home: string;
  readonly packageRoot: string;
  readonly broker: Parameters<Context['plugin']>[0];
  readonly endpoints: Endpoints;
  readonly slashCommand: SlashCommand;
}

const NOT_FIRST =
  'This host lacks a way to listen first (ctx.on with prepend). Its own plugins may overrule a ' +
  "role's model, retry past a rate limit, or cause needless requests. Update dsh-sisyphus.";

/** The hosts in which this copy of the plugin is loaded, or is loading. */
const loadedIn = new WeakSet<Context>();

/** A profile may list the plugin twice. The second must not touch the first one's work. */
export function requireFirstInstance(ctx: Context): void {
  const root = rootOf(ctx);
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
  if (!canListenFirst(ctx)) app.warnings.raise('listening first', NOT_FIRST);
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

  // In a one-shot run nobody chooses a preset, so every agent gets the broker. A profile may only
  // seem to be one, until its presets appear.
  const everywhere = isOneShot(bridge) ? ctx.plugin(broker) : undefined;
  whenPresent(['agentPresets'], 'The Sisyphus preset', async (scoped) => {
    if (isOneShot({ ...bridge, ctx: scoped })) return;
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
    registerCommand(scoped, bridge, slashCommand, members),
  );
  await everywhere;
}
