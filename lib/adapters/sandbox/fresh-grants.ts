/** A sandbox does not start if a file goes away between its rule and the start. Its command has then never run. */

import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../core/refusal.ts';

const IS_STALE = /landlock-run: cannot open rule path|bwrap: Can't (create file|mkdir|mount|bind)/;
const MOST_STARTS = 8;
/** Files tend to go in bursts, so each pause is this much longer than the last. */
const PAUSE_MS = 150;

export async function withFreshGrants<Result>(start: () => Promise<Result>): Promise<Result> {
  for (let starts = 1; ; starts += 1) {
    try {
      return await start();
    } catch (error) {
      if (starts === MOST_STARTS || !IS_STALE.test(messageOf(error))) throw error;
      await delay(starts * PAUSE_MS);
    }
  }
}
