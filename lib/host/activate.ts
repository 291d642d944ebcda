/** Brings the plugin up on a host that has the services it needs. */

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { startRuntime } from '../compose.ts';
import { Settings } from '../config/settings.ts';
import { messageOf } from '../core/refusal.ts';
import { createEndpoints } from '../entry/rpc.ts';
import { BrokerService } from './broker-service.ts';
import { catalogueOf } from './catalogue.ts';
import { Children } from './children.ts';
import { registerCommand } from './command.ts';
import type { Context } from './host-types.ts';
import { listen } from './listeners.ts';
import { Members } from './members.ts';
import { predecessorIn, standInForMyGo } from './my-go.ts';
import { presetRootIn } from './presets.ts';
import { chooseGeneration } from './support.ts';

export interface Activation {
  readonly row: unknown;
  readonly packageRoot: string;
  readonly broker: Parameters<Context['plugin']>[0];
  readonly warn: (message: string) => void;
}

/** As the host resolves it. */
function hostHome(): string {
  const home = process.env.DSH_HOME?.trim() || join(homedir(), '.dsh');
  return resolve(home.replace(/^~(?=$|[\\/])/, homedir()));
}

export async function activate(
  ctx: Context,
  { row, packageRoot, broker, warn }: Activation,
): Promise<void> {
  const generation = await chooseGeneration(ctx);
  const home = hostHome();
  const settings = new Settings(row, warn);
  settings.use(await generation.settingsStore(home, () => settings.reload()));
  const catalogue = catalogueOf(ctx);
  const runtime = startRuntime({
    home,
    packageRoot,
    settings,
    catalogue,
    childCap: generation.childCap,
    predecessor: predecessorIn(ctx, home),
    warn,
  });

  const host = { ctx, generation, runtime };
  const children = new Children(host);
  const members = new Members(host, children);
  const service = new BrokerService(host, members, children);
  ctx.effect(() => async () => {
    await runtime.close();
    members.close();
  });
  listen(host, { members, children, service });
  ctx.provide('sisyphus', service);

  /** An optional part that fails takes nothing else with it. */
  const whenPresent = (
    services: string[],
    what: string,
    start: (ctx: Context) => unknown,
  ): void => {
    ctx.inject(services, async (scoped) => {
      try {
        await start(scoped);
      } catch (error) {
        warn(`${what} is not available: ${messageOf(error)}.`);
      }
    });
  };

  // Without a roster every agent gets the broker. Whether one will appear is not known this early.
  const everywhere = ctx.get('agentPresets') ? undefined : ctx.plugin(broker);
  whenPresent(['agentPresets'], 'The Sisyphus preset', async (scoped) => {
    await everywhere?.dispose();
    await generation.installPreset(scoped, presetRootIn(packageRoot), 'sisyphus');
    standInForMyGo({ ...host, ctx: scoped }, home, presetRootIn(packageRoot));
  });
  whenPresent(['connection', 'webServer'], 'The Orchestration panel', (scoped) =>
    generation.serve(scoped, createEndpoints(runtime), warn),
  );
  whenPresent(['commands'], 'The /sisyphus command', (scoped) =>
    registerCommand(scoped, runtime, members),
  );
  await everywhere;
}
