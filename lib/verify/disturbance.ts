/** A run that fails while the user reinstalls, or replaces what it was lent, has failed for nobody's fault. */

import type { Checkout } from '../checkout/checkout.ts';
import { inScope } from '../core/scope.ts';
import { sleep } from '../engine/clock.ts';
import type { JobContext } from '../engine/job.ts';
import type { Repository } from '../git/repository.ts';
import { dependencyFolderOf, type Ignored, isInPackage } from '../git/snapshots/ignored.ts';
import { isLog } from '../git/snapshots/restless.ts';
import { type Raw, readable, toRaw } from '../system/entries.ts';
import { pace } from '../system/pace.ts';

const REST_MS = 1_000;
const MOST_RESTS = 120;

async function firstChanged(
  from: ReadonlyMap<Raw, string>,
  to: ReadonlyMap<Raw, string>,
  counts: (path: Raw) => boolean,
): Promise<Raw | undefined> {
  for (const [path, signature] of from) {
    await pace();
    if (to.get(path) !== signature && counts(path)) return path;
  }
  return undefined;
}

/** A package that has come counts too, since an install may have been halfway. */
async function changedPackage(before: Ignored, now: Ignored): Promise<Raw | undefined> {
  for (const part of ['packages', 'signatures'] as const) {
    const path =
      (await firstChanged(before[part], now[part], isInPackage)) ??
      (await firstChanged(now[part], before[part], isInPackage));
    if (path) return path;
  }
  return undefined;
}

/** A path of the user's that has changed under the checkout, since it was filled from `before`. */
export async function disturbanceOf(
  { loans, repository }: Checkout,
  before: Ignored,
): Promise<string | undefined> {
  const { replaced } = loans;
  const hasPackages = before.packages.size > 0 || before.signatures.keys().some(isInPackage);
  if (replaced || (loans.isEmpty && !hasPackages)) return replaced;
  const [now, lent] = [await repository.listIgnored(), loans.paths.map(toRaw)];
  const isLentData = (path: Raw): boolean =>
    inScope(lent, path) && !dependencyFolderOf(path) && !isLog(path);
  const path =
    (await changedPackage(before, now)) ??
    (await firstChanged(before.signatures, now.signatures, isLentData));
  return path && readable(path);
}

/** An install outlasts many runs of a check that fails at its first import. */
export async function untilPackagesRest(
  { clock, signal }: JobContext,
  repository: Repository,
): Promise<void> {
  let now = await repository.listIgnored();
  for (let count = 0; count < MOST_RESTS; count += 1) {
    const before = now;
    await sleep(clock, REST_MS, { signal });
    now = await repository.listIgnored();
    if (!(await changedPackage(before, now))) return;
  }
}
