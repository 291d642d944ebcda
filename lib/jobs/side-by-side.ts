/** Runs many commands on one tree, in several spare checkouts at once. */

import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import type { Errand } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { runCheckAt } from './check-runs.ts';
import type { Spare } from './checkout.ts';
import { inSpare } from './checkout.ts';

/** As many as run while every slot's writer is checked and proved. */
const RUNS_PER_SLOT = 2;

/**
 * Checkouts are filled one at a time, and only while commands are waiting. So quick checks in a large
 * project cost one needless copy at most. A failure may be down to the load or to a file outside the
 * checkouts, so it counts only once the command has failed alone, in a clean checkout.
 */
export async function runSideBySide(
  errand: Errand,
  spare: Spare,
  commands: readonly string[],
): Promise<Map<string, CheckResult>> {
  const { signal, settings } = errand;
  const results = new Map<string, CheckResult>();
  const waiting = commands.toReversed();
  const allTaken = new AbortController();
  const filling = { ...errand, signal: AbortSignal.any([signal, allTaken.signal]) };
  let sites = 0;

  const run = async (site: Site, command: string): Promise<void> => {
    signal.throwIfAborted();
    results.set(command, await runCheckAt(errand, site, command, signal));
  };
  const takeTurns = async (site: Site, checkout: Checkout): Promise<void> => {
    for (let command = waiting.pop(); command !== undefined; command = waiting.pop()) {
      if (waiting.length === 0) allTaken.abort();
      await run(site, command);
      // A command that mends files, as a formatter does, must not make the next one pass.
      if (waiting.length > 0) await checkout.restore(spare.footing.shown);
    }
  };
  const workAt = async (site: Site, checkout: Checkout): Promise<void> => {
    sites += 1;
    const own = takeTurns(site, checkout);
    const wantsAnother = waiting.length > 0 && sites < RUNS_PER_SLOT * settings.config.slots;
    // If a checkout cannot be had or restored, as on a full disk, the others run its share.
    await Promise.allSettled([own, wantsAnother && inSpare(filling, spare, workAt)]);
  };

  await inSpare(errand, spare, workAt);
  for (const command of commands) {
    const result = results.get(command);
    signal.throwIfAborted();
    if (!result || (sites > 1 && !isPass(result)))
      await inSpare(errand, spare, (site) => run(site, command));
  }
  return results;
}
