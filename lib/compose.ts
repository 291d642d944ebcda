/** Puts the host-independent parts together, and keeps the ledger tidy. */

import { join } from 'node:path';
import { Prompts } from './config/prompts.ts';
import { Roles } from './config/roles.ts';
import type { Settings } from './config/settings.ts';
import { messageOf } from './core/refusal.ts';
import { Boards } from './engine/boards.ts';
import { Engine } from './engine/engine.ts';
import type { Services } from './engine/job.ts';
import { Models } from './engine/models.ts';
import type { Catalogue } from './engine/ports.ts';
import { importLedger, importSettings, type Predecessor } from './import/my-go/importer.ts';
import { conductDeepReview } from './jobs/deep-review.ts';
import { sweepCopies } from './review/copies.ts';
import { adoptArchives, archiveIdle } from './store/archive.ts';
import { Database } from './store/database.ts';
import { Ledger } from './store/ledger.ts';
import { Presence } from './store/presence.ts';
import { Snapshots } from './workspace/snapshots.ts';

export interface Runtime extends Services {
  readonly engine: Engine;
  readonly roles: Roles;
  readonly prompts: Prompts;
  /** What the user should know of the plugin's state, newest last. */
  readonly warnings: readonly string[];
  close(): Promise<void>;
}

export interface RuntimeOptions {
  /** `$DSH_HOME`. */
  readonly home: string;
  readonly packageRoot: string;
  readonly settings: Settings;
  readonly catalogue: Catalogue;
  readonly childCap: () => number;
  /** Without it nothing is imported. */
  readonly predecessor?: Predecessor;
  readonly warn: (message: string) => void;
}

const DAY_MS = 86_400_000;
const RECOVER_EVERY_MS = 2_000;
const TIDY_EVERY_MS = 3_600_000;
const WARNINGS_KEPT = 10;

export const dataDirectoryIn = (home: string): string => join(home, 'dsh-sisyphus');

export function startRuntime(options: RuntimeOptions): Runtime {
  const { settings } = options;
  const dataDirectory = dataDirectoryIn(options.home);
  const promptsDirectory = join(options.packageRoot, 'prompts');
  const warnings: string[] = [];
  const warn = (message: string): void => {
    if (warnings.includes(message)) return;
    if (warnings.push(message) > WARNINGS_KEPT) warnings.shift();
    options.warn(message);
  };
  const now = Date.now;

  const ledger = new Ledger(new Database(join(dataDirectory, 'ledger.db'), warn));
  const presence = new Presence(join(dataDirectory, 'hosts'));
  const roles = new Roles(
    join(promptsDirectory, 'roles'),
    join(dataDirectory, 'roles'),
    options.warn,
  );
  const boards = new Boards({ ledger, presence, rules: () => settings.config, now, warn });
  const services: Services = {
    ...{ boards, ledger, settings, dataDirectory, promptsDirectory, now, warn },
    models: new Models(options.catalogue, settings, roles, now),
    snapshots: new Snapshots(join(dataDirectory, 'snapshots'), warn),
  };
  const engine = new Engine(services, { childCap: options.childCap, conductDeepReview });

  const closing = new AbortController();
  const chores = new Set<Promise<void>>();
  const chore = (what: string, work: () => void | Promise<void>) => (): void => {
    const done = (async () => work())()
      .catch((error: unknown) => {
        // A chore that was cut off is taken up again at the next start.
        if (!closing.signal.aborted) warn(`Could not ${what}: ${messageOf(error)}`);
      })
      .finally(() => chores.delete(done));
    chores.add(done);
  };
  const recover = chore("recover another host's tasks", () => {
    boards.recoverAbandoned();
    return engine.holdAll();
  });
  const tidy = chore('tidy the data directory', async () => {
    await adoptArchives(ledger.db);
    // A retention period from unreadable settings could be the wrong one.
    if (settings.problem) return;
    const idleSince = now() - settings.config.retentionDays * DAY_MS;
    await archiveIdle(ledger.db, idleSince, closing.signal);
    await services.snapshots.prune(idleSince);
    await sweepCopies(services);
  });
  settings.onChange = chore('apply the settings', () => {
    engine.reconsider();
    ledger.touch();
  });
  recover();
  tidy();
  const { predecessor } = options;
  if (predecessor) {
    const importer = { ...services, predecessor, roles, signal: closing.signal };
    chore("import dsh-my-go's ledger", () => importLedger(importer))();
    chore("import dsh-my-go's settings", () => importSettings(importer))();
  }
  const timers = [
    setInterval(recover, RECOVER_EVERY_MS).unref(),
    setInterval(tidy, TIDY_EVERY_MS).unref(),
  ];

  return {
    ...services,
    ...{ engine, roles, warnings },
    prompts: new Prompts(promptsDirectory, roles),
    async close() {
      closing.abort();
      settings.onChange = () => {};
      for (const timer of timers) clearInterval(timer);
      await Promise.all([engine.close(), ...chores]);
      ledger.db.close();
      presence.close();
    },
  };
}
