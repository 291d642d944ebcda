/** A run that fails while the user reinstalls, or replaces what it was lent, has failed for nobody's fault. */

import { setTimeout as delay } from 'node:timers/promises';
import type { Checkout } from '../checkout/checkout.ts';
import { activeEnvironment, sitePackagesOf } from '../checkout/packages/python-sites.ts';
import { inScope } from '../core/scope.ts';
import type { Repository } from '../git/repository.ts';
import { dependencyFolderOf, type Ignored, isInPackage } from '../git/snapshots/ignored.ts';
import { isLog } from '../git/snapshots/restless.ts';
import { changedAtIn, entryAt, type Raw, readable, toRaw } from '../system/entries.ts';
import { pace } from '../system/pace.ts';

/** An install pauses, as for a download, with only a part of the packages there. */
const REST_MS = 10_000;
const MOST_WAIT_MS = 120_000;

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

/** When a package last came or went in the active Python environment, which may be outside the project. */
export function outsideInstallAt(): number {
  const environment = activeEnvironment();
  const folders = environment ? sitePackagesOf(environment) : [];
  return Math.max(0, ...folders.map((folder) => entryAt(folder, '')?.ctimeMs ?? 0));
}

/** A path of the user's that has changed under a run, which `began` on a checkout that was filled from `before`. */
export async function disturbanceOf(
  { loans, repository }: Checkout,
  before: Ignored,
  began: number,
): Promise<string | undefined> {
  if (loans.replaced) return loans.replaced;
  const installedAt = outsideInstallAt();
  if (began <= installedAt && installedAt <= Date.now() + 1) return activeEnvironment();
  const [now, lent] = [await repository.listIgnored(), loans.paths.map(toRaw)];
  const isLentData = (path: Raw): boolean =>
    inScope(lent, path) && !dependencyFolderOf(path) && !isLog(path);
  const path =
    (await changedPackage(before, now)) ??
    (await firstChanged(before.signatures, now.signatures, isLentData));
  return path && readable(path);
}

/** A package that has gone shows only in the time of the folder that held it. */
async function lastInstallAt({ root, packages, signatures }: Ignored): Promise<number> {
  const holders = new Set<Raw>();
  let latest = outsideInstallAt();
  for (const part of [packages, signatures])
    for (const [path, signature] of part) {
      await pace();
      const holder = dependencyFolderOf(`${path}/`);
      if (holder) holders.add(holder);
      if (isInPackage(path)) latest = Math.max(latest, changedAtIn(signature));
    }
  return Math.max(latest, ...holders.values().map((each) => entryAt(root, each)?.ctimeMs ?? 0));
}

/** Resolves to whether it had to wait. Files go by the machine's clock, so this does too. */
export async function untilPackagesRest(
  repository: Repository,
  signal: AbortSignal,
): Promise<boolean> {
  const giveUpAt = Date.now() + MOST_WAIT_MS;
  for (let hasWaited = false; ; hasWaited = true) {
    // A network disk's clock may be ahead.
    const age = Math.abs((await lastInstallAt(await repository.listIgnored())) - Date.now());
    if (age >= REST_MS || Date.now() > giveUpAt) return hasWaited;
    await delay(REST_MS - age, undefined, { signal });
  }
}
