/** Checks run side by side, and two runs of one suite may want the same port or lock. */

import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import type { LiveParent } from '../engine/ports.ts';

const CONTENTION = /EADDRINUSE|address already in use|database is locked/i;

interface CheckRun {
  readonly result: Promise<CheckResult>;
  hadCompany: boolean;
}

const UNDER_WAY = new WeakMap<LiveParent, Set<CheckRun>>();

export const metContention = (result: CheckResult): boolean =>
  !isPass(result) && CONTENTION.test(result.output ?? '');

function start(underWay: Set<CheckRun>, work: () => Promise<CheckResult>): CheckRun {
  for (const other of underWay) other.hadCompany = true;
  const run: CheckRun = {
    hadCompany: underWay.size > 0,
    result: work().finally(() => underWay.delete(run)),
  };
  underWay.add(run);
  return run;
}

/** A check that met a busy port or lock beside another is run once more, when the session runs no other. */
export async function aloneIfNeeded(
  parent: LiveParent,
  signal: AbortSignal,
  work: () => Promise<CheckResult>,
): Promise<CheckResult> {
  const underWay = UNDER_WAY.get(parent) ?? new Set();
  UNDER_WAY.set(parent, underWay);
  const first = start(underWay, work);
  const result = await first.result;
  if (!first.hadCompany || !metContention(result)) return result;
  const stopped = new Promise((resolve) =>
    signal.addEventListener('abort', resolve, { once: true }),
  );
  while (underWay.size > 0 && !signal.aborted)
    await Promise.race([stopped, ...underWay.values().map((other) => other.result)]);
  return signal.aborted ? result : start(underWay, work).result;
}
