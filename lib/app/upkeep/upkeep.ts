/** What the plugin does unasked: it recovers dead hosts' work, imports, and tidies its data. */

import { settingsChanged } from '../../core/commands/usage.ts';
import { every } from '../../engine/clock.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Services } from '../../engine/job.ts';
import type { Predecessor } from '../../import/my-go/context.ts';
import { importLedger, importSettings } from '../../import/my-go/importer.ts';
import { listCutOffFiles } from '../../in-place/cut-off.ts';
import { COPIES_REMAIN, sweepCopies } from '../../review/deep/copies.ts';
import { adoptArchives, archiveIdle } from '../../store/archive.ts';
import { oldestOpenTask } from '../../store/history.ts';
import { reviewHolds } from '../holds.ts';
import { careForCheckouts } from './checkout-care.ts';
import { tellOfReplacedFiles } from './replaced-files.ts';

const DAY_MS = 86_400_000;
const RECOVER_EVERY_MS = 2_000;
const TIDY_EVERY_MS = 3_600_000;
const NOT_ARCHIVED = 'Idle sessions stay in the ledger';

async function tidy(services: Services, signal: AbortSignal): Promise<void> {
  const { ledger, settings, repositories, warnings, clock } = services;
  await adoptArchives(ledger.db);
  // A retention period from unreadable settings could be the wrong one.
  if (settings.problem) return;
  const idleSince = clock.now() - settings.config.retentionDays * DAY_MS;
  // A journal's receipt cannot be found once its session is archived.
  await services.treeLocks.settleAll();
  await warnings.unlessDone(NOT_ARCHIVED, () => archiveIdle(ledger.db, idleSince, signal));
  // An open task may wait for any time, and started from files that were last renewed before it.
  await repositories.prune(Math.min(idleSince, oldestOpenTask(ledger.db) - DAY_MS));
  await warnings.unlessDone(COPIES_REMAIN, () => sweepCopies(services));
}

/** Returns the function that stops it, and waits for the chores that are under way. */
export function startUpkeep(
  services: Services,
  engine: Engine,
  predecessor: Predecessor | undefined,
): () => Promise<void> {
  const { boards, ledger, settings, warnings, clock, checkouts } = services;
  const stopping = new AbortController();
  const { signal } = stopping;
  const underWay = new Set<Promise<unknown>>();
  const chore = (what: string, work: () => void | Promise<void>) => (): void => {
    const done = warnings
      .unlessDone(`Could not ${what}`, async () => {
        try {
          await work();
        } catch (error) {
          // A chore that was cut off is taken up again at the next start.
          if (!signal.aborted) throw error;
        }
      })
      .finally(() => underWay.delete(done));
    underWay.add(done);
  };

  const recoverNow = chore("recover another host's tasks", () => {
    boards.recoverAbandoned();
    return engine.holdAll();
  });
  const tidyNow = chore('tidy the data directory', () => tidy(services, signal));
  const settleNow = chore('take back a landing that was cut off', () =>
    services.treeLocks.settleAll(),
  );
  const careNow = chore('tidy the checkouts', () => careForCheckouts(services));
  const releaseNow = chore('see whether held work can go on', () => reviewHolds(services));
  const watchNow = (): void => {
    for (const each of [recoverNow, settleNow, careNow, releaseNow]) each();
  };
  checkouts.onReleased = careNow;
  boards.onRecovered = (board, tasks) =>
    chore('list the files of an interrupted task', () => listCutOffFiles(services, board, tasks))();
  boards.onCommit((_, change) => {
    // Deferred, since a chore may commit too.
    if (change?.tasks.some(({ isolated, outcome }) => isolated && outcome)) queueMicrotask(careNow);
  });
  settings.onChange = chore('apply the settings', () => {
    for (const { parentId } of settings.problem ? [] : boards.allHeld())
      boards.execute(parentId, settingsChanged);
    services.seats.offer();
    ledger.touch();
  });
  watchNow();
  tidyNow();
  chore('list the files that were replaced', () => tellOfReplacedFiles(services))();
  if (predecessor) {
    const importer = { ...services, predecessor, signal };
    chore("import dsh-my-go's ledger", () => importLedger(importer))();
    chore("import dsh-my-go's settings", () => importSettings(importer))();
  }
  const timers = [
    every(clock, RECOVER_EVERY_MS, watchNow, { inBackground: true }),
    every(clock, TIDY_EVERY_MS, tidyNow, { inBackground: true }),
  ];

  return async () => {
    stopping.abort();
    settings.onChange = () => {};
    checkouts.onReleased = () => {};
    for (const cancel of timers) cancel();
    checkouts.hurry();
    await Promise.all(underWay);
  };
}
