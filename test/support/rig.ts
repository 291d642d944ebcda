/** The whole plugin but its adapters: a real ledger and real git, a manual clock, scripted parents. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { parse } from 'yaml';
import type { App } from '../../lib/app/app.ts';
import { snapshotsOf } from '../../lib/app/views/snapshot.ts';
import { composeApp } from '../../lib/compose.ts';
import { Settings } from '../../lib/config/settings.ts';
import type { Event } from '../../lib/core/events.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { ManualClock, settle } from './manual-clock.ts';
import { ScriptedParent } from './scripted-parent.ts';

interface RigOptions {
  /** Another rig's, to share its ledger. */
  readonly home?: string;
  readonly childCap?: number;
}

const catalogue = {
  list: async () => ({ models: [], failures: [] }),
  problemWith: async () => undefined,
  providers: () => ['scripted', 'other'],
  canSee: async ({ model }) => model.includes('seeing'),
  providersOf: async () => ['scripted'],
};

export class Rig {
  readonly home: string;
  readonly app: App;
  readonly clock = new ManualClock();
  readonly snapshot: ReturnType<typeof snapshotsOf>;
  /** Every warning that was raised, whether or not it still holds. */
  readonly printed: string[] = [];
  readonly #t: TestContext;
  readonly #parents: ScriptedParent[] = [];
  #closed?: Promise<void>;

  /** `config` is the patch row. The user's settings are in `settings.yaml` in the home. */
  constructor(t: TestContext, config: object = {}, options: RigOptions = {}) {
    const { home = scratch('rig'), childCap = Number.POSITIVE_INFINITY } = options;
    const print = (message: string): void => void this.printed.push(message);
    const settings = new Settings(config, print);
    const path = join(home, 'settings.yaml');
    settings.use({
      where: 'settings.yaml',
      read: () => (existsSync(path) ? parse(readFileSync(path, 'utf8')) : {}),
      write: () => Promise.reject(new Error('Tests write settings.yaml themselves.')),
    });
    this.#t = t;
    this.home = home;
    this.app = composeApp({
      ...{ home, settings, catalogue, print, clock: this.clock },
      ...{ packageRoot: ROOT, childCap: () => childCap },
    });
    this.snapshot = snapshotsOf(this.app);
    t.after(() => {
      // A test that fails may leave a child that lingers, for which closing would wait.
      for (const run of this.#parents.flatMap(({ runs }) => runs)) void run.report();
      return this.close();
    });
  }

  /** Opens a session, as the host does. The default workspace is outside git. */
  async open(id = 'parent', workspace = scratch('work')): Promise<ScriptedParent> {
    const parent = new ScriptedParent(this.app, id, workspace);
    this.#parents.push(parent);
    this.app.engine.attach(parent.ports);
    await this.app.engine.tryToHold(parent.id);
    await settle();
    return parent;
  }

  /** Replaces the user's settings. */
  set(settings: object): void {
    writeFileSync(join(this.home, 'settings.yaml'), JSON.stringify(settings));
    this.app.settings.reload();
  }

  /** What the panel shows now. */
  get warnings(): readonly string[] {
    return this.snapshot().warnings;
  }

  /** SQLite itself refuses every write, as on a full disk, until the result is called. */
  refuseWrites(): () => void {
    this.app.ledger.db.run('PRAGMA query_only = ON');
    return () => void this.app.ledger.db.run('PRAGMA query_only = OFF');
  }

  /** A commit with such an event throws, as over a fault in the plugin, until the result is called. */
  throwOn(matches: (event: Event) => boolean): () => void {
    const { ledger } = this.app;
    const commit = ledger.commit.bind(ledger);
    const { mock } = this.#t.mock.method(ledger, 'commit', (change, from, to) => {
      if (change.events.some(({ event }) => matches(event))) throw new Error('a bad row');
      commit(change, from, to);
    });
    return () => mock.restore();
  }

  close(): Promise<void> {
    this.#closed ??= this.app.close();
    return this.#closed;
  }
}
