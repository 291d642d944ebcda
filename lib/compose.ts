/** The one place where the plugin's parts are made and wired together. */

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { App } from './app/app.ts';
import { Notifier } from './app/notify.ts';
import { Replies } from './app/replies.ts';
import { startUpkeep } from './app/upkeep.ts';
import { dataDirectoryIn } from './config/data-directory.ts';
import { Prompts } from './config/prompts.ts';
import { Roles } from './config/roles.ts';
import { Settings } from './config/settings.ts';
import { asParentId, keyOf } from './contract/vocabulary.ts';
import { Warnings } from './core/warnings.ts';
import { Boards } from './engine/boards.ts';
import type { Clock } from './engine/clock.ts';
import { systemClock } from './engine/clock.ts';
import { Engine } from './engine/engine.ts';
import type { Services } from './engine/job.ts';
import { Models } from './engine/models.ts';
import type { Catalogue } from './engine/ports.ts';
import { RateLimits } from './engine/rate-limits.ts';
import { Seats } from './engine/seats.ts';
import { SharedRuns } from './engine/shared-runs.ts';
import { runEventFile } from './entry/forge/event-file.ts';
import { HeadlessRun } from './entry/headless.ts';
import { createEndpoints } from './entry/rpc.ts';
import { createSlashCommand } from './entry/slash.ts';
import { activate, hostHome, requireFirstInstance } from './host/activate.ts';
import type { Bridge } from './host/bridge.ts';
import { BrokerService } from './host/broker-service.ts';
import { catalogueOf } from './host/catalogue.ts';
import { Children } from './host/children.ts';
import { headlessSessions, serveForge } from './host/forge.ts';
import type { Context } from './host/host-types.ts';
import { Members } from './host/members.ts';
import { predecessorIn } from './host/my-go.ts';
import { processTerminal } from './host/patches/process.ts';
import { Sealer } from './host/sealing/sealer.ts';
import { Strays } from './host/strays.ts';
import { requireAbilities } from './host/support.ts';
import { Transcripts } from './host/transcripts.ts';
import type { Predecessor } from './import/my-go/importer.ts';
import { WORKS } from './jobs/index.ts';
import { Database } from './store/database.ts';
import { tryLockFile } from './store/files.ts';
import { Ledger } from './store/ledger.ts';
import { Presence } from './store/presence.ts';
import { Checkouts } from './workspace/checkouts.ts';
import { makeCheckoutsFolder } from './workspace/checkouts-folder.ts';
import { endIdleShells } from './workspace/launcher.ts';
import { MergeQueues } from './workspace/merge-queue.ts';
import { Repositories } from './workspace/repository.ts';

export interface AppOptions {
  /** `$DSH_HOME`. */
  readonly home: string;
  readonly packageRoot: string;
  readonly settings: Settings;
  readonly catalogue: Catalogue;
  readonly childCap: () => number;
  /** Shows the user a warning when it is first raised. */
  readonly print: (message: string) => void;
  /** Without it nothing is imported. */
  readonly predecessor?: Predecessor;
  readonly clock?: Clock;
}

/** Everything that needs no host. */
export function composeApp(options: AppOptions): App {
  const { settings, print, clock = systemClock } = options;
  const dataDirectory = dataDirectoryIn(options.home);
  const promptsDirectory = join(options.packageRoot, 'prompts');
  const warnings = new Warnings(print);
  const warn = (message: string): void => warnings.raise(message, message);
  const ledger = new Ledger(new Database(join(dataDirectory, 'ledger.db'), warnings), warnings);
  const presence = new Presence(join(dataDirectory, 'hosts'));
  const roles = new Roles(join(promptsDirectory, 'roles'), join(dataDirectory, 'roles'), print);
  const services: Services = {
    ledger,
    settings,
    roles,
    clock,
    warnings,
    dataDirectory,
    promptsDirectory,
    boards: new Boards({ ledger, presence, rules: () => settings.config, clock, warnings }),
    models: new Models(options.catalogue, settings, roles, () => clock.now()),
    rateLimits: new RateLimits(clock),
    seats: new Seats(settings),
    repositories: new Repositories({
      dataDirectory,
      tryLock: tryLockFile,
      flushLedger: () => ledger.db.flush(),
      warn,
      isRecorded: ({ parentId, taskId, receipt }) =>
        ledger.recall(asParentId(parentId), keyOf(taskId))?.receipt === receipt,
    }),
    checkouts: new Checkouts({
      directory: makeCheckoutsFolder(join(dataDirectory, 'checkouts'), warn),
      hostId: presence.hostId,
      isAlive: (hostId) => presence.isAlive(hostId),
    }),
    mergeQueues: new MergeQueues(),
    checkRuns: new SharedRuns(clock),
    proofs: new SharedRuns(clock),
  };
  const engine = new Engine(services, { childCap: options.childCap, works: WORKS });
  const stopUpkeep = startUpkeep(services, engine, options.predecessor);
  const notifier = new Notifier(services, engine);
  return {
    ...services,
    engine,
    notifier,
    presence,
    prompts: new Prompts(promptsDirectory, roles, settings),
    replies: new Replies(),
    async close() {
      await Promise.all([notifier.close(), stopUpkeep(), engine.close()]);
      await Promise.all([services.proofs.close(), services.checkRuns.close()]);
      ledger.db.close();
      presence.close();
      endIdleShells();
    },
  };
}

/** `row` is the plugin's configuration in the profile. */
export async function composePlugin(
  ctx: Context,
  { row, packageRoot, print }: Pick<AppOptions, 'packageRoot' | 'print'> & { row: unknown },
): Promise<void> {
  requireFirstInstance(ctx);
  // The broker is an entry point of its own, built beside this one.
  const broker = await import(pathToFileURL(join(packageRoot, 'dist', 'broker.js')).href);
  const abilities = await requireAbilities(ctx);
  const home = hostHome();
  const settings = new Settings(row, print);
  settings.use(await abilities.settingsStore(home, () => settings.reload()));
  const app = composeApp({
    home,
    packageRoot,
    settings,
    print,
    catalogue: catalogueOf(ctx),
    childCap: abilities.childCap,
    predecessor: predecessorIn(ctx, home),
  });
  const strays = new Strays(app.dataDirectory, app.presence);
  const bridge: Bridge = {
    ctx,
    abilities,
    app,
    strays,
    sealer: new Sealer(app.checkouts, packageRoot),
    headless: new HeadlessRun(app, processTerminal(), (parent, command) =>
      runEventFile(app, headlessSessions(bridge, members, parent), command),
    ),
  };
  const children = new Children(bridge);
  const members = new Members(bridge, children);
  await activate(bridge, {
    home,
    packageRoot,
    broker,
    children,
    members,
    service: new BrokerService(bridge, members, children),
    transcripts: new Transcripts(bridge, members, children),
    endpoints: createEndpoints(app),
    slashCommand: createSlashCommand(app),
  });
  serveForge(bridge, members);
}
