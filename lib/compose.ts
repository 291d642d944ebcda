/** The one place where the plugin's parts are made and wired together. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AgentMeans } from './adapters/acp/agent.ts';
import { acpRunners } from './adapters/acp/runners.ts';
import { HeadlessRun } from './adapters/cli/headless.ts';
import type { Program } from './adapters/cli/main.ts';
import { createSlashCommand } from './adapters/cli/slash.ts';
import { NO_CATALOGUE, usualRunner } from './adapters/cli/standalone.ts';
import { requireAbilities } from './adapters/dsh/abilities/support.ts';
import { activate, requireFirstInstance } from './adapters/dsh/activate.ts';
import type { Bridge } from './adapters/dsh/bridge.ts';
import { tryHost } from './adapters/dsh/doctor/trial.ts';
import type { Context } from './adapters/dsh/host-types.ts';
import { Members } from './adapters/dsh/members.ts';
import { catalogueOf } from './adapters/dsh/models/catalogue.ts';
import { processTerminal } from './adapters/dsh/patches/process.ts';
import { Children } from './adapters/dsh/runner/children.ts';
import { Transcripts } from './adapters/dsh/runner/transcripts.ts';
import { headlessSessions, serveForge } from './adapters/dsh/setup/forge-sessions.ts';
import { predecessorIn } from './adapters/dsh/setup/my-go.ts';
import { BrokerService } from './adapters/dsh/tools/broker-service.ts';
import { createEndpoints } from './adapters/rpc/endpoints.ts';
import { Confiner } from './adapters/sandbox/confiner.ts';
import { ownSandbox } from './adapters/sandbox/own.ts';
import { Planted } from './adapters/sandbox/planted.ts';
import { Sealer } from './adapters/sandbox/sealing/sealer.ts';
import { Strays } from './adapters/sandbox/strays.ts';
import type { App } from './app/app.ts';
import { Labels } from './app/labels.ts';
import { Notifier } from './app/notify.ts';
import { OwnEdits, untilTurnEnds } from './app/own-edits/turns.ts';
import { fileStore } from './app/settings-store.ts';
import { startUpkeep } from './app/upkeep/upkeep.ts';
import { Replies } from './app/views/replies.ts';
import { Checkouts } from './checkout/pool.ts';
import { makeCheckoutsFolder } from './checkout/pool-folder.ts';
import { dataDirectoryIn, hostHome } from './config/data-directory.ts';
import { Prompts } from './config/prompts.ts';
import { Roles } from './config/roles.ts';
import { runnerNamed } from './config/runners.ts';
import { Settings } from './config/settings.ts';
import { asParentId, keyOf } from './contract/vocabulary.ts';
import { Warnings } from './core/warnings.ts';
import { Boards } from './engine/boards.ts';
import { type Clock, systemClock } from './engine/clock.ts';
import { Engine } from './engine/engine.ts';
import type { Services, Works } from './engine/job.ts';
import { Models } from './engine/models/models.ts';
import { RateLimits } from './engine/models/rate-limits.ts';
import { Seats } from './engine/models/seats.ts';
import type { Catalogue } from './engine/ports.ts';
import { runEventFile } from './forge/intake/event-file.ts';
import { Repositories } from './git/repository.ts';
import type { Predecessor } from './import/my-go/context.ts';
import { WritersInPlace } from './in-place/writers.ts';
import { Batches } from './landing/batches.ts';
import { landChange } from './landing/job.ts';
import { MergeQueues } from './landing/merge-queue.ts';
import { TreeLocks } from './landing/tree-locks.ts';
import { runFinalCheck } from './plans/final-check-job.ts';
import { gatherGroup } from './plans/gather-job.ts';
import { deliverOutputs } from './plans/outputs.ts';
import { conductReview } from './review/deep/job.ts';
import { requestReview } from './review/job.ts';
import { tryLockFile } from './store/files.ts';
import { Ledger } from './store/ledger.ts';
import { openDatabase } from './store/open.ts';
import { Presence } from './store/presence.ts';
import { withdrawForgeVariables } from './system/forge-variables.ts';
import { learnFolder, learnVariables } from './system/known-secrets.ts';
import { endIdleShells } from './system/launcher.ts';
import { physicalPath } from './system/paths.ts';
import { runCheck } from './verify/check-job.ts';
import { passHooks } from './verify/hooks.ts';
import { proveChange } from './verify/proof/job.ts';
import { Probes } from './verify/results/probes.ts';
import { RunScheduler } from './verify/scheduler.ts';
import { runChild } from './work/job.ts';
import { runRace } from './work/race-job.ts';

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
  /** The user's `notify` command is not run. */
  readonly isQuiet?: boolean;
}

/** The job of each kind of stage. */
const WORKS: Works = {
  race: runRace,
  work: runChild,
  edit: untilTurnEnds,
  hooks: passHooks,
  check: runCheck,
  prove: proveChange,
  review: requestReview,
  land: landChange,
  gather: gatherGroup,
  conduct: conductReview,
  finalCheck: runFinalCheck,
};

/** Everything that needs no host. */
export function composeApp(options: AppOptions): App & Omit<AgentMeans, 'app'> {
  const { settings, print, clock = systemClock } = options;
  const dataDirectory = dataDirectoryIn(options.home);
  learnVariables(process.env);
  learnFolder(options.home);
  const promptsDirectory = join(options.packageRoot, 'prompts');
  const warnings = new Warnings(print);
  const warn = (message: string): void => warnings.raise(message, message);
  void warnings.unlessDone("The forge's token may be readable in /proc", withdrawForgeVariables);
  const ledger = new Ledger(openDatabase(join(dataDirectory, 'ledger.db'), warnings), warnings);
  const presence = new Presence(join(dataDirectory, 'hosts'));
  const roles = new Roles(join(promptsDirectory, 'roles'), join(dataDirectory, 'roles'), print);
  const boards = new Boards({
    ledger,
    presence,
    rules: () => (settings.problem ? { ...settings.config, areBad: true } : settings.config),
    clock,
    warnings,
  });
  const treeLocks = new TreeLocks({
    dataDirectory,
    tryLock: tryLockFile,
    flushLedger: () => ledger.db.flush(),
    warn,
    isRecorded: ({ parentId, taskId, receipt }) =>
      ledger.recall(asParentId(parentId), keyOf(taskId))?.receipt === receipt,
  });
  const checkouts = new Checkouts({
    directory: makeCheckoutsFolder(join(dataDirectory, 'checkouts'), warn),
    hostId: presence.hostId,
    isAlive: (hostId) => presence.isAlive(hostId),
  });
  const prompts = new Prompts(promptsDirectory, roles, settings);
  const sealer = new Sealer(checkouts, options.packageRoot, dataDirectory);
  const means = {
    sealer,
    strays: new Strays(dataDirectory, presence),
    confiner: new Confiner({ settings, checkouts, dataDirectory }, sealer),
    planted: new Planted(dataDirectory, presence, warnings),
  };
  const switchedOff = means.planted.switchOffOrphans();
  const writersInPlace = new WritersInPlace({ boards, ledger, clock });
  const services: Services = {
    ledger,
    settings,
    roles,
    clock,
    warnings,
    dataDirectory,
    promptsDirectory,
    boards,
    models: new Models(options.catalogue, settings, roles, () => clock.now()),
    rateLimits: new RateLimits(clock),
    seats: new Seats(settings),
    treeLocks,
    repositories: new Repositories(dataDirectory, treeLocks.lock),
    checkouts,
    runners: acpRunners(
      { ...means, app: { checkouts, warnings, settings, dataDirectory } },
      settings,
      prompts,
    ),
    mergeQueues: new MergeQueues(writersInPlace),
    batches: new Batches(),
    ownEdits: new OwnEdits(),
    writersInPlace,
    runs: new RunScheduler(clock, dataDirectory),
    packageRoot: options.packageRoot,
    probes: new Probes(options.packageRoot),
  };
  const engine = new Engine(services, { childCap: options.childCap, works: WORKS });
  const stopUpkeep = startUpkeep(services, engine, options.predecessor);
  const notifier = new Notifier(services, engine, options.isQuiet);
  const app = {
    ...services,
    engine,
    notifier,
    labels: new Labels(services),
    presence,
    prompts,
    ...means,
    replies: new Replies(),
    async close() {
      await Promise.all([notifier.close(), stopUpkeep(), engine.close(), switchedOff]);
      await services.batches.close();
      ledger.db.close();
      presence.close();
      endIdleShells();
    },
  };
  deliverOutputs(app);
  return app;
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

  const bridge: Bridge = {
    ctx,
    abilities,
    app,
    strays: app.strays,
    sealer: app.sealer,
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

/** The command line, which needs no host. */
export const composeProgram = (packageRoot: string): Program => ({
  version: () => JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).version,
  tryHost: (program, signal) => tryHost(program, packageRoot, signal),
  async open({ runner, print, isQuiet }) {
    const home = hostHome();
    const settings = new Settings({}, print);
    settings.use(await fileStore(home));
    if (runner) runnerNamed(settings.config, keyOf(runner));
    const app = composeApp({
      home,
      packageRoot,
      settings,
      print,
      isQuiet,
      catalogue: NO_CATALOGUE,
      childCap: () => Infinity,
    });
    const { sealer, strays, confiner, planted } = app;
    const means = { app, sealer, strays, confiner, planted };
    void app.warnings.unlessDone('Checks of a run that was killed may still run', () =>
      strays.endOrphans(),
    );
    return {
      ...means,
      sandbox: ownSandbox(means, confiner, settings),
      workspace: physicalPath(process.cwd(), '.'),
      runner: runner ? keyOf(runner) : usualRunner(settings.config),
    };
  },
});
